"""An answer on screen: what the network received, every output, and the winner."""

from markupsafe import Markup

from bpnn.arrays import Array
from bpnn.data.doubts import Doubt
from bpnn.errors import InputError
from bpnn.formats.text import dashed
from bpnn.inference import ask, predict
from bpnn.storage import Model
from bpnn.ui.charts.rasters import ink_picture
from bpnn.ui.framework.components import views


def answer_card(
    title: str, origin: str, model: Model, x: Array | None, prompt: str, truth: str = "", doubt: Doubt = ""
) -> Markup:
    """`prompt` stands in for the answer while there is no input."""
    about = f"{dashed(model.network.sizes)}, {origin}"
    try:
        if x is not None and model.quantities:
            return views("test").predicted(title, about, predict(model, x))
        if x is not None:
            received = ink_picture(x.reshape(model.image_shape)) if model.image_shape else ""
            return views("test").answer(title, about, ask(model, x, doubt), received, truth)
    except InputError as error:
        prompt = str(error)
    return views("test").no_answer(title, about, prompt)
