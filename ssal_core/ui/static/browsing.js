// A series to look at, and on the review page to correct.
import { count, make } from "./dom.js";
import { Screen } from "./screen.js";

export class Browsing extends Screen {
  constructor(component) {
    const editable = component.data.mode === "edit";
    super(component, editable);
    this.root.classList.add("ssal-browsing", editable ? "ssal-editing" : "ssal-viewing");
    const main = make(".ssal-main", {}, make(".ssal-stage", {}, this.chart.element));
    this.root.append(main);
    if (!editable) return;
    this.marking = [
      this.action("▼ Mark anomalous", "A", () => this.answer("anomalous"), ".ssal-anomalous"),
      this.action("■ Mark normal", "N", () => this.answer("normal"), ".ssal-normal"),
    ];
    const undo = this.action("Undo", "U", () => (this.link.post({ kind: "undo" }), this.say()));
    main.append(make(".ssal-bar", {}, ...this.marking, undo, this.status), this.details, this.hint);
    if (this.link.outbox.length) this.link.sendIn(0);
  }

  receive(reply) {
    this.accept(reply);
    const { card } = reply;
    if (`${card.span}` === `${this.chart.card?.span}`) this.chart.update(card);
    else {
      this.named.clear();
      this.chart.show(card, card.focused && this.marking ? [card.span.slice(1)] : []);
      this.seenAt = performance.now() + 150;
      this.root.dataset.window = JSON.stringify(card.span);
    }
    if (this.link.isCurrent(reply) && !this.link.outbox.length && !this.chart.wanted) clearTimeout(this.link.timer);
    if (this.marking) this.drawDetails(), this.rangesChanged();
  }

  answer(verdict, type) {
    const { ranges, card } = this.chart;
    if (!ranges.length || this.eventTime < this.seenAt) return;
    for (const range of ranges) this.link.post(this.message([card.span[0], ...range], verdict, type, [range]));
    this.chart.setRanges([]);
    this.say();
  }

  rangesChanged() {
    const { ranges } = this.chart;
    for (const element of this.marking) element.disabled = !ranges.length;
    const last = ranges.at(-1);
    this.hint.textContent = last
      ? `Selected: ${this.chart.describe(last)} (${count(last[1] - last[0], "point")}). Drag to change it.`
      : "Drag on the chart to select any range, then mark it.";
  }
}
