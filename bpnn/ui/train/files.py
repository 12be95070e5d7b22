"""Files on the Train page: saved networks, the history and the notebook."""

from functools import partial

from bpnn.data.kinds import KINDS
from bpnn.errors import InputError
from bpnn.fitting.history import as_csv
from bpnn.formats.archives import MB
from bpnn.formats.text import dashed
from bpnn.pool.job import Job
from bpnn.storage import Model, load_model, save_model
from bpnn.ui.framework.components import notice
from bpnn.ui.framework.screen import row
from bpnn.ui.runs.student import student
from bpnn.ui.train.notebook import offer_notebook
from bpnn.ui.train.state import TrainScreen, test

MAX_NETWORK_BYTES = 8 * MB  # as a file and unpacked; a server holds one for each student


def _kind_of(model: Model) -> str:
    if model.encoding:
        return "table"
    for name, kind in KINDS.items():
        fits = (model.image_shape == (28, 28)) if name == "drawings" else not (model.image_shape or kind.image_shapes)
        if model.data_name == kind.title and fits:
            return name
    for name, kind in KINDS.items():
        if model.image_shape in kind.image_shapes and model.classes:
            return name
    raise InputError("The Test page has no way to give this network its inputs. It can still be used from Python.")


def _take_network(_: str, content: bytes) -> None:
    model = load_model(content)
    if sum(parameter.nbytes for parameter in model.network.parameters) > MAX_NETWORK_BYTES:
        raise InputError(f"Unpacked, this network is over the page's limit of {MAX_NETWORK_BYTES // MB} MB.")
    kind = _kind_of(model)
    student().loaded[kind] = model
    student().test_next(kind, loaded=True)


def save_and_load(screen: TrainScreen, job: Job | None) -> None:
    with row():
        if job:
            help = "Its weights, settings and class names, to load here later or to use with `bpnn predict`."
            screen.download(
                "Save the network", lambda: save_model(Model.of(job.run, job.data.dataset)), "network.npz", help
            )
            screen.download(
                "History as CSV", lambda: as_csv(job.run.history), "history.csv", "Every point of the curves."
            )
        offer_notebook(screen)
    screen.uploader(
        "Load a saved network",
        _take_network,
        MAX_NETWORK_BYTES,
        help="It opens on the Test page. Your runs stay.",
    )
    for kind, model in student().loaded.items():
        with row(vertical_alignment="center"):
            notice(f"Loaded: a {dashed(model.network.sizes)} network trained on {model.data_name}.", "good")
            help = "Open the Test page with the network from this file."
            screen.button("Test the file", partial(test, kind, True), help, icon=":material/draw:", key=f"test-{kind}")
