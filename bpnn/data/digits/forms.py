"""Digits that we write ourselves, in the forms that MNIST's American writers seldom use.

A form is a pen path through points "x,y" in a box of about 100×100, with y downwards. The pen curves smoothly through
the points, makes a sharp corner at a point marked "!", and lifts at ";". A stroke that starts with "?" is written only
half of the time.
"""

import numpy as np
from scipy.interpolate import CubicSpline

from bpnn.arrays import Array
from bpnn.data.digits.framing import SIDE, centre_by_mass, scale_to_box, trimmed
from bpnn.data.pictures import draw_strokes
from bpnn.fitting.dataset import Split

FORMS: dict[int, dict[str, str]] = {
    0: {
        "oval": "50,0 24,18 17,55 28,90 50,100 74,84 83,45 73,12 50,0",
        "open at the top": "40,2 22,25 18,62 32,94 54,99 77,78 83,42 76,18 64,6",
        "overshot": "58,2 30,14 17,52 27,90 50,100 75,82 83,42 68,10 42,8 18,22",
        "curled inside": "45,0 22,25 18,65 36,97 62,95 82,62 78,22 56,6 38,16 33,36",
        "begun inside": "48,30 42,14 28,22 17,55 28,92 52,100 77,78 82,38 64,6 36,4",
        "begun above": "52,-12 30,16 18,55 28,91 52,100 77,80 82,45 66,18 36,14",
        "with a tail": "60,4 32,10 17,50 26,90 50,100 74,80 79,40 62,10 42,8 55,18 92,6",
        "round": "48,0 14,18 4,55 22,92 54,100 86,80 94,42 76,8 40,2",
        "slashed": "50,0 24,18 17,55 28,90 50,100 74,84 83,45 73,12 50,0; 76,10 24,90",
        "crossed at the top": "62,-4 34,20 18,56 30,92 54,100 78,80 78,42 58,16 34,2",
        "wide": "40,4 4,24 -8,60 20,94 66,98 104,72 102,28 66,2 26,12 14,34",
    },
    1: {
        "bar": "52,0 50,50 49,100",
        "short flag": "34,18 45,10 54,0! 53,50 52,100",
        "flag": "20,38 40,22 58,0! 57,50 56,100",
        "long flag": "8,62 36,36 60,0! 61,50 63,100",
        "flag and foot": "24,30 40,17 54,0! 53,50 52,98; 24,99 52,98 80,98",
        "long flag and wide foot": "14,46 38,26 58,0! 55,50 52,96; 10,100 50,96 92,97",
        "short flag and foot": "36,14 45,8 53,0! 52,50 51,99; 30,99 52,99 72,99",
        "joined foot": "24,32 42,18 56,0! 54,50 52,94! 38,97 24,100! 54,97 86,97",
        "foot below": "26,30 42,16 55,0! 53,45 52,88; 22,100 52,98 82,97",
        "foot to the right": "22,34 42,18 58,0! 52,50 46,97; 30,100 60,96 92,94",
        "swept flag": "12,42 30,40 48,22 60,0! 55,50 52,100; ?26,100 52,99 80,98",
        "narrow flag": "34,46 46,24 56,0! 55,50 55,98; ?26,100 54,98 82,97",
        "hooked": "26,32 42,18 56,0! 53,50 53,88 58,100 68,94",
        "flag to the ground": "4,84 32,46 56,0! 60,50 66,100",
    },
    2: {
        "plain": "22,22 34,4 56,1 73,16 68,44 44,74 18,99! 50,98 84,98",
        "looped": "24,20 40,2 64,4 73,28 60,66 36,95 18,96 16,80 34,74 58,88 86,99",
        "large loop": "28,14 48,0 70,10 72,45 52,86 26,100 10,84 24,64 52,68 74,86 92,92",
        "wavy foot": "22,26 32,6 54,0 70,18 60,52 38,80 16,100! 36,88 60,99 86,88",
        "curled head": "40,34 24,28 28,8 52,0 72,16 66,46 42,78 20,98! 52,94 86,98",
        "like a z": "20,6 48,3 76,2! 50,48 20,97! 52,96 86,96",
        "swan": "30,14 46,0 62,8 58,38 34,72 22,92 36,100 62,96 90,88",
        "small head": "30,12 44,0 57,10 50,44 30,84 14,98 12,86 32,84 62,96 94,94",
        "with a run-up": "10,44 32,22 54,2 68,6 66,36 46,76 26,98 18,88 36,82 62,96 84,96",
    },
    3: {
        "round": "22,14 44,0 70,8 69,32 42,47! 70,54 80,76 62,97 36,99 18,86",
        "flat top": "22,3 50,2 76,2! 58,22 40,42! 68,46 80,70 64,95 38,100 18,88",
        "looped waist": "24,12 48,0 70,12 60,38 40,50 36,42 58,44 78,64 68,90 42,100 22,94",
        "shallow": "30,6 54,0 68,14 60,32 46,44! 66,54 72,74 54,94 26,100",
        "large belly": "30,10 48,0 64,8 58,24 40,36! 70,40 86,66 70,92 38,100 10,90",
        "curled": "30,24 24,12 46,0 72,12 64,36 44,46! 72,54 78,80 54,99 26,96 20,80 32,72",
        "deep": "18,6 50,0 74,12 58,36 24,50! 60,50 82,68 64,92 16,100",
        "short tail": "20,14 46,0 72,12 62,34 40,48! 62,56 70,78 58,94 42,100",
        "wide head": "8,16 42,0 78,10 70,32 46,52! 64,62 66,84 46,100 24,98",
    },
    4: {
        "closed": "62,0 36,34 10,68! 50,67 88,66; 63,0 63,50 63,100",
        "closed in one stroke": "62,100 62,50 62,0! 36,32 12,64! 50,64 88,62",
        "open": "26,0 22,28 16,56! 50,55 84,54; 68,2 67,50 66,100",
        "open and slanted": "50,0 30,34 12,66! 50,66 88,64; 66,30 63,66 60,100",
        "short stem": "54,0 32,38 14,72! 50,74 88,72; 62,52 61,76 60,100",
        "like a cup": "24,2 18,30 26,50 50,50 68,30 73,2! 70,50 70,100",
        "like a chair": "26,0 23,25 20,50! 46,51 72,50; 74,0 73,50 72,100",
        "like lightning": "52,0 34,28 16,56! 44,57 72,54! 62,78 52,100",
        "round lightning": "50,0 28,30 18,54 34,63 58,56 72,40! 64,70 58,100",
        "round elbow": "46,0 26,30 16,58 34,68 62,65 88,58; 68,26 62,64 56,100",
        "looped stem": "40,0 22,32 16,56 40,62 68,50 76,32 66,32 61,62 58,100",
        "joined": "44,0 28,32 12,62! 48,64 84,60! 74,46 66,30! 63,66 60,100",
        "long bar": "40,0 24,28 8,54! 52,54 100,48; 58,16 54,58 50,100",
        "narrow": "40,0 32,36 30,66 46,70 62,56! 60,78 62,100",
        "crooked stem": "44,0 26,30 26,58 50,66 80,58; 72,36 56,64 46,100",
    },
    5: {
        "plain": "78,2 54,2 30,2! 27,24 24,45! 50,38 74,50 78,76 58,98 34,99 18,86",
        "two strokes": "32,4 28,24 25,44! 52,38 74,54 72,82 48,100 20,92; 34,4 60,2 88,0",
        "loose top": "28,10 26,28 25,46! 50,42 70,58 66,86 44,100 18,90; 42,4 66,1 92,0",
        "like an s": "78,6 54,0 30,12 28,34 52,48 72,66 66,90 42,100 18,90",
        "small belly": "36,6 30,32 27,58! 50,56 66,70 60,92 40,100 20,92; 34,12 62,6 92,0",
        "large belly": "72,0 50,2 30,4! 27,18 24,32! 56,28 82,48 80,80 52,100 24,96 12,80",
        "shallow": "34,4 30,22 32,38 54,50 64,72 50,94 22,100; 32,6 60,4 86,0",
        "low top": "34,0 30,24 28,46! 54,44 70,62 62,90 38,100 16,88; 32,18 60,12 90,6",
        "curled": "34,2 30,22 28,42! 54,38 74,58 66,88 40,100 22,88 28,74; 30,4 58,2 84,2",
        "square": "80,2 50,2 24,2! 23,24 23,46! 50,45 74,50 78,74 72,96 46,99 20,98",
        "closed belly": "88,0 60,4 34,10! 34,30 46,50 60,74 52,98 32,96 22,76",
    },
    6: {
        "plain": "70,2 44,12 24,46 22,80 44,100 70,92 78,68 58,50 36,56 23,72",
        "straight back": "58,0 38,28 23,62 26,90 50,100 74,86 72,62 48,56 24,68",
        "hooked": "76,16 62,0 38,10 22,46 26,86 50,100 75,86 74,58 50,46 24,60",
        "crossed": "62,0 36,24 22,62 32,94 58,98 76,78 66,58 46,64 38,84 42,104",
        "small loop": "64,0 42,24 28,60 30,90 48,100 66,88 62,72 44,74 28,90",
        "open loop": "58,0 32,26 20,64 32,94 60,98 80,76 70,56 52,58 44,72",
        "with a tail": "66,0 42,20 28,58 34,92 58,99 76,80 64,58 38,64 8,84",
        "wide": "52,0 24,26 12,64 28,94 62,99 90,80 80,58 52,62 36,94",
        "tiny loop": "72,0 52,30 38,66 40,94 54,100 60,84 46,72 20,78",
    },
    7: {
        "plain": "16,3 50,2 82,2! 60,50 42,100",
        "crossed": "18,4 48,3 76,2! 60,50 44,100; 28,54 56,52 84,50",
        "crossed and upright": "20,6 44,4 66,0! 62,50 58,100; 30,56 60,53 90,50",
        "long cross": "22,4 46,4 68,2! 56,50 42,100; 8,56 52,52 98,46",
        "with a serif": "16,24 17,14 18,3! 50,3 80,2! 62,50 48,100; ?36,56 60,54 84,52",
        "wavy top": "12,16 26,2 48,8 74,0! 60,48 46,100; ?26,56 56,52 86,50",
        "round shoulder": "18,12 42,2 64,4 66,28 56,64 46,100; 26,58 56,54 88,52",
        "joined cross": "18,6 46,4 72,2! 60,50 46,100! 36,78 26,58! 56,54 88,50",
        "low cross": "16,4 44,5 72,0! 62,50 52,100; 28,70 58,66 88,62",
        "high cross": "24,4 48,3 70,0! 56,50 42,100; 24,42 58,40 90,36",
        "cross to the right": "14,6 40,4 64,0! 54,50 40,100; 46,54 70,52 94,48",
        "hooked and crossed": "24,20 36,4 58,2 64,24 56,62 50,100; 20,66 52,60 84,58",
    },
    8: {
        "plain": "70,12 50,0 28,12 32,34 54,52 74,74 62,97 36,98 25,76 46,52 68,30 70,12",
        "two rings": "50,0 29,10 28,34 50,45 71,34 71,10 50,0; 50,45 25,58 24,87 50,100 76,87 75,58 50,45",
        "open at the top": "46,0 26,12 30,34 52,54 68,78 54,99 30,96 28,74 52,44 80,8",
        "with a tail": "66,10 46,0 26,14 34,36 56,58 64,84 44,100 24,88 34,62 62,34 94,8",
        "small head": "62,6 46,0 36,12 46,30 72,52 80,80 54,100 24,90 24,60 48,34 64,16 58,4",
        "large head": "78,14 50,0 20,14 26,40 52,62 62,84 48,100 32,88 46,62 72,38 78,14",
        "from the waist": "48,48 70,26 62,3 38,2 28,22 48,48 70,72 62,96 36,99 26,78 48,48",
        "narrow foot": "72,8 48,0 26,16 38,40 52,66 48,94 34,100 30,84 46,56 68,30 74,12",
        "crossed at the top": "74,2 46,4 26,20 40,42 66,60 70,86 46,100 26,86 38,60 62,36 64,18 44,4",
        "wide waist": "66,8 44,0 24,16 34,40 64,54 76,78 56,99 28,96 18,76 36,56 64,42 76,24 66,8",
        "clockwise": "30,22 42,4 64,4 68,24 46,54 26,80 38,100 62,96 68,74 48,52 22,40",
        "clockwise and open": "24,14 48,0 70,10 60,36 34,64 26,90 50,100 74,86 64,60 30,46",
        "clockwise with a narrow foot": "22,40 34,12 58,0 72,18 58,56 40,88 46,100 58,84 50,60 18,40",
        "open at the right": "72,6 48,0 28,16 40,42 64,66 62,94 38,100 26,80 44,58 78,44",
    },
    9: {
        "straight": "72,12 52,0 28,10 22,34 42,48 64,38 74,12! 70,56 66,100",
        "curled": "72,12 52,0 28,10 23,34 44,48 66,38 75,14! 77,52 70,84 48,100 22,88",
        "like a g": "68,8 48,0 28,12 28,34 48,40 64,28 70,8! 73,48 70,82 52,100 28,97 12,84",
        "small head": "70,6 54,0 36,10 36,27 54,30 70,12! 74,46 70,80 48,99 16,94",
        "flat tail": "70,8 48,0 28,14 30,36 52,40 72,18! 74,52 68,84 44,97 8,98",
        "round": "72,40 48,52 24,40 24,14 50,0 74,14 79,48 68,84 46,100 24,92",
        "slanted": "74,12 56,0 32,10 26,32 44,44 66,34 77,14! 60,56 36,100",
        "open": "58,0 34,6 22,28 36,46 60,40 74,18! 74,56 66,88 46,100 24,90",
        "deep curl": "68,10 48,0 26,14 28,38 50,42 70,20! 76,56 68,88 44,100 22,90 20,72",
        "overhanging": "80,10 56,0 28,10 20,32 38,42 62,28! 70,56 66,86 44,100 18,92",
        "like an s": "70,14 56,0 30,8 22,28 40,38 62,28 68,12! 66,34 76,62 68,90 42,100 16,90",
        "short curl": "72,12 50,0 24,14 22,42 44,54 66,42 74,16! 74,56 70,88 58,100 42,94",
        "tail from under the head": "60,6 44,0 28,12 34,30 54,28 62,10! 50,24 62,46 74,72 56,96 14,98",
        "swung tail": "46,30 64,22 64,4 44,0 32,16 46,36 64,58 60,84 38,98 10,100",
        "small head and straight": "70,6 54,0 38,10 38,26 56,28 72,8! 62,54 48,100",
    },
}

