// The zoomed view over the whole-series overview, with zooming and panning.
import { moment, search } from "./axis.js";
import { button, make } from "./dom.js";
import { Editor } from "./editing.js";
import { figure, RIGHT } from "./figure.js";
import { edgeRow } from "./ranges.js";

const GLYPHS = {
  "triangle-up": "▲", "triangle-down": "▼", "triangle-down-open": "▽", square: "■", "square-open": "□", diamond: "◆",
  "diamond-open": "◇", circle: "●", x: "✖", "line-ns-open": "|",
};

export class Chart {
  // With `onRanges`, ranges can be drawn. `label` makes the element that names one of several variables.
  constructor(colours, { onRanges, onView, comparing, label = (name) => make("span", { title: name }, name), named = new Set() }) {
    Object.assign(this, { colours, onView, comparing, label, named, editable: Boolean(onRanges) });
    this.editor = new Editor(this, onRanges);
    this.zoomed = make(".ssal-zoomed");
    this.names = make(".ssal-names");
    this.overview = make(".ssal-overview", { title: "Click or drag to move the view" });
    this.legend = make(".ssal-legend");
    this.caption = make(".ssal-caption");
    this.keys = {
      ...this.editor.keys,
      "+": () => this.zoom(0.5), "=": () => this.zoom(0.5), "-": () => this.zoom(2), 0: () => this.reset(),
      arrowleft: (event) => this.arrow(-1, event), arrowright: (event) => this.arrow(1, event),
      c: () => this.compare(),
    };
    const tool = (glyph, run, title, key = "") =>
      Object.assign(button(glyph, key, run, "button.ssal-tool"), { title, ariaLabel: title });
    this.compareButton = tool("Compare", this.keys.c, "Compare with other days or periods", "C");
    const tools = make(".ssal-tools", {}, this.compareButton,
      tool("←", () => this.pan(-0.3), "Pan left (←)"), tool("→", () => this.pan(0.3), "Pan right (→)"),
      tool("−", this.keys["-"], "Zoom out (−, or scroll)"), tool("+", this.keys["+"], "Zoom in (+, or scroll)"),
      tool("Reset", this.keys[0], "Back to the first view (0)"));
    this.element = make(".ssal-chart", {},
      make(".ssal-row", {}, this.legend, tools), make(".ssal-plot", {}, this.zoomed, this.names), this.caption, this.overview);
    this.listen();
    this.sizes = new ResizeObserver(() => this.draw());
    this.sizes.observe(this.zoomed);
  }

  show(card, ranges = []) {
    Object.assign(this, { card, detail: card.picture.detail });
    Object.assign(this.editor, { ranges, edge: null });
    this.reset();
  }

  // The same question with newer marks or other variables: the zoom and the drawn ranges stay.
  update(card) {
    const changed = card.picture !== this.card.picture || JSON.stringify(card.marks) !== JSON.stringify(this.card.marks);
    if (`${card.picture.shown}` !== `${this.card.picture.shown}`) this.detail = card.picture.detail;
    this.card = card;
    if (changed || this.compared !== this.comparing()) this.draw();
    if (this.wanted) this.onView();
  }

  addDetail(detail) {
    const { span, picture } = this.card ?? {};
    if (!detail || detail.series !== span?.[0] || `${detail.shown}` !== `${picture.shown}`) return;
    if (["start", "stop", "compare"].every((name) => detail[name] === this.detail[name])) return;
    this.detail = detail;
    this.draw();
  }

  // The stretch to ask the server for, if what is here does not serve the view.
  get wanted() {
    if (!this.card) return null;
    const [{ span, picture }, [from, to], best] = [this.card, this.view, this.source()];
    const coarse = best.lines[0].x.length < best.stop - best.start && best.stop - best.start > 3 * (to - from) + 8;
    if (best === this.detail && !coarse && (best.compare || !this.comparing())) return null;
    const reach = (to - from) / 4;
    const range = [Math.max(Math.floor(from - reach), 0), Math.min(Math.ceil(to + reach), picture.points)];
    return { span: [span[0], ...range], shown: picture.shown, marked: this.card.proposed };
  }

  source() {
    const [{ detail }, [from, to]] = [this, this.view];
    return detail.start <= from + 1 && detail.stop >= to ? detail : this.card.picture.overview;
  }

