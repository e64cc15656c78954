"""Labels that came with the files, taken as answers already given."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ssal_core.data.answers import Answer
from ssal_core.data.series import UNTYPED, Labels, Series, runs


def as_answers(series: Series, labels: Labels, who: str) -> list[Answer]:
    """The whole series is normal, but for each labelled event."""
    whole = Answer(series.name, 0, len(series), "normal", who=who, purpose="import")
    answers = [whole]
    for code, kind in enumerate(labels.types, 1):
        for start, stop in runs(labels.codes == code).tolist():
            answers.append(
                replace(
                    whole,
                    start=start,
                    stop=stop,
                    verdict="anomalous",
                    ranges=((start, stop),),
                    type="" if kind == UNTYPED else kind,
                    variables=labels.variables_in(start, stop, series.variables),
                )
            )
    return answers


def not_yet_imported(answers: Sequence[Answer], earlier: Sequence[Answer]) -> list[Answer]:
    """Leave out each series whose labels are the same as at its last import."""
    new, old = defaultdict(list), defaultdict(list)
    for answer in answers:
        new[answer.series].append(answer)
    for answer in earlier:
        if answer.purpose == "import":
            old[answer.series].append(replace(answer, batch="", when=""))
    return [a for name, own in new.items() if old[name][-len(own) :] != own for a in own]
