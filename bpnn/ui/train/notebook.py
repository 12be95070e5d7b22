"""Take it with you: the run that Train shows, as a PyTorch notebook."""

from dataclasses import replace

from bpnn.errors import InputError
from bpnn.formats.archives import MB
from bpnn.pool.job import Job
from bpnn.teaching.notebooks.training import NAME, fits_inside, mnist_notebook, training_notebook, zipped_with_data
from bpnn.ui.framework.tab import tab
from bpnn.ui.runs.student import in_a_worker, student
from bpnn.ui.train.state import TrainScreen, current, preview

MAX_ZIP_BYTES = 5 * MB  # as text, it must fit into one of the server's messages


def _job(screen: TrainScreen) -> Job:
    """The run on screen or, if there is none, the one that Rebuild or Start would make."""
    if job := current(screen):
        return job
    if unbuilt := screen.state.run:
        return student().job(unbuilt.data, unbuilt.recipe)
    screen.require_mended("box-recipe", "demo")
    return preview(screen)


def _hand_out(screen: TrainScreen) -> None:
    job = _job(screen)
    run, data = job.run, job.data.dataset
    if screen.state.data.kind == "mnist":
        without_pictures = replace(data, train=data.train[:0], test=data.test[:0])
        tab().hand_out(NAME, in_a_worker(mnist_notebook, run, without_pictures, is_long=True).encode())
    elif fits_inside(data):
        tab().hand_out(NAME, in_a_worker(training_notebook, run, data, is_long=True).encode())
    elif len(content := in_a_worker(zipped_with_data, run, data, is_long=True)) <= MAX_ZIP_BYTES:
        tab().hand_out("network.zip", content)
    else:
        raise InputError(
            f"Packed, this table takes {len(content) / MB:.1f} MB, and the page can hand out {MAX_ZIP_BYTES // MB}. "
            "Use `bpnn train --notebook` on your own computer."
        )


def offer_notebook(screen: TrainScreen) -> None:
    help = "A notebook for Colab or Jupyter that builds this network and trains it the same way, in PyTorch."
    screen.button("Take it with you", lambda: _hand_out(screen), help, icon=":material/download:")