  // A row's time. Between the points of a thinned line, it is taken to pass evenly.
  moment(row) {
    const { detail, overview, dated } = this.card.picture;
    const parts = [this.detail, detail, overview].filter((part) => part.start <= row && row < part.stop);
    const { x, t } = (parts.find((part) => part.lines[0].x.includes(row)) ?? parts[0]).lines[0];
    const i = search(x, row);
    return moment(x[i] === row ? t[i] : Math.round(t[i] - ((t[i] - t[i - 1]) * (x[i] - row)) / (x[i] - x[i - 1])), dated);
  }

  describe([start, stop]) {
    const [first, last] = [this.moment(start), this.moment(stop - 1)];
    const sameDay = this.card.picture.dated && first.slice(0, 10) === last.slice(0, 10);
    return stop - start > 1 ? `${first} to ${sameDay ? last.slice(11) : last}` : first;
  }

  // The first view holds all that an answer would cover, with normal behaviour on both sides.
  reset() {
    const { proposed, picture: { whole: [start, stop] } } = this.card;
    const longest = Math.max(0, ...proposed.map(([first, last]) => last - first));
    const context = Math.max(72, 0.4 * longest, 0.4 * (stop - start - 500), 1.5 * Math.min(longest, (500 - stop + start) / 2));
    this.move(start - context, stop + context);
  }

  compare() {
    this.comparing(!this.comparing());
    this.move(...this.view);
  }

  zoom(factor, pivot = (this.view[0] + this.view[1]) / 2) {
    if (factor < 1 && this.view[1] - this.view[0] < 8) return;
    this.move(...this.view.map((edge) => pivot + (edge - pivot) * factor));
  }

  arrow(direction, event) {
    if (this.editor.edge === null) this.pan(0.3 * direction);
    else this.editor.nudge(direction * (event.shiftKey ? 10 : 1));
  }

  pan(widths) {
    this.move(...this.view.map((edge) => edge + widths * (this.view[1] - this.view[0])));
  }

  keepInView(row) {
    const margin = (this.view[1] - this.view[0]) / 20;
    const shift = Math.min(row - margin - this.view[0], 0) + Math.max(row + margin - this.view[1], 0);
    if (shift) this.move(...this.view.map((edge) => edge + shift));
  }

  move(from, to) {
    const width = Math.min(to - from, this.card.picture.points);
    const first = Math.max(Math.min(from, this.card.picture.points - 0.5 - width), -0.5);
    this.view = [first, first + width];
    this.draw();
    if (this.wanted) this.onView();
  }

  // Several variables are named in the left margin.
  get left() {
    const { allVariables } = this.card.picture;
    const longest = Math.max(...allVariables.map((name) => name.length));
    const needed = (this.editable ? 100 : 60) + 7.5 * longest; // a label may have a key, and the axis has numbers
    return allVariables.length > 1 ? Math.min(210, needed, 0.28 * this.zoomed.clientWidth) : 60;
  }

  get plotWidth() {
    return this.zoomed.clientWidth - this.left - RIGHT;
  }

  draw() {
    if (!this.card || !this.zoomed.clientWidth) return;
    const { card, view, colours, left, named, editor: { ranges, edge } } = this;
    const { picture } = card;
    const style = getComputedStyle(this.element);
    const [ink, family, paper] = [style.color, style.fontFamily, style.getPropertyValue("--st-background-color")];
    const common = { card, ranges, colours, width: this.plotWidth, left, ink, paper, family, named };
    const plot = (element, options) => {
      const { traces, layout } = figure({ ...common, ...options });
      const size = { width: element.clientWidth, height: element.clientHeight, dragmode: false };
      Plotly.react(element, traces, { ...layout, ...size }, { displayModeBar: false, staticPlot: options.small, doubleClick: false });
    };
    const row = edge === null ? null : edgeRow(ranges, edge);
    const held = row === null ? null : { x: row + (edge & 1) - 0.5, side: edge & 1, text: this.moment(row) };
    const [{ lines }, suspect] = [this.source(), picture.shown.indexOf(card.suspect)];
    this.compared = this.comparing();
    plot(this.zoomed, { lines, view, edge: held, compare: this.compared, small: false });
    const [whole, frame] = [[-0.5, picture.points - 0.5], view.map((each) => each + 0.5)];
    plot(this.overview, { lines: [picture.overview.lines[suspect]], view: whole, frame, small: true });

    const several = picture.allVariables.length > 1;
    const hidden = picture.allVariables.length - picture.shown.length;
    this.element.style.setProperty("--left", `${left}px`);
    this.names.replaceChildren(...(several ? picture.variables.map((name) => this.label(name)) : []));
    this.names.children[suspect]?.classList.toggle("ssal-suspect", ranges.length > 0);
    this.compareButton.ariaPressed = this.compared;
    this.caption.textContent =
      `Whole series${several ? ` (${picture.variables[suspect]})` : ""}: ${picture.points.toLocaleString("en")} points` +
      (hidden ? ` · ${picture.shown.length} of ${picture.allVariables.length} variables are shown` : "");
    this.drawLegend(lines[suspect]);
  }

