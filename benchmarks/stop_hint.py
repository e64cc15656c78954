"""When the stop hint fires with the simulated expert, and how good the labels are then."""

import numpy as np

from benchmarks import protocol
from ssal_core.learning.settings import Settings


def main() -> None:
    parser = protocol.arguments(__doc__)
    parser.set_defaults(seeds=3)
    args = parser.parse_args()
    runs = protocol.simulations(protocol.load(args), Settings(), args.seeds, holdout=0)
    ends = [list(run.rounds())[-1] for run in runs]
    figures = [(end.answers, end.label_point_f1, end.label_event_f1) for end in ends]
    answers, point, event = np.mean(figures, axis=0)
    protocol.print_header(["Data", "Answers", "Point F1", "Event F1"])
    protocol.print_row([args.data.name, f"{answers:.0f}", f"{point:.3f}", f"{event:.3f}"])


if __name__ == "__main__":
    main()
