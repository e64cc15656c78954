"""The server's end of the chart's outbox: a message is acknowledged only once it is committed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ssal_core.data.answers import Answer, Purpose, Verdict
from ssal_core.errors import SsalError
from ssal_core.learning.expert import expert_answer
from ssal_core.learning.loop import Span
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot
from ssal_core.project.team import span_of

MOST_TYPES = 9  # one for each number key
# A screen's undo reaches only the answers that were given on that screen.
UNDOABLE: dict[Purpose, tuple[Purpose, ...]] = {
    "question": ("question",),
    "audit": ("audit",),
    "review": ("review", "similar"),
}


@dataclass
class Receipt:
    saved: dict[str, Any] = field(default_factory=dict)  # by token: what the message brought about
    error: str | None = None  # why the rest of the outbox is still unsaved


def deliver(
    messages: list[Mapping[str, Any]],
    project: Project,
    snapshot: Snapshot,
    who: str,
    purpose: Purpose,
) -> Receipt:
    """Carry out the messages in order, stopping at the first that cannot be saved."""
    receipt = Receipt()
    for message in messages:
        token = str(message["token"])
        outcome: dict[str, Any] = {}
        try:
            if message["kind"] == "answer":
                project.log.add([_answer(message, snapshot, who, purpose)], token)
            elif message["kind"] == "simulate":
                name, start, stop = checked_span(message["span"], snapshot)
                answer = expert_answer(snapshot.series(name), start, stop)
                project.log.add([answer], token)
                outcome = {"verdict": answer.verdict, "type": answer.type}
            elif message["kind"] == "undo":
                undone = project.log.undo(who, UNDOABLE[purpose], token)
                outcome = {"undone": [span_of(answer) for answer in undone]}
            elif message["kind"] == "remove_simulated":
                project.log.remove_simulated(who, token)
            elif message["kind"] == "type":
                names = [*type_names(project, snapshot), " ".join(message["name"].split())[:40]]
                project.database.put("types", list(dict.fromkeys(filter(None, names))))
        except SsalError as error:
            receipt.error = str(error)
            break
        receipt.saved[token] = outcome
    return receipt


def type_names(project: Project, snapshot: Snapshot) -> list[str]:
    """The types on the number keys: the project's own list, or else those that the data names."""
    names = project.database.get("types")
    if names is None:
        hidden = (kind for s in snapshot.dataset if s.truth for kind in s.truth.types)
        given = (answer.type for answer in snapshot.answers if answer.purpose == "import")
        names = sorted({*hidden, *given} - {"", "anomaly"})
    return names[:MOST_TYPES]


def checked_span(span: list, snapshot: Snapshot) -> Span:
    name, start, stop = span
    if name not in snapshot.positions or not 0 <= start < stop <= len(snapshot.series(name)):
        raise SsalError("That range is not in this project. Reload the page.")
    return name, int(start), int(stop)


def _answer(message: Mapping[str, Any], snapshot: Snapshot, who: str, purpose: Purpose) -> Answer:
    name, start, stop = checked_span(message["span"], snapshot)
    if message["verdict"] != "anomalous":
        verdict: Verdict = "normal" if message["verdict"] == "normal" else "skip"
        return Answer(name, start, stop, verdict, who=who, purpose=purpose)
    ranges = tuple(checked_span([name, *each], snapshot)[1:] for each in message["ranges"])
    variables = tuple(v for v in snapshot.series(name).variables if v in message["variables"])
    kind = str(message["type"])
    return Answer(name, start, stop, "anomalous", ranges, kind, variables, who, purpose=purpose)
