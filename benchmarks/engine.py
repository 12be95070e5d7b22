"""The engine against its peers on one core, side by side. Needs `pip install ".[peers]"`."""

import os
import subprocess
import sys
import time
from statistics import median

os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}  # before NumPy loads

from benchmarks.peers import PEERS, bare_products
from bpnn.data.idx import load_mnist
from bpnn.fitting.recipe import Recipe
from bpnn.fitting.scores import score
from bpnn.training import advance, start

CASES = [
    (30, 1, "sgd"),
    (30, 10, "sgd"),
    (100, 32, "sgd"),
    (300, 128, "sgd"),
    (128, 64, "sgd"),
    (100, 32, "momentum"),
    (100, 32, "adam"),
]
ROUNDS = 5
COLD = {"hidden": 128, "batch": 64, "rate": 0.3}


def ours(data, hidden, batch, rate, optimizer, rows=0):
    recipe = Recipe(
        hidden=(hidden,), batch=batch, rate=rate, optimizer=optimizer, schedule="constant", epochs=99, train_size=rows
    )
    runs = [start(data, recipe)]

    def epoch():
        runs.append(advance(runs[-1], data, runs[-1].updates_per_epoch))

    return epoch, runs


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def epochs():
    data = load_mnist()
    print(
        "| Network, batch, optimiser | bpnn, µs an update | with its curves |", " | ".join(PEERS), "| Bare products |"
    )
    for hidden, batch, optimizer in CASES:
        rows, rate = min(60_000, 10_000 * batch), 0.001 if optimizer == "adam" else 0.01
        settings = data.train[:rows].inputs(), data.train.labels[:rows], hidden, batch, rate, optimizer
        epoch, runs = ours(data, *settings[2:], rows)
        others = {
            name: make(*settings)[0]
            for name, make in (PEERS | {"bare": bare_products}).items()
            if name != "JAX" or optimizer == "sgd"
        }
        ratios, own = {name: [] for name in ("whole", *others)}, []
        for _ in range(1 + ROUNDS):  # the first round warms up and compiles
            whole = seconds(epoch)
            own.append(runs[-1].train_seconds - runs[-2].train_seconds)
            ratios["whole"].append(whole / own[-1])
            for name, other in others.items():
                ratios[name].append(seconds(other) / own[-1])
        cells = [f"{median(ratios[name][1:]):.2f}×" if name in ratios else "" for name in ("whole", *PEERS, "bare")]
        print(
            f"| 784-{hidden}-10, {batch}, {optimizer} | {1e6 * median(own[1:]) / runs[0].updates_per_epoch:.0f} |",
            " | ".join(cells),
            "|",
            flush=True,
        )


def to_97_percent(name):
    data = load_mnist()
    if name == "bpnn":
        epoch, runs = ours(data, **COLD, optimizer="sgd")
    else:
        epoch, predict = PEERS[name](data.train.inputs(), data.train.labels, **COLD, optimizer="sgd")
    for count in range(1, 21):
        epoch()
        if name == "bpnn":
            accuracy = score(runs[-1].network, data.test, "cross-entropy").accuracy
        else:
            accuracy = (predict(data.test.inputs()) == data.test.labels).mean()
        if accuracy >= 0.97:
            return print(count)
    sys.exit(f"{name} did not reach 97%")


def cold_starts():
    times, counts = {name: [] for name in ("bpnn", *PEERS)}, {}
    for _ in range(ROUNDS):
        for name in times:
            began = time.perf_counter()
            counts[name] = int(subprocess.check_output([sys.executable, "-m", "benchmarks.engine", name]))
            times[name].append(time.perf_counter() - began)
    for name, taken in times.items():
        print(
            f"Cold to 97%, {name}: {median(taken):.2f} s, {counts[name]} epochs, "
            f"{median(taken) / median(times['bpnn']):.2f}×"
        )


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):  # JAX has no setting for its threads
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    if len(sys.argv) > 1:
        to_97_percent(sys.argv[1])
    else:
        epochs()
        cold_starts()
