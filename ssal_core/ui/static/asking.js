// The Label page and the audit: the questions that the server picks, and the simulated expert.
import { button, count, make } from "./dom.js";
import { Progress } from "./progress.js";
import { Queue } from "./queue.js";
import { same } from "./ranges.js";

const [EXPERT_LOOKS, EXPERT_SHOWS] = [550, 450]; // ms, so that an audience can follow

export class Asking extends Queue {
  constructor(component) {
    super(component);
    this.expertLeft = 0;
    this.stamp = make(".ssal-stamp", { hidden: true });
    this.stage.append(this.stamp);
    this.progress = new Progress({
      runExpert: (questions) => this.runExpert(questions),
      removeSimulated: () => this.link.post({ kind: "remove_simulated" }),
      open: (span) => this.expertLeft || this.visit(span),
    });
    this.root.append(this.progress.element);
  }

  words({ proposed }, drawn) {
    const question = proposed.length > 1 ? "Are these the anomalies" : proposed.length ? "Is this the anomaly" : "Is there an anomaly";
    const yes = drawn ? `Accept ${count(drawn, "event")}` : "Accept";
    return { title: `${question} in the framed window?`, yes, no: "Nothing here", skip: "Skip", framed: true };
  }

  describe() {
    return {
      ...super.describe(),
      holding: [this.current, ...this.queue].filter(Boolean).map((card) => card.span),
      goOn: Boolean(this.link.kept.goOn), // past the stop rule
      reopen: Boolean(this.link.kept.reopen), // past an empty pool
    };
  }

  drawSide(reply, done) {
    const simulated = done.find((message) => message.kind === "simulate");
    if (simulated) this.showVerdict(simulated);
    if (done.length) this.undone = ["undo", "remove_simulated"].includes(done.at(-1).kind);
    this.progress.name(reply.title, reply.who);
    this.progress.draw({ ...reply.progress, undone: this.undone }, this.expertLeft, reply.busy);
  }

  present(card) {
    this.stamp.hidden = true;
    super.present(card);
    this.progress.why(card?.reason);
    if (card && this.expertLeft) this.expertTimer = setTimeout(() => this.askExpert(), EXPERT_LOOKS);
  }

  get ready() {
    return super.ready && !this.expertLeft && this.stamp.hidden;
  }

  undo() {
    if (!this.expertLeft) super.undo();
  }

  escape() {
    if (this.expertLeft) this.runExpert(0);
    else super.escape();
  }

  runExpert(questions) {
    clearTimeout(this.expertTimer);
    this.expertLeft = questions;
    this.progress.drawExpert(questions);
    if (questions && this.finished) this.goOn();
    if (questions) this.askExpert();
  }

  askExpert() {
    const waiting = !this.stamp.hidden || this.link.outbox.some((message) => message.kind === "simulate");
    if (this.current && this.expertLeft && !waiting) this.link.post({ kind: "simulate", span: this.current.span });
  }

  showVerdict({ span, verdict, type, ranges }) {
    this.expertLeft = Math.max(this.expertLeft - 1, 0);
    if (!same(span, this.current?.span)) return;
    if (verdict !== "anomalous" || ranges.length) this.chart.editor.set(ranges);
    this.stamp.textContent = `Simulated expert: ${type || verdict}`;
    this.stamp.className = `ssal-stamp ssal-${verdict}`;
    this.stamp.hidden = false;
    setTimeout(() => {
      if (!same(span, this.current?.span)) return;
      this.advance(ranges.map((range) => [span[0], ...range]));
      this.link.sendAfresh();
    }, EXPERT_SHOWS);
  }

  finish({ stop, busy, progress }) {
    const empty = !this.current && !busy;
    const why = empty ? "No window is left to ask you about." : !this.expertLeft && stop;
    if (!why && this.finished && this.current) this.setCover(null);
    if (!why) return;
    this.expertLeft = 0;
    if (progress.audit) return this.showEnd("Audit complete", why, [this.goTo("See the estimates", "evaluation", ".ssal-primary")]);
    const more = button(empty ? "Ask about what was skipped" : "Keep answering", "", () => this.goOn(), "button.ssal-answer");
    this.showEnd(empty ? "All done" : "You can stop here", why,
      [this.goTo("Export the labels", "export", ".ssal-primary"), this.goTo("Review them", "review"), !(empty && this.link.kept.reopen) && more]);
  }

  goOn() {
    this.link.keep({ goOn: true, reopen: this.link.kept.reopen || !this.current });
    this.setCover(this.current ? null : make("p", {}, "One moment…"));
    this.link.sendAfresh();
  }
}
