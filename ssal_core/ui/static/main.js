// The component's entry. It draws and collects answers; all learning happens on the server.
import { Asking } from "./asking.js";
import { Reviewing } from "./reviewing.js";
import { Viewing } from "./viewing.js";

const ready = Promise.all([
  load("script", { src: new URL("plotly.min.js", import.meta.url) }),
  load("link", { rel: "stylesheet", href: new URL("screen.css", import.meta.url) }),
]);

function load(tag, properties) {
  return new Promise((onload) =>
    document.head.append(Object.assign(document.createElement(tag), { ...properties, onload })),
  );
}

let screen = null; // a page has one chart at most
let newest = null;

// Streamlit calls this with every reply, each after an import(), and those can end in any order.
export async function render(component) {
  await ready;
  const { parentElement, data } = component;
  if (!parentElement.isConnected || (data.server === newest?.server && data.number < newest.number)) return;
  newest = data;
  if (screen?.root.parentElement !== parentElement || screen.link.project !== data.project) {
    screen?.close();
    screen = new { ask: Asking, review: Reviewing, view: Viewing }[data.mode](component);
  }
  screen.link.component = component;
  screen.receive(data);
}
