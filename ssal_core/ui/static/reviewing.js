// The Review page: a queue that the person chooses and filters, its list, and all series over time.
import { button, count, make, named } from "./dom.js";
import { Overview } from "./overview.js";
import { estimate } from "./progress.js";
import { Queue } from "./queue.js";
import { same } from "./ranges.js";

const WORDS = {
  incident: ["Is this an incident?", "Confirm", "Reject"],
  miss: ["Was this missed?", "It is an incident", "It is normal"],
  series: ["Are these all the incidents of this series?", "Sign it off", "None of these"],
  normal: ["Is there an anomaly in the framed window?", "Accept", "Nothing here"],
  excluded: ["This is excluded as bad data", "Accept", "It is normal"],
  place: ["Is there an anomaly in the framed window?", "Accept", "Nothing here"],
};
const FILTERS = {
  series: ["All series"],
  type: ["Any type"],
  source: ["Any source", ["person", "By a person"], ["simulated", "Simulated"], ["model", "By the model"]],
  checked: ["Checked or not", ["no", "Unchecked"], ["yes", "Checked"]],
};

export class Reviewing extends Queue {
  constructor(component) {
    super(component);
    const { kept } = this.link;
    this.link.keep({ queue: "Incidents", filters: { series: "", type: "", source: "", checked: "no" }, passed: [], ...kept, place: null });
    const select = (ariaLabel, changed) =>
      make("select", { ariaLabel, onchange: ({ target }) => (target.blur(), changed(target.value), this.restart()) });
    this.selects = { queue: select("Queue", (queue) => this.link.keep({ queue })) };
    for (const name of Object.keys(FILTERS)) {
      this.selects[name] = select(`Filter by ${name}`, (value) => this.link.keep({ filters: { ...kept.filters, [name]: value } }));
    }
    this.counts = make("section");
    this.listed = make("p");
    this.list = make(".ssal-list");
    this.overview = new Overview((name, bin) => this.visitPlace(name, bin));
    this.stage.append(this.overview.element);
    this.tools.append(this.action("Find similar", "F", () => this.findSimilar(), ".ssal-tool"));
    this.root.classList.add("ssal-reviewing");
    this.root.append(make("aside.ssal-progress", {}, this.counts,
      this.action("All series over time", "V", () => this.toggleOverview(), ".ssal-chip.ssal-wide"),
      make(".ssal-filters", {}, ...Object.values(this.selects)), this.listed, this.list));
  }

  words({ kind, given }) {
    const [title, yes, no] = WORDS[kind];
    const said = given && kind === "incident" && `Checked as ${given.type || "an incident"}, by ${given.who}`;
    return { title: said || title, yes, no, skip: "Next", framed: !["incident", "miss", "series"].includes(kind) };
  }

  describe() {
    const { queue, filters, passed, place } = this.link.kept;
    return { ...super.describe(), queue, filters, passed, place, overview: this.overview.open, seriesKnown: this.series?.length ?? 0 };
  }

  receive(reply) {
    const { offer } = reply;
    if (!offer || offer.token === this.link.kept.offered) return super.receive(reply);
    this.accept(reply);
    this.link.keep({ offered: offer.token, queue: offer.queue, filters: { ...this.link.kept.filters, series: "" } });
    this.restart();
  }

  restart() {
    this.link.keep({ passed: [], place: null });
    this.visit(null);
  }

  visitPlace(name, bin) {
    this.toggleOverview();
    this.visit(null);
    this.link.keep({ place: [name, bin] });
  }

  present(card) {
    this.link.keep({ place: null, passed: this.link.kept.passed.filter((span) => !same(span, card?.span)) });
    super.present(card);
    this.markRow();
  }

  get ready() {
    return super.ready && !this.overview.open;
  }

  // Nothing is saved for a card that is only passed over.
  skip() {
    if (!this.ready) return;
    this.advance([]);
    this.link.sendAfresh();
  }

  advance(spans) {
    this.link.keep({ passed: [...this.link.kept.passed, this.current.span, ...spans] });
    super.advance(spans);
  }

  escape() {
    if (this.overview.open) this.toggleOverview();
    else super.escape();
  }

  toggleOverview() {
    this.overview.open = !this.overview.open;
    if (this.current) this.setCover(null);
    this.link.sendAfresh();
  }

  findSimilar() {
    const range = this.current && this.chart.editor.chosen;
    if (!range) return this.drawHint("Mark an event first, to find others like it.");
    this.link.askForDialog("similar", { span: [this.current.span[0], ...range], type: this.current.given?.type ?? "" });
  }

  finish({ busy, listed }) {
    if (this.current || busy) return;
    const { queue } = this.link.kept;
    const choose = (label, name, kind = "") =>
      button(label, "", () => (this.link.keep({ queue: name }), this.restart()), `button.ssal-answer${kind}`);
    const next = { Incidents: "Possibly missed", "Possibly missed": "Series to sign off" }[queue];
    this.showEnd(listed ? "End of the queue" : "Nothing in this queue", `${queue}: ${listed.toLocaleString("en")} left.`,
      [next && choose(`On to “${next}”`, next, ".ssal-primary"), listed > 0 && choose("Start again", queue), this.goTo("Export the labels", "export")]);
  }

  drawSide({ progress, rows, listed, queues, allTypes, series = this.series, overview }) {
    this.series = series;
    const { queue, filters } = this.link.kept;
    const options = { ...FILTERS, series: [...FILTERS.series, ...series], type: [...FILTERS.type, ...allTypes], queue: queues };
    for (const [name, select] of Object.entries(this.selects)) {
      const pairs = options[name].map((each, i) => (Array.isArray(each) ? each : [i || name === "queue" ? each : "", each]));
      if (select.length !== pairs.length) select.replaceChildren(...pairs.map(([value, text]) => make("option", { value }, text)));
      select.value = name === "queue" ? queue : filters[name];
      select.hidden = queue !== "Incidents" && !["queue", "series"].includes(name);
    }
    this.counts.replaceChildren(...estimate(progress));
    this.listed.textContent = `${count(listed, "item")} in this queue`;
    if (overview) this.overview.draw(series, overview);
    const looks = JSON.stringify(rows);
    if (looks !== this.rowsDrawn) this.list.replaceChildren(...rows.map((row) => this.row(row)));
    this.rowsDrawn = looks;
    this.markRow();
  }

  // It acts on the press, since the list may be drawn anew before the button is let go.
  row({ span, facts, verdict, chance }) {
    const open = () => (this.overview.open && this.toggleOverview(), this.visit(span));
    const state = verdict ?? (chance === null ? "" : `${Math.round(100 * chance)}%`);
    return make("button.ssal-item", { span, title: `${span[0]}: ${facts}`, onpointerdown: open, onclick: (click) => (click.detail ? click.currentTarget.blur() : open()) },
      make("b", {}, ...named(span[0])), make("span", {}, state), make("small", {}, facts));
  }

  markRow() {
    for (const row of this.list.children) {
      const was = row.ariaCurrent === "true";
      row.ariaCurrent = same(row.span, this.current?.span);
      const top = row.ariaCurrent === "true" && !was && row.offsetTop - this.list.scrollTop;
      if (top !== false && (top < 0 || top > this.list.clientHeight - 2 * row.offsetHeight)) this.list.scrollTop += top - row.offsetHeight;
    }
  }
}
