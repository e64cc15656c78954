// A screen that works through cards. It holds the next few, so that an answer never waits for the server.
import { Details } from "./details.js";
import { button, count, glimpse, make } from "./dom.js";
import { meet, same } from "./ranges.js";
import { Screen } from "./screen.js";

const SEEN = 150; // ms that a card must be on screen before it can be answered

export class Queue extends Screen {
  // Subclasses give `words(card)`, `drawSide(reply, done)` and `finish(reply)`, and append a side panel.
  constructor(component) {
    super(component);
    Object.assign(this, { queue: [], pictures: new Map(), current: null, details: new Details(this) });
    const hooks = { onRanges: (problem) => this.drawHint(problem), label: (name) => this.details.label(name), named: this.details.named };
    [this.chart, this.spare] = [this.newChart(hooks), this.newChart(hooks)]; // the spare is out of sight, with the next card
    this.spare.element.classList.add("ssal-spare");
    this.heading = make(".ssal-heading");
    this.odd = make(".ssal-odd");
    this.hint = make(".ssal-hint");
    this.others = make(".ssal-others", { hidden: true });
    this.othersButton = this.action("Show them", "G", () => this.toggleOthers(), ".ssal-tool");
    this.chance = this.action("", "P", () => this.toggleChance(), ".ssal-chance");
    this.chance.prepend(make("span"));
    this.cover = make(".ssal-cover", {}, make("p", {}, "One moment…"));
    this.stage = make(".ssal-stage", {}, this.chart.element, this.spare.element, this.cover);
    this.buttons = {
      yes: this.action("Accept", "A", () => this.answer("anomalous"), ".ssal-answer.ssal-anomalous"),
      no: this.action("Nothing here", "N", () => this.answer("normal"), ".ssal-answer.ssal-normal"),
      skip: this.action("Skip", "S", () => this.skip(), ".ssal-answer.ssal-skip"),
      undo: this.action("Undo", "U", () => this.undo()),
    };
    this.tools = make(".ssal-tools", {},
      this.action("Split", "X", () => this.current && this.chart.editor.split(), ".ssal-tool"),
      this.action("Merge", "M", () => this.current && this.chart.editor.merge(), ".ssal-tool"),
      this.action("Bad data", "B", () => this.answer("excluded"), ".ssal-tool"));
    this.keys.escape = () => this.escape();
    this.root.classList.add("ssal-asking");
    this.root.append(make(".ssal-main", {}, this.heading,
      make(".ssal-row.ssal-about", {}, this.odd, this.othersButton, this.chance), this.stage, this.others, this.hint,
      make(".ssal-bar", {}, ...Object.values(this.buttons), this.tools, this.status), this.details.element));
    this.link.sendIn(0);
  }

  describe() {
    const { pins } = this.details;
    return { ...super.describe(), showing: this.link.kept.showing ?? null, drawn: [...this.pictures.keys()], pins };
  }

  receive(reply) {
    const done = this.accept(reply);
    if (reply.edition !== undefined && reply.edition !== (this.link.kept.edition ?? 0)) return this.startOver(reply.edition);
    if (!reply.queue) return;
    this.details.draw(reply);
    const cards = reply.queue.map((card) => this.withPicture(card)).filter((card) => card.picture);
    const undone = done.find((message) => message.undone?.length)?.undone[0];
    if (undone) {
      this.queue = [this.current, ...this.queue].filter((card) => card && !same(card.span, undone));
      this.present(cards.find((card) => same(card.span, undone)));
    }
    // An older reply knows nothing of the latest answers, and might offer their windows again.
    if (this.link.isCurrent(reply)) {
      const fresh = cards.find((card) => same(card.span, this.current?.span));
      if (fresh) this.refresh(fresh);
      this.queue = cards.filter((card) => card !== fresh);
      if (!this.current) this.present(this.queue.shift());
      this.link.sendIn(reply.busy ? 60 : this.chart.wanted ? 60 : 4000);
      this.finish(reply);
      this.drawAhead(reply.busy);
    }
    this.drawSide(reply, done);
  }

  // Rows have moved or changed, so no card that is here shows the data any more.
  startOver(edition) {
    this.pictures.clear();
    this.chart.card = this.spare.card = null;
    this.link.keep({ edition, passed: [] });
    this.visit(null);
  }