CANVAS = 72
SHAKE = 2.6  # how far each point strays on its own, in the box's units
SWAY = 4.6  # how far neighbouring points stray together


def write(form: str, rng: np.random.Generator) -> list[Array]:
    """One hand's attempt at a form: strokes of (x, y) points that just fit a box of 1×1."""
    waves, phases = rng.normal(0, 0.03, (2, 3)), rng.uniform(0, 2 * np.pi, 3)
    sway = rng.normal(0, SWAY, (3, 2))
    slant, turn = rng.normal(-0.08, 0.17), rng.normal(0, 0.06)
    posture = np.array([[rng.lognormal(0, 0.22), turn], [slant, 1]])
    strokes = []
    for stroke in form.split(";"):
        if "?" in stroke and rng.random() < 0.5:
            continue
        words = stroke.replace("?", "").split()
        points = np.array([word.rstrip("!").split(",") for word in words], float)
        points += np.sin(points @ waves + phases) @ sway + rng.normal(0, SHAKE, points.shape)
        corners = [index + 1 for index, word in enumerate(words) if word.endswith("!")]
        starts, ends = [0, *(corner - 1 for corner in corners)], [*corners, len(points)]
        path = np.vstack([_curve(points[start:end]) for start, end in zip(starts, ends, strict=True)])
        late, early = rng.integers(0, 3, 2)  # the pen may land late and lift early
        strokes.append(path[late : len(path) - early] @ posture)
    everything = np.vstack(strokes)
    return [(stroke - everything.min(axis=0)) / np.ptp(everything, axis=0).max() for stroke in strokes]


def written_digits(count: int, rng: np.random.Generator) -> Split:
    """So many examples in MNIST's format, of each digit in turn, by pens from fine to blunt."""
    labels = np.arange(count) % 10
    pictures = np.empty((count, SIDE * SIDE), np.uint8)
    for row, digit in enumerate(labels):
        strokes = write(rng.choice(list(FORMS[int(digit)].values())), rng)
        pen = CANVAS * rng.triangular(0.03, 0.06, 0.22)
        picture = draw_strokes([(stroke * (CANVAS - pen) + pen / 2).tolist() for stroke in strokes], pen, CANVAS)
        pixels = centre_by_mass(scale_to_box(trimmed(np.asarray(picture) < 128)))
        pictures[row] = np.rint(255 * pixels).ravel()
    return Split(pictures, labels)


def _curve(points: Array) -> Array:
    """A smooth path through the points."""
    distances = np.linalg.norm(np.diff(points, axis=0), axis=1)
    times = np.cumsum([0, *np.sqrt(distances)])  # square roots keep the curve from overshooting at tight bends
    return CubicSpline(times, points, bc_type="natural")(np.linspace(0, times[-1], 5 * len(points)))
