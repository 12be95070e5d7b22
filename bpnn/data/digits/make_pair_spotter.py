"""Train the pair spotter: `python -m bpnn.data.digits.make_pair_spotter`."""

import numpy as np

from bpnn.arrays import Array
from bpnn.data.augment import distort
from bpnn.data.digits.forms import FORMS, write
from bpnn.data.digits.framing import centre_by_mass, resized, scale_to_box, trimmed
from bpnn.data.digits.pair_spotter import ACTIVATIONS, SPOTTER_FILE
from bpnn.data.idx import load_mnist
from bpnn.data.pictures import draw_strokes
from bpnn.fitting.dataset import Dataset, Split
from bpnn.fitting.recipe import Recipe
from bpnn.fitting.scores import score
from bpnn.training import train

EXAMPLES, HELD_BACK = 200_000, 4000
HEIGHT = 56  # of a digit, before it is scaled
RECIPE = Recipe(
    hidden=(256, 128),
    activation=ACTIVATIONS[0],
    output=ACTIVATIONS[-1],
    loss="cross-entropy",
    optimizer="momentum",
    schedule="decay",
    rate=0.05,
    batch=128,
    epochs=60,
    l2=0.00005,
    augment=True,
)


def _digit(pen: float | None, rng: np.random.Generator) -> Array:
    """Which pixels are inked: by one of our forms with a pen of that width, or without one by an MNIST writer."""
    size = round(HEIGHT * rng.uniform(0.8, 1.15))
    if pen is None:
        examples = load_mnist().train
        return trimmed(resized(trimmed(examples.x[rng.integers(len(examples))].reshape(28, 28)) / 255, size) > 0.45)
    stretch = np.array([rng.uniform(0.7, 1.3), 1])
    strokes = write(rng.choice(list(FORMS[int(rng.integers(10))].values())), rng)
    picture = draw_strokes([(stroke * stretch * size + pen).tolist() for stroke in strokes], pen, 2 * HEIGHT)
    return trimmed(np.asarray(picture) < 128)


def pushed_together(left: Array, right: Array, drop: int, overlap: int) -> Array:
    """The right one sits lower by `drop`, and slides left until they touch, and then by `overlap` more."""
    margin, width = max(len(left), len(right)) + abs(drop), left.shape[1] + right.shape[1]
    first, second = np.zeros((2, 2 * margin, width + max(0, -overlap)), bool)
    first[margin - len(left) // 2 :][: len(left), : left.shape[1]] = left
    second[margin - len(right) // 2 + drop :][: len(right), -right.shape[1] :] = right
    shifts = range(left.shape[1] + max(0, -overlap))
    touching = next((shift for shift in shifts if (first & np.roll(second, -shift, axis=1)).any()), 0)
    return trimmed(first | np.roll(second, -min(touching + overlap, shifts.stop), axis=1))


def _example(is_pair: bool, rng: np.random.Generator) -> Array:
    pen = HEIGHT * rng.triangular(0.03, 0.06, 0.18) if rng.random() < 0.5 else None
    inked = _digit(pen, rng)
    if is_pair:
        drop, overlap = round(rng.normal(0, 0.08 * HEIGHT)), round(HEIGHT * rng.triangular(-0.06, 0.02, 0.2))
        inked = pushed_together(inked, _digit(pen, rng), drop, overlap)
    return np.rint(255 * centre_by_mass(scale_to_box(inked))).astype(np.uint8).ravel()


def main() -> None:
    rng, labels = np.random.default_rng(RECIPE.seed), np.arange(EXAMPLES) % 2
    examples = Split(np.array([_example(bool(label), rng) for label in labels]), labels)
    data = Dataset("Pairs", ("one", "two"), examples[HELD_BACK:], examples[:HELD_BACK], (28, 28), distort)
    network = train(data, RECIPE).network
    print(f"{score(network, data.test, RECIPE.loss).accuracy:.2%} right on the examples that were held back")
    np.savez_compressed(SPOTTER_FILE, *(parameter.astype(np.float16) for parameter in network.parameters))


if __name__ == "__main__":
    main()
