"""The trained network that comes with the course. `python -m bpnn.make_bundled` rebuilds it."""

from functools import cache
from pathlib import Path

from bpnn.storage import Model, load_model

BUNDLED_FILE = Path(__file__).parent / "data" / "digits.npz"


@cache
def bundled_model() -> Model:
    """Everyone shares this one, so its arrays are read-only: copy the network before teaching it."""
    model = load_model(BUNDLED_FILE.read_bytes())
    for parameter in model.network.parameters:
        parameter.flags.writeable = False
    return model
