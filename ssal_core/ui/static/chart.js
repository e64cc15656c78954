// The zoomed view over the whole-series overview, with dragging, zooming and panning.
import { moment, search } from "./axis.js";
import { button, make } from "./dom.js";
import { figure } from "./figure.js";

const [LEFT, RIGHT] = [68, 10]; // the figures' margins
const GLYPHS = {
  "triangle-down": "▼", "triangle-down-open": "▽", square: "■", "square-open": "□", diamond: "◆",
  "diamond-open": "◇", circle: "●", x: "✖", "line-ns-open": "|",
};

export class Chart {
  constructor(colours, { onRanges, onView }) {
    Object.assign(this, { colours, onRanges, onView, ranges: [] });
    this.zoomed = make(".ssal-zoomed");
    this.overview = make(".ssal-overview", { title: "Click or drag to move the view" });
    this.legend = make(".ssal-legend");
    this.caption = make("span");
    this.keys = {
      "+": () => this.zoom(0.5), "=": () => this.zoom(0.5), "-": () => this.zoom(2), 0: () => this.reset(),
      arrowleft: () => this.pan(-0.3), arrowright: () => this.pan(0.3),
    };
    const tool = (glyph, key, title) =>
      Object.assign(button(glyph, "", this.keys[key], "button.ssal-tool"), { title, ariaLabel: title });
    const tools = make(".ssal-tools", {},
      tool("←", "arrowleft", "Pan left (←)"), tool("→", "arrowright", "Pan right (→)"),
      tool("−", "-", "Zoom out (−, or scroll)"), tool("+", "+", "Zoom in (+, or scroll)"),
      tool("Reset", "0", "Back to the first view (0)"));
    this.element = make(".ssal-chart", {},
      make(".ssal-row", {}, this.legend, tools), this.zoomed, make(".ssal-caption", {}, this.caption), this.overview);
    this.listen();
    this.sizes = new ResizeObserver(() => this.draw());
    this.sizes.observe(this.zoomed);
  }

  show(card, ranges = []) {
    Object.assign(this, { card, ranges, detail: card.picture.detail });
    this.reset();
  }

  // Newer marks for the same question: the zoom and the dragged ranges stay.
  update(card) {
    const looks = ({ marks, suspects }) => JSON.stringify([marks, suspects]);
    const changed = looks(card) !== looks(this.card);
    this.card = card;
    if (changed) this.draw();
  }

  addDetail(detail) {
    const { span, picture } = this.card ?? {};
    if (!detail || detail.series !== span?.[0] || `${detail.shown}` !== `${picture.shown}`) return;
    if (detail.start === this.detail?.start && detail.stop === this.detail.stop) return;
    this.detail = detail;
    this.draw();
  }

  // The stretch to ask the server for, if what is here is too coarse for the view.
  get wanted() {
    if (!this.card) return null;
    const { span, picture } = this.card;
    const [from, to] = this.view;
    const best = this.source();
    const coarse = best.lines[0].x.length < best.stop - best.start;
    if (!coarse || best.stop - best.start < 2 * (to - from) + 8) return null;
    const reach = (to - from) / 4;
    const range = [Math.max(Math.floor(from - reach), 0), Math.min(Math.ceil(to + reach), picture.points)];
    return { span: [span[0], ...range], shown: picture.shown };
  }

  source() {
    const [{ detail }, [from, to]] = [this, this.view];
    const covers = detail && detail.start <= from + 1 && detail.stop >= to;
    return covers ? detail : this.card.picture.overview;
  }

  describe([start, stop]) {
    const { detail, overview } = this.card.picture;
    const { x, t } = [detail, this.detail, overview].find((part) => part?.start <= start && stop <= part.stop).lines[0];
    const at = (row) => moment(t[Math.min(search(x, row), x.length - 1)], this.card.picture.dated);
    return stop - start > 1 ? `${at(start)} to ${at(stop - 1)}` : at(start);
  }

  reset() {
    const [, start, stop] = this.card.span;
    // A window within a long event makes sense only beside the normal stretches around that event.
    const [first, last] = this.card.marks.model?.find(([a, b]) => a < stop && b > start) ?? [start, stop];
    const wider = Math.min(2 * (last - first), 10 * (stop - start));
    const context = Math.max(3 * (stop - start), wider, 48);
    this.move(start - context, stop + context);
  }