  // What is proposed never changes under a person's eyes. Only the marks around it follow the model.
  refresh({ marks, proposed, picture, suspect }) {
    const repinned = this.repinned && { picture: { ...this.current.picture, ...picture, odd: this.current.picture.odd }, suspect };
    this.current = { ...this.current, ...(same(proposed, this.current.proposed) && { marks }), ...repinned };
    this.repinned = false;
    this.chart.update(this.current);
  }

  repin() {
    this.repinned = true;
    this.queue = [];
    this.link.sendAfresh();
  }

  withPicture(card) {
    const picture = card.picture ?? this.pictures.get(card.key);
    this.pictures.delete(card.key);
    if (picture) this.pictures.set(card.key, picture);
    if (this.pictures.size > 16) this.pictures.delete(this.pictures.keys().next().value);
    return { ...card, picture, framed: this.words(card).framed };
  }

  present(card) {
    this.current = card ?? null;
    this.link.keep({ showing: card?.span ?? null });
    this.details.begin(card?.given);
    this.others.hidden = true;
    if (!card) return this.setCover(make("p", {}, "One moment…"));
    if (this.spare.card?.key === card.key && !card.given) {
      [this.chart, this.spare] = [this.spare, this.chart];
      for (const { element } of [this.chart, this.spare]) element.classList.toggle("ssal-spare");
      this.spare.card = null;
      this.chart.update(card);
    } else this.chart.show(card, card.proposed);
    this.drawAhead(true);
    this.setCover(null);
    this.drawText();
  }

  // Leaves the card on screen unanswered, for one that the server has yet to send.
  visit(span) {
    this.queue = [];
    this.present(null);
    this.link.keep({ showing: span });
    this.link.sendAfresh();
  }

  // While the model is still learning, the next card may change, so this waits a little.
  drawAhead(unsettled) {
    if (unsettled && this.aheadTimer) return;
    clearTimeout(this.aheadTimer);
    this.aheadTimer = setTimeout(() => {
      this.aheadTimer = null;
      const [next] = this.queue;
      if (!next || !this.root.isConnected) return;
      this.spare.named = new Set(); // what is named now is about the card on screen
      if (next.key === this.spare.card?.key) this.spare.update(next);
      else this.spare.show(next, next.proposed);
      this.spare.named = this.details.named;
      for (const label of this.spare.names.children) label.ariaPressed = false;
    }, unsettled ? 200 : 0);
  }

  // While anything covers the chart, and until it has been painted and seen, answers are ignored.
  setCover(content) {
    this.cover.hidden = !content;
    if (content) this.cover.replaceChildren(content);
    this.seenAt = Infinity;
    this.finished = null;
    this.root.classList.remove("ssal-finished");
    delete this.root.dataset.window;
    const painting = (this.painting = {});
    if (content) return;
    requestAnimationFrame(() => setTimeout(() => {
      if (painting !== this.painting) return;
      this.seenAt = performance.now() + SEEN;
      this.root.dataset.window = JSON.stringify(this.current.span);
    }));
  }

  showEnd(title, text, choices) {
    if (this.finished === text) return;
    this.setCover(make(".ssal-finish", {}, make("h2", {}, title), make("p", {}, text), make(".ssal-choices", {}, ...choices)));
    this.finished = text;
    this.root.classList.add("ssal-finished");
  }

  goTo(label, page, kind = "") {
    return button(label, "", () => this.link.component.setTriggerValue("goto", page), `button.ssal-answer${kind}`);
  }

  get undoing() {
    return this.link.outbox.some((message) => message.kind === "undo");
  }

  get ready() {
    return Boolean(this.current) && this.eventTime >= this.seenAt && !this.undoing;
  }

  answer(verdict, type = this.current?.given?.type ?? "") {
    if (!this.ready) return;
    const [{ span, proposed, kind }, { ranges }] = [this.current, this.chart.editor];
    const signOff = kind === "series" && verdict !== "excluded";
    // After ranges were drawn by hand, "normal" could mean them or the window.
    if (verdict === "normal" && ranges.some((range) => !proposed.some((own) => same(own, range)))) {
      return this.drawHint("You have marked an event: A saves it. If nothing is here, clear it with Esc first.");
    }
    if (verdict === "anomalous" && !ranges.length && !signOff) return this.drawHint("Nothing is marked. Drag over the event first, or press N if there is none.");
    if (verdict === "excluded" && !ranges.length) return this.drawHint("Drag over the bad data first.");
    const given = ["anomalous", "excluded"].includes(verdict) ? ranges : [];
    const ticked = this.others.hidden || verdict === "excluded" ? [] : [...this.others.querySelectorAll("input:checked")].map((box) => box.span);
    const also = verdict === "skip" || signOff ? [] : ticked;
    const { named, note } = this.details;
    this.link.post({
      kind: "answer", span, verdict: signOff && !given.length ? "normal" : verdict, ranges: given,
      type, variables: [...named], note: note.value, also, signOff,
    });
    this.advance([...given.map((range) => [span[0], ...range]), ...also]);
    this.say();
  }

