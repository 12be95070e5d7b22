"""“It was a 7”: the student's corrections, kept as a list from which the corrected network can be made again."""

import hashlib
from dataclasses import dataclass, field

from bpnn.arrays import Array
from bpnn.storage import Model
from bpnn.teaching.correction import CORRECTION_UPDATES, MAX_COST, ROWS, Corrected, Corrector
from bpnn.ui.framework.components import views
from bpnn.ui.framework.screen import row
from bpnn.ui.framework.tab import held
from bpnn.ui.runs.experiments import DataChoice
from bpnn.ui.runs.student import student
from bpnn.ui.test.state import Correction, TestScreen, as_greys, from_greys, work


@dataclass
class _Made:
    corrector: Corrector | None = None
    networks: dict[tuple[Correction, ...], Corrected] = field(default_factory=dict)  # by the corrections behind each


def _fingerprint(model: Model) -> str:
    return hashlib.sha256(model.network.weights[-1].tobytes()).hexdigest()[:16]


def _corrections(original: Model) -> tuple[Correction, ...]:
    own = work().state
    return own.corrections if own.corrections and own.corrected == _fingerprint(original) else ()


def so_far(original: Model) -> list[Corrected]:
    """The network before the corrections and after the last, or nothing if there are none."""
    corrections, made = _corrections(original), held(_Made)
    if not corrections:
        made.corrector, made.networks = None, {}
        return []
    if made.corrector is None or made.corrector.original.model.network is not original.network:
        made.corrector, made.networks = Corrector(original, student().data(DataChoice.standard("mnist")).dataset), {}
    done = max((len(known) for known in made.networks if corrections[: len(known)] == known), default=0)
    latest = made.networks.get(corrections[:done], made.corrector.original)
    if done < len(corrections):
        for correction in corrections[done:]:
            before, latest = (
                latest,
                made.corrector.corrected(latest.model, from_greys(correction.picture), correction.label),
            )
        made.networks = {corrections[:-1]: before, corrections: latest}  # two, so that one Undo is quick
    return [made.corrector.original, latest]


def offer(screen: TestScreen, original: Model, pixels: Array) -> None:
    def clicked(label: str, _: str) -> None:
        new = Correction(picture=as_greys(pixels), label=int(label))
        work().change(corrections=(*_corrections(original), new), corrected=_fingerprint(original))

    corrections, networks = _corrections(original), so_far(original)
    last = corrections[-1] if corrections and corrections[-1].picture == as_greys(pixels) else None
    html = views("test").correct(original.classes, CORRECTION_UPDATES, last, networks, ROWS, MAX_COST)
    screen.panel("teach", html, clicked)
    if corrections:
        with row():
            undo = "Take back the last correction."
            screen.button(
                "Undo the correction", lambda: work().change(corrections=corrections[:-1]), undo, icon=":material/undo:"
            )
            screen.button(
                "Forget my corrections", lambda: work().change(corrections=()), "Go back to the network as it was."
            )
