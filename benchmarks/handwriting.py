"""How well the bundled network reads handwriting: `python -m benchmarks.handwriting [CASES]`."""

import csv
import io
import json
import timeit
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import click
import numpy as np
from PIL import Image

from bpnn.arrays import Array
from bpnn.bundled import bundled_model
from bpnn.data.digits import find_digits
from bpnn.data.digits.framing import resized, trimmed
from bpnn.data.digits.make_pair_spotter import pushed_together
from bpnn.data.idx import load_mnist
from bpnn.data.pictures import draw_strokes, open_picture
from bpnn.fitting.scores import score
from bpnn.inference import ask
from tests.support.desks import DESKS, POSES, on_desk, with_dark_edges
from tests.support.photos import SCENES, photo, read
from tests.support.sketches import MANNERS, share_read

# These were set aside before any tuning, as was every fourth writer of the strokes.
HELD_OUT_SOURCES = {
    "AndreasWendel",
    "JC-ProgJava",
    "jonperk318",
    "joseph-ishola",
    "makeyourownneuralnetwork",
    "opensourcesblog",
}
CANVAS = 280


def read_file(content: bytes) -> str:
    return read(open_picture(content))


def on_canvas(strokes: list[list[list[float]]], rng: np.random.Generator) -> Image.Image:
    """At a random size, place and pen width."""
    paths = [np.array(stroke, float) for stroke in strokes if stroke]
    size, pen = rng.uniform(70, 250), rng.uniform(3, 24)
    corner, extent = np.vstack(paths).min(axis=0), np.ptp(np.vstack(paths), axis=0)
    scale = size / extent.max()
    place = pen / 2 + rng.random(2) * (CANVAS - pen - scale * extent)
    return draw_strokes([((path - corner) * scale + place).tolist() for path in paths], pen, CANVAS)


def share(right: Array) -> str:
    return f"{right.mean():.2%} ({right.sum():,} of {len(right):,})"


def parts(held_out: Array) -> dict[str, Array]:
    return {"tuned": ~held_out, "held out": held_out, "all": np.ones_like(held_out)}


def report_strokes(folder: Path, rng: np.random.Generator) -> None:
    cases = [json.loads(line) for file in sorted(folder.glob("*.jsonl")) for line in file.read_text().splitlines()]
    labels = np.array([case["label"] for case in cases])
    right = np.array([read(on_canvas(case["strokes"], rng)) == str(case["label"]) for case in cases])
    writers = [case["writer"] for case in cases]
    for name, part in parts(np.isin(writers, sorted(set(writers))[3::4])).items():
        by_digit = "  ".join(f"{digit}: {right[part & (labels == digit)].mean():.1%}" for digit in range(10))
        print(f"Strokes, {name}: {share(right[part])}\n  {by_digit}")


def report_images(folder: Path) -> None:
    cases = list(csv.DictReader((folder / "labels.csv").read_text().splitlines()))
    answers = [read_file((folder / case["file"]).read_bytes()) for case in cases]
    right = np.array([answer == case["label"] for case, answer in zip(cases, answers, strict=True)])
    held_out = np.array([bool(HELD_OUT_SOURCES.intersection(case["source"].split("/"))) for case in cases])
    for name, part in parts(held_out).items():
        if part.any():
            print(f"Images, {name}: {share(right[part])}")
    for row in np.flatnonzero(~right):
        print(f"  {cases[row]['file']}: a {cases[row]['label']} read as {answers[row] or 'nothing'}")


def report_outcomes(name: str, cases: Iterable[tuple[Image.Image, str]]) -> None:
    """Each case is a picture and the digits in it."""
    outcomes: Counter[str] = Counter()
    for picture, truth in cases:
        digits = find_digits(picture)
        answers = [ask(bundled_model(), digit.pixels) for digit in digits]
        text = "".join(answer.label for answer in answers)
        is_unsure = any(digit.doubt or answer.unsure for digit, answer in zip(digits, answers, strict=True))
        outcomes[("right" if text == truth else "wrong" if text else "refused") + " but unsure" * is_unsure] += 1
    print(f"{name}, of {outcomes.total()}: {', '.join(f'{count} {how}' for how, count in sorted(outcomes.items()))}")


