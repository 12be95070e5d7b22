import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from bpnn import storage
from bpnn.backprop import forward
from bpnn.data.tables import read_table, table_dataset
from bpnn.errors import InputError
from bpnn.fitting.recipe import Recipe
from bpnn.fitting.scores import outputs
from bpnn.storage import Model, load_model, save_model
from bpnn.training import train

FIXTURES = Path(__file__).parent / "fixtures" / "version1"
EXPECTED = json.loads((FIXTURES / "network_outputs.json").read_text())
PICTURE = (FIXTURES / "picture.npz").read_bytes()
TABLE = (FIXTURES / "table.npz").read_bytes()


def npz(**arrays):
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def about_of(content):
    return json.loads(np.load(io.BytesIO(content))["about"].item())


def with_arrays(content=PICTURE, **changes):
    arrays = {**np.load(io.BytesIO(content)), **changes}
    return npz(**{name: array for name, array in arrays.items() if array is not None})


def with_about(content=PICTURE, **changes):
    return with_arrays(content, about=np.bytes_(json.dumps({**about_of(content), **changes})))


def with_header_alone(content, shape):
    """The first weights are replaced by a header that promises this shape."""
    file = io.BytesIO(with_arrays(content, weights_1=None))
    with zipfile.ZipFile(file, "a") as archive, archive.open("weights_1.npy", "w") as member:
        np.lib.format.write_array_header_1_0(member, {"descr": "<f4", "fortran_order": False, "shape": shape})
    return file.getvalue()


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"hidden": (), "biases": False},
        {"hidden": (2,) * 10, "output": "tanh", "loss": "squared", "rate_changes": ((3, 0.1),), "further": (1,)},
    ],
)
def test_a_loaded_network_is_the_saved_one(changes):
    text = "x,colour,kind\n" + "".join(f"{n / 7},{'rgb'[n % 3]},{'aé'[n % 2]}\n" for n in range(20))
    data = table_dataset(read_table(text.encode(), "t.csv"))
    run = train(data, Recipe(**changes))
    content = save_model(Model.of(run, data))
    model = load_model(content)
    np.testing.assert_array_equal(outputs(model.network, data.train), outputs(run.network, data.train))
    assert (model.recipe, model.data_name, model.classes) == (run.recipe, "t.csv", ("a", "é"))
    assert model.encoding == data.encoding
    assert save_model(model) == content
    assert about_of(content)["recipe"].keys() == Recipe.model_fields.keys()


def test_a_version_1_picture_network_still_opens():
    model = load_model(PICTURE)
    assert (model.classes, model.image_shape, model.encoding) == (("lying", "standing"), (2, 3), None)
    y = forward(model.network, np.array(EXPECTED["picture"]["inputs"], np.float32)).y[-1]
    np.testing.assert_allclose(y, EXPECTED["picture"]["outputs"], atol=1e-6)


def test_a_version_1_table_network_still_opens():
    model = load_model(TABLE)
    x = np.vstack([model.encoding.encode_row(row) for row in EXPECTED["table"]["rows"]])
    np.testing.assert_allclose(forward(model.network, x).y[-1], EXPECTED["table"]["outputs"], atol=1e-6)


REFUSED = {
    "empty": (b"", "not a network saved by bpnn"),
    "text": (b"a,b\n1,2\n", "not a network saved by bpnn"),
    "another npz": (npz(w=np.ones(3)), "not a network saved by bpnn"),
    "another format": (with_about(format="other"), "not a network saved by bpnn"),
    "newer": (with_about(version=3, novelty=1), "version 3, which needs a newer bpnn"),
    "no JSON": (with_arrays(about=np.bytes_("{")), "damaged"),
    "bad setting": (with_about(recipe={"activation": "magic", "rate_changes": []}), "Hidden activation must be"),
    "unknown field": (with_about(**{"two\nlines": 1}), "two lines"),
    "missing layer": (with_arrays(weights_2=None), "not those of the layers"),
    "extra array": (with_arrays(more=np.ones(1)), "not those of the layers"),
    "wrong shape": (with_arrays(weights_1=np.ones((4, 6), np.float32)), "shape"),
    "wrong classes": (with_about(classes=["a", "b", "c"]), "shape"),
    "wrong picture": (with_about(image_shape=[3, 3]), "picture size"),
    "wrong columns": (with_about(encoding=about_of(TABLE)["encoding"]), "columns"),
    "not finite": (with_arrays(biases_2=np.array([0, np.nan], np.float32)), "not finite"),
    "pickle": (with_arrays(biases_2=np.array([{}, {}])), "wrong type"),
    "lying header": (with_header_alone(PICTURE, (10**6, 10**6)), "shape"),
    "lying header and settings": (
        with_header_alone(with_about(inputs=10**12, image_shape=None), (10**12, 4)),
        "not as long as its header says",
    ),
    "long names": (with_about(data_name="x" * storage.MAX_ABOUT_BYTES), "names take more than"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_its_cause_in_one_line(case):
    content, cause = REFUSED[case]
    with pytest.raises(InputError, match=f"^.*{cause}.*$"):
        load_model(content)


def test_a_file_cut_off_anywhere_is_refused():
    for length in range(2, len(TABLE), 7):
        with pytest.raises(InputError, match="cut off"):
            load_model(TABLE[:length])


def test_a_changed_byte_is_refused_or_harmless():
    original = save_model(load_model(TABLE))
    for place in range(0, len(TABLE), 3):
        try:
            model = load_model(TABLE[:place] + bytes([TABLE[place] ^ 0x55]) + TABLE[place + 1 :])
        except InputError:
            continue
        assert save_model(model) == original


def test_oversized_files_are_refused():
    with pytest.raises(InputError, match=r"The file is 64\.0 MB"):
        load_model(bytes(storage.MAX_MODEL_BYTES + 1))
    with pytest.raises(InputError, match=r"unpacks to 64\.0 MB"):
        load_model(with_arrays(weights_1=np.zeros(storage.MAX_MODEL_BYTES, np.uint8)))


def test_what_would_not_load_is_not_saved(monkeypatch):
    model = load_model(PICTURE)
    with pytest.raises(InputError, match=r"cannot be saved.*layers"):
        save_model(replace(model, recipe=model.recipe.but(activation="relu")))
    model.network.weights[0][0, 0] = np.inf
    with pytest.raises(InputError, match=r"cannot be saved.*not finite"):
        save_model(model)
    monkeypatch.setattr(storage, "MAX_MODEL_BYTES", 100)
    with pytest.raises(InputError, match=r"cannot be saved.*weights take"):
        save_model(model)