  zoom(factor, pivot = (this.view[0] + this.view[1]) / 2) {
    if (factor < 1 && this.view[1] - this.view[0] < 8) return;
    this.move(...this.view.map((edge) => pivot + (edge - pivot) * factor));
  }

  pan(widths) {
    this.move(...this.view.map((edge) => edge + widths * (this.view[1] - this.view[0])));
  }

  move(from, to) {
    const width = Math.min(to - from, this.card.picture.points);
    const first = Math.max(Math.min(from, this.card.picture.points - 0.5 - width), -0.5);
    this.view = [first, first + width];
    this.draw();
    if (this.wanted) this.onView();
  }

  setRanges(ranges) {
    this.ranges = ranges;
    this.draw();
    this.onRanges();
  }

  draw() {
    if (!this.card || !this.zoomed.clientWidth) return;
    const { card, view, ranges, colours } = this;
    const width = this.zoomed.clientWidth - LEFT - RIGHT;
    const style = getComputedStyle(this.element);
    const [ink, family, paper] = [style.color, style.fontFamily, style.getPropertyValue("--st-background-color")];
    const common = { card, ranges, colours, width, ink, paper, family };
    const whole = [-0.5, card.picture.points - 0.5];
    const plot = (element, options) => {
      const { traces, layout } = figure({ ...common, ...options });
      const size = { width: element.clientWidth, height: element.clientHeight, dragmode: false };
      Plotly.react(element, traces, { ...layout, ...size }, { displayModeBar: false, staticPlot: options.small, doubleClick: false });
    };
    plot(this.zoomed, { lines: this.source().lines, view, small: false });
    plot(this.overview, { lines: card.picture.overview.lines, view: whole, frame: view.map((edge) => edge + 0.5), small: true });
    this.drawLegend();
  }

  drawLegend() {
    const { card, colours } = this;
    const { picture } = card;
    const entry = (glyph, colour, name) => make("span", {}, make("b", { style: `color:${colour}` }, glyph), name);
    const kinds = Object.entries({ ...card.marks, gap: picture.gaps }).filter(([, spans]) => spans.length);
    this.legend.replaceChildren(
      ...(card.asked ? [entry("▮", colours.question, "This window")] : []),
      ...(card.suspects?.length ? [entry("○", colours.anomalous, "Suspect point")] : []),
      ...kinds.map(([kind]) => colours.marks[kind]).map(([name, colour, symbol]) => entry(GLYPHS[symbol], colour, name)),
    );
    const hidden = picture.allVariables.length - picture.shown.length;
    this.caption.textContent =
      `Whole series: ${picture.points.toLocaleString("en")} points, by ${picture.dated ? "date and time" : "step"}` +
      (hidden ? ` · the ${picture.shown.length} most suspect of ${picture.allVariables.length} variables` : "");
  }

  listen() {
    const at = (element, [from, to], event) =>
      from + ((event.clientX - element.getBoundingClientRect().left - LEFT) / (element.clientWidth - LEFT - RIGHT)) * (to - from);
    const drag = (element, begin) =>
      element.addEventListener("pointerdown", (down) => {
        if (!this.card) return;
        const [span, follow] = [`${this.card.span}`, begin(down)];
        element.setPointerCapture(down.pointerId);
        element.onpointermove = (event) => span === `${this.card.span}` && follow(event);
        element.onlostpointercapture = () => (element.onpointermove = null);
      });
    drag(this.zoomed, (down) => {
      const [view, earlier] = [this.view, down.shiftKey ? this.ranges : []];
      const anchor = at(this.zoomed, view, down);
      const row = (x) => Math.max(0, Math.min(this.card.picture.points - 1, x));
      return (event) => {
        const x = at(this.zoomed, view, event);
        if (down.button || !this.onRanges) return this.move(...view.map((edge) => edge + anchor - x));
        if (Math.abs(event.clientX - down.clientX) < 3) return;
        const [low, high] = [Math.max(Math.min(anchor, x), view[0]), Math.min(Math.max(anchor, x), view[1])];
        const [first, last] = Math.ceil(low) <= high ? [Math.ceil(low), Math.floor(high)] : [Math.round(x), Math.round(x)];
        this.setRanges([...earlier, [row(first), row(last) + 1]]);
      };
    });
    drag(this.overview, (down) => {
      const centre = (event) => {
        const [x, half] = [at(this.overview, [0, this.card.picture.points], event), (this.view[1] - this.view[0]) / 2];
        this.move(x - half, x + half);
      };
      centre(down);
      return centre;
    });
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