def report_desks(folder: Path, rng: np.random.Generator) -> None:
    cases = [
        case for case in csv.DictReader((folder / "labels.csv").read_text().splitlines()) if case["kind"] == "photo"
    ]
    photos = [(open_picture((folder / case["file"]).read_bytes()), case["label"]) for case in cases]
    report_outcomes("Photos alone", photos)
    report_outcomes("Photos with dark edges", ((with_dark_edges(sheet, rng), label) for sheet, label in photos))
    for desk in DESKS:
        laid = ((on_desk(sheet, desk, rng.choice(POSES), rng), label) for sheet, label in photos)
        report_outcomes(f"Photos on a {desk} desk", laid)


def report_touching(rng: np.random.Generator) -> None:
    """MNIST's test digits, which the pair spotter has not seen."""
    examples = load_mnist().test[rng.choice(10_000, 1000, replace=False)]
    inks = [trimmed(resized(x.reshape(28, 28) / 255, 196) > 0.5) for x in examples.x]
    singles = list(zip(inks, map(str, examples.labels), strict=True))
    pairs = [
        (pushed_together(left, right, int(rng.integers(-10, 10)), int(rng.integers(15))), first + second)
        for (left, first), (right, second) in zip(singles[::2], singles[1::2], strict=True)
    ]
    for name, cases in {"Single digits": singles, "Pairs that touch": pairs}.items():
        report_outcomes(name, ((Image.fromarray(~np.pad(ink, 50)), label) for ink, label in cases))


def report_made_up_photos(rng: np.random.Generator) -> None:
    kinds = {
        "one digit": list("0123456789") * 3,
        "several": [str(n) for n in rng.integers(10, 1000, 8)],
        "none": [""] * 8,
    }
    for kind, texts in kinds.items():
        photos = ((open_picture(photo(text, scene, rng)), text) for scene in SCENES for text in texts)
        report_outcomes(f"Made-up photos, {kind}", photos)


def report_sketches(rng: np.random.Generator) -> None:
    for size in (3, 5, 8):
        shares = "  ".join(f"{manner}: {share_read(size, manner, 30, rng):.1%}" for manner in MANNERS)
        print(f"The demo's shapes on {size}×{size}: {shares}")


def report_time(name: str, work: Callable[[], object], repeats: int) -> None:
    print(f"{name}: {1000 * np.median(timeit.repeat(work, number=1, repeat=repeats)):.0f} ms at the median")


def report_timings(rng: np.random.Generator) -> None:
    seven = [[(70.0, 60.0), (200.0, 55.0), (130.0, 230.0)], [(110.0, 150.0), (210.0, 145.0)]]
    report_time("Canvas, from strokes to answer", lambda: read(draw_strokes(seven, 14)), 200)
    for size, kind in (((4000, 3000), "JPEG"), ((4000, 3000), "PNG"), ((8160, 6144), "JPEG")):
        file = io.BytesIO()
        Image.open(io.BytesIO(photo("5", "squared", rng))).resize(size).save(file, kind, quality=92, compress_level=1)
        name = f"{size[0] * size[1] / 1e6:.0f}-megapixel {kind}, from bytes to answer"
        report_time(name, partial(read_file, file.getvalue()), 5)


@click.command()
@click.argument("cases", type=click.Path(exists=True, file_okay=False, path_type=Path), default="../shared/cases")
@click.option("--seed", default=1, help="Picks the sizes, places and pens, and the made-up photos.")
def main(cases: Path, seed: int) -> None:
    """Measure the bundled network and the picture path on the folder CASES."""
    model, rng = bundled_model(), np.random.default_rng(seed)
    print(f"MNIST test: {score(model.network, load_mnist().test, model.recipe.loss).accuracy:.2%}")
    report_strokes(cases / "strokes", rng)
    report_images(cases / "images")
    for file in sorted((cases / "not_one_digit").iterdir()):
        answer = read_file(file.read_bytes())
        print(f"Not one digit, {file.name}: {len(answer)} digits, {answer}")
    report_made_up_photos(rng)
    report_desks(cases / "images", rng)
    report_touching(rng)
    report_sketches(rng)
    report_timings(rng)


if __name__ == "__main__":
    main()
