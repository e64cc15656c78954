// The panel beside the question: what the answers have achieved, and the simulated expert.
import { button, count, glimpse, make } from "./dom.js";

const number = (value) => Math.round(value).toLocaleString("en");
const row = (label, value, kind = "") => make(`.ssal-figure${kind}`, {}, make("span", {}, label), make("b", {}, value));
const meter = (share) => make(".ssal-meter", {}, make("i", { style: `width:${100 * share}%` }));
const big = (value, label) => make(".ssal-big", {}, make("b", {}, value), label);
const ORIGINS = ["by the starting model", "learned from answers", "by self-training"];
const LINES = { own: "so far", random: "at random", hand: "by hand" };

// The counts that Label and Review share. With `credit`, also where the unchecked ones came from.
export function estimate({ checked, unchecked, origins, share, audited, ...likely }, credit) {
  const range = ({ value, low, high }) => make("span", {}, number(value), make("small", {}, ` (${number(low)}–${number(high)})`));
  const basis = audited ? "From the model's probabilities and the audit" : "The model's own opinion; an audit on the Evaluation page tests it";
  return [
    make("h3", {}, count(checked + unchecked, "incident")),
    row("Checked", number(checked)), row("Unchecked", number(unchecked)),
    ...(credit ? origins.map((each, index) => row(ORIGINS[index], number(each), ".ssal-part")) : []),
    ...["false", "missed"].map((kind) => Object.assign(row(`Likely ${kind}`, range(likely[kind])), { title: `With a 95% interval. ${basis}.` })),
    meter(share), row("Points checked", `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`),
  ];
}

function curve(lines) {
  const last = Math.ceil(1.25 * Math.max(lines.own.at(-1)[0], 10));
  const place = ([actions, f1]) => [24 + (actions / last) * 192, 6 + (1 - f1) * 64];
  const [x, y] = place(lines.own.at(-1));
  const drawn = Object.keys(LINES).filter((name) => lines[name].length).reverse();
  // Only numbers and fixed words go into this markup.
  return make(".ssal-curve", { innerHTML: `
    <svg viewBox="0 0 222 86" role="img" aria-label="Point F1 against the number of actions">
      <path class="grid" d="M24 6H216M24 38H216M24 70H216"/>
      <text x="19" y="10" text-anchor="end">1</text><text x="19" y="73" text-anchor="end">0</text>
      <text x="24" y="83">0</text><text x="216" y="83" text-anchor="end">${last} keys and drags</text>
      ${drawn.map((name) => `<polyline class="${name}" points="${lines[name].map(place).join(" ")}"/>`).join("")}
      <circle cx="${x}" cy="${y}" r="3"/>
    </svg><p>${drawn.reverse().map((name) => `<i class="${name}"></i>${LINES[name]}`).join("")}</p>` });
}

function changed({ change, undone }, busy) {
  if (busy) return "Learning…";
  if (!change) return "Each answer retrains the model.";
  const parts = [change.flagged && `added ${count(change.flagged, "incident")}`, change.cleared && `cleared ${number(change.cleared)}`];
  return `Elsewhere, ${undone ? "taking that back" : "the last answer"} ${parts.filter(Boolean).join(" and ") || "changed nothing"}.`;
}

export class Progress {
  constructor({ runExpert, removeSimulated, open }) {
    this.open = open;
    this.questions = make("input", { type: "number", min: 1, max: 999, value: 10, ariaLabel: "Questions for the simulated expert" });
    this.run = button("Run", "", () => runExpert(this.left ? 0 : Math.max(Math.round(this.questions.value), 1)), "button.ssal-chip");
    this.remove = button("Remove", "", removeSimulated, "button.ssal-link");
    const title = "It answers from the hidden labels, while you watch.";
    this.expert = make("section", { hidden: true },
      make(".ssal-expert", { title }, make("h3", {}, "Simulated expert"), this.questions, this.run), this.remove);
    this.reason = make("p.ssal-reason");
    this.figures = make(".ssal-figures");
    this.project = make("p.ssal-project");
    this.element = make("aside.ssal-progress", {}, this.reason, this.figures, this.expert, this.project);
  }

  name(title, who) {
    this.project.textContent = this.project.title = who === "me" ? title : `${title} · ${who}`;
  }

  why(reason = "") {
    this.reason.textContent = reason;
  }

  draw(progress, expertLeft, busy) {
    const looks = JSON.stringify([progress, busy]);
    if (looks !== this.drawn) this.figures.replaceChildren(...this.sections(progress, busy));
    Object.assign(this, { drawn: looks, last: progress });
    this.element.dataset.answers = progress.answers;
    this.drawExpert(expertLeft);
  }

  sections(progress, busy) {
    if (progress.audit) {
      const [done, skipped, total] = progress.audit;
      return [make("section", {}, big(`${done} of ${total}`, skipped ? `audited, and ${skipped} skipped` : "audited"), meter((done + skipped) / total),
        make("p", {}, "You can stop at any time. The estimates are on the Evaluation page."))];
    }
    const { answers, skipped, simulated, change, curves } = progress;
    const notes = [simulated && `${simulated} simulated`, skipped && `${skipped} skipped`].filter(Boolean).join(", ");
    const examples = ((!busy && change?.examples) || []).map((each) =>
      Object.assign(glimpse("button", each, each.new ? "+ " : "− "), { onclick: ({ currentTarget }) => (currentTarget.blur(), this.open(each.span)) }));
    return [
      make("section", {}, ...estimate(progress, true)),
      make("section", {}, make("h3", {}, `${count(answers, "answer")}${notes && ` (${notes})`}`),
        make("p.ssal-change", {}, changed(progress, busy)), make(".ssal-changes", {}, ...examples)),
      curves ? make("section", { title: "The labels that you would export now, against the hidden labels of all series. 1 is perfect." },
        make("h3", {}, `Point F1 of the labels: ${curves.own.at(-1)[1].toFixed(2)}`), curve(curves)) : "",
    ];
  }

  drawExpert(left) {
    const { expert, simulated } = this.last;
    this.left = left;
    this.expert.hidden = !expert;
    this.run.textContent = left ? `Stop (${left})` : "Run";
    this.remove.hidden = !simulated || left > 0;
    this.remove.textContent = `Remove ${count(simulated ?? 0, "simulated answer")}`;
  }
}
