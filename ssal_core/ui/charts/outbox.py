"""The server's end of the chart's outbox: a message is acknowledged only once it is committed."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from ssal_core.data.answers import Answer, Purpose, Verdict
from ssal_core.data.ranges import Span, as_list, as_ranges, joined
from ssal_core.errors import SsalError
from ssal_core.learning.expert import expert_answer
from ssal_core.learning.verdicts import ANOMALOUS
from ssal_core.project import anomaly_types, audits
from ssal_core.project.incidents import answered
from ssal_core.project.project import Project
from ssal_core.project.snapshot import Snapshot

LONGEST_NOTE = 500  # characters
# A screen's undo reaches only the answers that were given on that screen.
UNDOABLE: dict[Purpose, tuple[Purpose, ...]] = {
    "question": ("question",),
    "audit": ("audit",),
    "review": ("review", "similar", "sign-off"),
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
        seen = int(message.get("edition", 0))  # of the data that was on screen
        try:
            if message["kind"] == "answer":
                project.log.add(_answers(message, snapshot, who, purpose), token, seen)
            elif message["kind"] == "simulate":
                name, start, stop = checked_span(message["span"], snapshot)
                exact = snapshot.learner.learns_edges
                answer = expert_answer(snapshot.series(name), start, stop, exact=exact)
                project.log.add([answer], token, snapshot.history.edition)
                outcome = {"verdict": answer.verdict, "type": answer.type, "ranges": answer.ranges}
            elif message["kind"] == "undo":
                audit = audits.latest(project) if purpose == "audit" else None
                spare = audit.earlier if audit else ()  # the audits before keep their results
                undone = project.log.undo(who, UNDOABLE[purpose], token, spare)
                outcome = {"undone": [answer.span for answer in undone]}
            elif message["kind"] == "remove_simulated":
                project.log.remove_simulated(who, token)
            elif message["kind"] == "type":
                outcome = _add_type(project, snapshot, message["name"])
        except SsalError as error:
            receipt.error = str(error)
            break
        receipt.saved[token] = outcome
    return receipt


def _add_type(project: Project, snapshot: Snapshot, name: str) -> dict[str, str]:
    """A name that cannot be used is acknowledged too, or it would hold up the answers behind it."""
    try:
        anomaly_types.change(project, snapshot, add=[name])
    except SsalError as error:
        return {"refused": str(error)}
    return {}


def checked_span(span: list, snapshot: Snapshot) -> Span:
    name, start, stop = span
    if name not in snapshot.positions or not 0 <= start < stop <= len(snapshot.series(name)):
        raise SsalError("That range is not in this project. Reload the page.")
    return name, int(start), int(stop)


def _answers(
    message: Mapping[str, Any], snapshot: Snapshot, who: str, purpose: Purpose
) -> list[Answer]:
    """The answer on the span, and the same on the ranges of other series shown with it."""
    name, start, stop = checked_span(message["span"], snapshot)
    ranges = tuple(checked_span([name, *each], snapshot)[1:] for each in message["ranges"])
    verdict: Verdict = message["verdict"]
    if verdict not in get_args(Verdict) or (verdict == "anomalous" and not ranges):
        raise SsalError("That answer is incomplete. Reload the page.")
    answer = Answer(name, start, stop, verdict, who=who, purpose=purpose)
    note = " ".join(message["note"].split())[:LONGEST_NOTE]
    if verdict == "excluded":
        bad = ranges or [(start, stop)]
        return [replace(answer, start=first, stop=last, note=note) for first, last in bad]
    if message.get("signOff"):  # with the incidents that were checked before, and shown as such
        # After rows have moved, those are counted otherwise. They outrank a sign-off anyway.
        same_rows = message.get("edition", 0) == snapshot.history.edition
        checked = (
            i.span[1:] for i in answered(snapshot, ANOMALOUS) if same_rows and i.span[0] == name
        )
        ranges = tuple(as_list(joined(as_ranges([*ranges, *checked]))))
        return [
            replace(
                answer,
                verdict="anomalous" if ranges else "normal",
                ranges=ranges,
                purpose="sign-off",
            )
        ]
    if verdict == "anomalous":
        variables = tuple(v for v in snapshot.series(name).variables if v in message["variables"])
        answer = replace(
            answer, ranges=ranges, type=str(message["type"]), variables=variables, note=note
        )
    shared = (checked_span(span, snapshot) for span in message["also"] if verdict != "skip")
    return [answer] + [
        replace(
            answer, series=other, start=a, stop=b, ranges=answer.ranges and ((a, b),), variables=()
        )
        for other, a, b in shared
    ]
