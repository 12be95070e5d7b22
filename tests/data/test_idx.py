import gzip
import hashlib

import numpy as np
import pytest

from bpnn.data.idx import MNIST_FOLDER, load_idx_folder, load_mnist
from bpnn.errors import InputError

CHECKSUMS = {
    "train-images-idx3-ubyte": "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
    "train-labels-idx1-ubyte": "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
    "t10k-images-idx3-ubyte": "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
    "t10k-labels-idx1-ubyte": "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
}


@pytest.mark.parametrize("name", CHECKSUMS)
def test_mnist_is_the_original(name):
    assert hashlib.sha256(gzip.decompress((MNIST_FOLDER / f"{name}.gz").read_bytes())).hexdigest() == CHECKSUMS[name]


def test_mnist_is_loaded_once_and_read_only():
    data = load_mnist()
    assert data is load_mnist()
    assert data.train.labels[:5].tolist() == [5, 0, 4, 1, 9]
    assert not any(array.flags.writeable for split in (data.train, data.test) for array in (split.x, split.labels))
    assert data.test.inputs().max() == 1


def idx(array):
    return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.astype(np.uint8).tobytes()


@pytest.fixture
def folder(tmp_path):
    for split in ("Train", "t10k"):
        (tmp_path / f"{split}-images.idx3-ubyte").write_bytes(idx(np.arange(12).reshape(2, 2, 3)))
        (tmp_path / f"{split}-labels-idx1-ubyte.gz").write_bytes(gzip.compress(idx(np.array([7, 1]))))
    return tmp_path


def test_another_folder_loads_packed_or_not(folder):
    data = load_idx_folder(folder)
    assert (data.classes, data.image_shape, data.train.labels.tolist()) == (("1", "7"), (2, 3), [1, 0])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (idx(np.zeros((2, 2, 3)))[:-1], "cut off"),
        (b"hello", "not an IDX"),
        (idx(np.zeros((3, 2, 3))), "3 test images but 2"),
        (bytes([0, 0, 8, 3]) + b"\xff" * 12, "must be 1 to"),
    ],
)
def test_a_broken_file_is_named(folder, content, cause):
    (folder / "t10k-images.idx3-ubyte").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        load_idx_folder(folder)


def test_the_hidden_files_of_macos_are_passed_over(folder):
    for path in list(folder.iterdir()):
        path.with_name(f"._{path.name}").write_bytes(b"\0\5\x16\7")
    assert load_idx_folder(folder).classes == ("1", "7")


@pytest.fixture
def emnist(tmp_path):
    for split in ("train", "test"):
        (tmp_path / f"emnist-letters-{split}-images-idx3-ubyte").write_bytes(idx(np.arange(8).reshape(2, 2, 2)))
        (tmp_path / f"emnist-letters-{split}-labels-idx1-ubyte").write_bytes(idx(np.array([2, 1])))
    return tmp_path


def test_emnist_is_turned_upright(emnist):
    data = load_idx_folder(emnist)
    assert data.train.x.tolist() == data.test.x.tolist() == [[0, 2, 1, 3], [4, 6, 5, 7]]
    assert data.classes == ("1", "2")


def test_emnist_names_its_classes(emnist):
    mapping = emnist / "emnist-letters-mapping.txt"
    mapping.write_text("1 65 97\n2 66 98\n3 67 99\n")
    assert load_idx_folder(emnist).classes == ("A", "B")
    mapping.write_text("1 65 97\n")
    with pytest.raises(InputError, match=mapping.name):
        load_idx_folder(emnist)
