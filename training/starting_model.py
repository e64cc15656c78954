"""Fit the event learner's starting model, and write its weights into the package.

The network learns from generated series, and then briefly from a mix of those and real ones. The
judge learns from such a mix too. It needs PyTorch: pip install -e ".[training]"
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch

from ssal_core.data.read import read_data
from ssal_core.data.series import Series
from ssal_core.features.candidates.network import WEIGHTS, use_weights
from ssal_core.parallel import forked
from training.examples import Example, example_of
from training.fingerprint import fingerprint
from training.judge import fitted_judge, verdicts_on
from training.recordings import Recording, generated, varied
from training.unet import UNet, batches, fit, point_loss

GENERATED, STEPS, RATE = 12_000, 4000, 0.003  # longer suits generated series, and harms real ones
VARIED, REAL_STEPS, REAL_RATE = 750, 700, 0.001  # examples from each source, and steps on all
REAL_SHARE = 0.4  # of those steps
JUDGED, REAL_JUDGED = 4000, 600  # generated recordings, and those from each source


def generated_examples() -> list[Example]:
    def make(seed: int) -> Example:
        return example_of(generated(np.random.default_rng([0, seed])))

    return list(forked(make, range(GENERATED)))


def real_examples(source: Sequence[Series]) -> list[Example]:
    def make(seed: int) -> Example:
        return example_of(varied(np.random.default_rng([1, seed]), source))

    return list(forked(make, range(VARIED)))


def first_network(examples: Sequence[Example]) -> UNet:
    torch.manual_seed(0)
    network, feed = UNet(examples[0].inputs.shape[1]), batches(np.random.default_rng(0), examples)
    fit(network, lambda: point_loss(network, next(feed)), STEPS, RATE)
    return network


def recordings_to_judge(sources: Iterable[Sequence[Series]]) -> Iterator[Recording]:
    yield from (generated(np.random.default_rng([2, seed])) for seed in range(JUDGED))
    for source in sources:
        yield from (varied(np.random.default_rng([3, seed]), source) for seed in range(REAL_JUDGED))


def finished(
    first: UNet, made: Sequence[Example], real: Sequence[Example], judged: Iterable[Recording]
) -> dict:
    """All that a weights file holds."""
    torch.manual_seed(0)
    network, rng = deepcopy(first), np.random.default_rng(1)
    made_feed, real_feed = batches(rng, made), batches(rng, real)

    def loss() -> torch.Tensor:
        return point_loss(network, next(real_feed if rng.random() < REAL_SHARE else made_feed))

    fit(network, loss, REAL_STEPS, REAL_RATE)
    use_weights(network.exported())
    judge = fitted_judge(verdicts_on(judged))
    return network.exported() | judge.exported() | fingerprint()


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--source",
        nargs="+",
        action="append",
        type=Path,
        required=True,
        metavar="FOLDER",
        help="labelled folders that come from one place; give it once for each place",
    )
    parser.add_argument(
        "--held-out",
        type=Path,
        metavar="FOLDER",
        help="for measuring, also write weights without each source, named after its first folder",
    )
    return parser.parse_args()


def main() -> None:
    args = arguments()
    torch.set_num_threads(1)  # forks do not survive a pool of threads
    sources = {
        folders[0].name: [series for folder in folders for series in read_data(folder).series]
        for folders in args.source
    }
    made = generated_examples()
    real = {name: real_examples(source) for name, source in sources.items()}
    first = first_network(made)

    def write(left_out: str | None) -> None:
        kept = [name for name in sources if name != left_out]
        examples = [example for name in kept for example in real[name]]
        judged = recordings_to_judge(sources[name] for name in kept)
        path = args.held_out / f"without-{left_out}.npz" if left_out else WEIGHTS
        np.savez_compressed(path, **finished(first, made, examples, judged))
        print(f"Wrote {path}", flush=True)

    if args.held_out:
        args.held_out.mkdir(parents=True, exist_ok=True)
    list(forked(write, [None, *real] if args.held_out else [None]))


if __name__ == "__main__":
    main()
