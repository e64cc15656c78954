"""The network of `ssal_core.features.candidates.network`, in PyTorch, and how it is fitted."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from ssal_core.features.candidates.network import CELL, CONTEXT, LEVELS, SHRINK
from training.examples import Example

CHANNELS = (24, 32, 48, 64, 64)
WIDTH = 5
CROP = 16 * CELL
BATCH = 8 * CROP  # readings
# Faster where the processor has it, and many times slower where it has not.
HALF_PRECISION = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
Batch = tuple[Tensor, Tensor, Tensor]  # inputs, labels, weights


class Layers(nn.Module):
    """Named layers, each stored as the matrix that the product runs it with."""

    def __init__(self, shapes: dict[str, tuple[int, int, int]]) -> None:
        """A shape is the width, the inputs and the outputs."""
        super().__init__()
        self.arrays = nn.ParameterDict()
        for name, (width, inputs, outputs) in shapes.items():
            matrix = torch.randn(width * inputs, outputs) * 0.8 / (width * inputs) ** 0.5
            self.arrays[name], self.arrays[f"{name}_bias"] = matrix, torch.zeros(outputs)

    def exported(self) -> dict[str, np.ndarray]:
        return {name: each.detach().half().numpy() for name, each in self.arrays.items()}


class UNet(Layers):
    def __init__(self, inputs: int) -> None:
        finest, coarsest = CHANNELS[0], CHANNELS[-1]
        shapes = {"enter0": (1, inputs, finest), "context": (1, 3 * coarsest, coarsest)}
        for level, channels in enumerate(CHANNELS):
            shapes[f"down{level}"] = (WIDTH, channels, channels)
            if level:
                shapes[f"enter{level}"] = (3, 2 * CHANNELS[level - 1], channels)
            if level < LEVELS - 1:
                shapes[f"lift{level}"] = (1, CHANNELS[level + 1], channels)
                shapes[f"up{level}"] = (WIDTH, channels, channels)
        super().__init__(shapes | {"mix": (1, finest, finest), "score": (1, finest, 1)})
        nn.init.constant_(self.arrays["score_bias"], -4)

    def layer(self, name: str, signal: Tensor) -> Tensor:
        """Signals are batch × channels × 1 × readings, the layout that trains fastest."""
        matrix = self.arrays[name]
        kernel = matrix.view(1, -1, signal.shape[1], matrix.shape[1]).permute(3, 2, 0, 1)
        padding = (0, kernel.shape[3] // 2)
        return functional.conv2d(signal, kernel, self.arrays[f"{name}_bias"], padding=padding)

    def active(self, name: str, signal: Tensor) -> Tensor:
        return self.layer(name, signal).relu_()

    def forward(self, inputs: Tensor) -> Tensor:
        """From batch × readings × inputs to log-odds."""
        signal, skips = inputs[:, None].permute(0, 3, 1, 2), []
        for level in range(LEVELS):
            if level:
                pools = functional.max_pool2d, functional.avg_pool2d
                signal = torch.cat([pool(signal, (1, SHRINK)) for pool in pools], 1)
            signal = self.active(f"enter{level}", signal)
            signal = signal + self.active(f"down{level}", signal)
            skips.append(signal)
        window = (1, CONTEXT), 1, (0, CONTEXT // 2)
        highest = functional.max_pool2d(signal, *window)
        mean = functional.avg_pool2d(signal, *window, count_include_pad=False)
        signal = signal + self.active("context", torch.cat([signal, highest, mean], 1))
        for level in reversed(range(LEVELS - 1)):
            lifted = self.layer(f"lift{level}", signal)
            signal = skips[level] + functional.interpolate(lifted, scale_factor=(1, SHRINK))
            signal = signal + self.active(f"up{level}", signal)
        return self.layer("score", self.active("mix", signal))[:, 0, 0]


def batches(rng: Generator, examples: Sequence[Example]) -> Iterator[Batch]:
    """Examples of one padded length together, as the product pads them. Long ones are cropped."""
    points = np.array([len(each.labels) for each in examples])
    lengths = np.minimum(-(-points // CELL) * CELL, CROP)
    often = np.maximum(points / CROP, 1) ** 0.5
    while True:
        length = rng.choice(lengths, p=lengths * often / (lengths @ often))
        chances = often * (lengths == length)
        chosen = rng.choice(len(examples), BATCH // length, p=chances / chances.sum())
        inputs = torch.zeros(len(chosen), length, examples[0].inputs.shape[1])
        labels, weights = torch.zeros(2, len(chosen), length)
        for row, index in enumerate(chosen):
            spare, example = max(points[index] - length, 0), examples[index]
            first = np.clip(rng.integers(-length // 4, spare + length // 4), 0, spare)
            arrays = example.inputs, example.labels, example.weights
            for batch, array in zip((inputs, labels, weights), arrays, strict=True):
                batch[row, : points[index]] = torch.from_numpy(array[first : first + length])
        yield inputs, labels, weights


def point_loss(network: UNet, batch: Batch) -> Tensor:
    inputs, labels, weights = batch
    with torch.autocast("cpu", torch.bfloat16, enabled=HALF_PRECISION):
        log_odds = network(inputs)
    return functional.binary_cross_entropy_with_logits(log_odds.float(), labels, weights)


def fit(network: Layers, loss: Callable[[], Tensor], steps: int, rate: float) -> None:
    """`loss` is that of a new batch at each call."""
    matrices = [each for each in network.parameters() if each.ndim == 2 and each.shape[1] > 2]
    others = [each for each in network.parameters() if each.ndim == 1 or each.shape[1] <= 2]
    optimisers = [
        torch.optim.Muon(matrices, rate, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, rate, weight_decay=0),
    ]
    recent = []
    for step in range(steps):
        network.zero_grad()
        (error := loss()).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 0.25)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(
                (step + 1) / 100, 1.3 - 1.3 * step / steps, 1
            )
            optimiser.step()
        recent.append(error.item())
        if (step + 1) % 500 == 0:
            print(f"Step {step + 1} of {steps}: {np.mean(recent[-500:]):.4f}", flush=True)