  skip() {
    this.answer("skip");
  }

  // On to the next card, past any that the spans just given have answered in part.
  advance(spans) {
    const reached = ({ span, proposed }) =>
      spans.some(([name, ...range]) => name === span[0] && [span.slice(1), ...proposed].some((own) => meet(own, range)));
    this.queue = this.queue.filter((card) => !reached(card));
    this.present(this.queue.shift());
  }

  undo() {
    if (this.undoing) return;
    this.link.post({ kind: "undo" });
    this.say();
  }

  escape() {
    const { editor } = this.chart;
    if (this.details.chooser.open) this.details.chooser.open = false;
    else if (this.current) editor.set(editor.edge !== null ? editor.ranges : editor.ranges.length ? [] : this.current.proposed);
  }

  toggleChance() {
    localStorage.setItem("ssal/hide-probability", localStorage.getItem("ssal/hide-probability") ? "" : "1");
    this.drawText();
  }

  // While they are shown, an answer covers the ticked ones too. They close with every card.
  toggleOthers() {
    const companions = this.current?.picture.companions ?? [];
    this.others.hidden = !this.others.hidden || !companions.length;
    const tick = ({ span, answered }) =>
      answered ? "✓ " : make("input", { type: "checkbox", checked: true, span, onchange: ({ target }) => (target.blur(), this.drawHint()) });
    this.others.replaceChildren(...companions.map((each) => glimpse("label", each, tick(each))));
    if (!this.others.hidden) this.seenAt = Math.max(this.seenAt, performance.now() + SEEN);
    if (this.current) this.drawText();
  }

  drawHint(problem) {
    if (!this.current) return;
    const { ranges, edge } = this.chart.editor;
    const key = (name) => make("kbd", {}, name);
    const range = ranges[edge >> 1];
    const times = range && `${this.chart.describe(range)} (${count(range[1] - range[0], "point")})`;
    const advice = !range
      ? ["Nothing is marked. Drag over any event that you see."]
      : edge === null
        ? [ranges.length > 1 ? "Click an event to drop it" : `${times}. Click it to drop it`, ", drag an edge or add another. ", key(","), key("."), " pick an edge."]
        : [`${times}. `, key("←"), key("→"), " nudge, with Shift by 10. ", key("Del"), " drops it."];
    this.hint.replaceChildren(...(problem ? [problem] : advice));
    this.hint.classList.toggle("ssal-problem", Boolean(problem));
    const { yes, no, skip } = this.words(this.current, ranges.length);
    const others = this.others.hidden ? 0 : this.others.querySelectorAll("input:checked").length;
    const more = others ? ` + ${others} series` : "";
    Object.entries({ yes: `▼ ${yes}${more}`, no: `■ ${no}`, skip }).forEach(([name, text]) => (this.buttons[name].firstChild.textContent = text));
    this.buttons.yes.classList.toggle("ssal-idle", !ranges.length && this.current.kind !== "series");
    this.root.dataset.ranges = JSON.stringify(ranges);
  }

  drawText() {
    if (!this.current) return;
    const { span, probability, generated, picture, kind } = this.current;
    this.details.draw();
    this.heading.replaceChildren(
      make("h1", {}, this.words(this.current).title),
      make("p", {}, make("b", { title: span[0] }, make("bdi", {}, span[0])), make("span", {}, this.chart.describe(span.slice(1))),
        generated && make("span.ssal-badge", {}, "Generated data")));
    this.odd.textContent = this.odd.title = (kind !== "series" && picture.odd) || "";
    this.othersButton.hidden = kind === "series" || !picture.companions?.length;
    this.othersButton.firstChild.textContent = this.others.hidden ? "Show them" : "Hide them";
    this.chance.hidden = probability === undefined || kind === "series";
    const hidden = localStorage.getItem("ssal/hide-probability");
    this.chance.firstChild.textContent = hidden ? "Show the model’s probability" : `Model: ${Math.round(100 * probability)}% likely`;
    this.drawHint();
  }

  close() {
    super.close();
    this.spare.close();
  }
}