  drawLegend(line) {
    const { card, colours, view } = this;
    const entry = (glyph, colour, name) => make("span", {}, make("b", { style: `color:${colour}` }, glyph), name);
    const inView = ([, spans]) => spans.some(([start, stop]) => stop >= view[0] && start <= view[1]);
    const kinds = Object.entries({ ...card.marks, gap: card.picture.gaps }).filter(inView);
    this.legend.replaceChildren(
      ...(this.editor.ranges.length ? [entry("■", colours.anomalous, "To accept")] : []),
      ...(line.band ? [entry("■", `${colours.usual}60`, "Usual range")] : []),
      ...(card.picture.outside ? [entry("━", colours.marks.outside[1], "Your detector’s score")] : []),
      ...Object.keys((this.compared && line.echoes) || {}).map((name, index) => entry(index ? "┈" : "━", colours.echoes[index], name)),
      ...kinds.map(([kind]) => colours.marks[kind]).map(([name, colour, symbol]) => entry(GLYPHS[symbol], colour, name)),
    );
  }

  listen() {
    const at = (element, [from, to], event) =>
      from + ((event.clientX - element.getBoundingClientRect().left - this.left) / this.plotWidth) * (to - from);
    const drag = (element, range, begin) =>
      element.addEventListener("pointerdown", (down) => {
        if (!this.card) return;
        const [key, view] = [`${this.card.span}`, range()];
        const { follow, click } = begin(at(element, view, down), down, view);
        let moved = false;
        element.setPointerCapture(down.pointerId);
        element.onpointermove = (event) => {
          moved ||= Math.abs(event.clientX - down.clientX) >= 3;
          if (moved && key === `${this.card?.span}`) follow(at(element, view, event));
        };
        element.onpointerup = () => moved || key !== `${this.card?.span}` || click?.();
        element.onlostpointercapture = () => (element.onpointermove = element.onpointerup = null);
      });
    drag(this.zoomed, () => this.view, (pressed, down, view) =>
      down.button || !this.editable ? { follow: (x) => this.move(...view.map((edge) => edge + pressed - x)) } : this.editor.press(pressed));
    drag(this.overview, () => [0, this.card.picture.points], (pressed) => {
      const half = (this.view[1] - this.view[0]) / 2;
      const follow = (x) => this.move(x - half, x + half);
      follow(pressed);
      return { follow };
    });
    this.zoomed.addEventListener("pointermove", (event) => {
      if (!this.card || event.buttons) return;
      const { range, side } = this.editor.under((this.editor.pointer = at(this.zoomed, this.view, event)));
      this.zoomed.dataset.under = range ? (side === null ? "range" : "edge") : "";
    });
    this.zoomed.onpointerleave = () => (this.editor.pointer = null);
    this.zoomed.oncontextmenu = (event) => event.preventDefault(); // the right button pans
    this.zoomed.addEventListener("wheel", (event) => {
      if (!this.card) return;
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) this.pan(event.deltaX / 600);
      else this.zoom(Math.exp(Math.max(-0.4, Math.min(0.4, event.deltaY / 300))), at(this.zoomed, this.view, event));
    }, { passive: false });
  }

  close() {
    this.sizes.disconnect();
    [this.zoomed, this.overview].forEach(Plotly.purge);
  }
}
