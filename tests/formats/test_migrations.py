"""What users stored opens in every later release. The samples of a released version are never written again."""

import json
import re
from copy import deepcopy
from urllib.parse import parse_qsl

import numpy as np
import pytest

from bpnn.errors import InputError
from bpnn.formats.links import decode
from bpnn.formats.migrations import LINK, SAVED_NETWORK, Format
from bpnn.storage import About, load_model
from bpnn.teaching.calculator.presets import PRESETS
from bpnn.teaching.calculator.problem_file import read_problem
from bpnn.ui.framework.navigation import PAGES
from tests.formats.schemas import FIXTURES, RELEASED, STORED, frozen_file, schema_of
from tests.support.pages import open_link, press, wait_until
from tests.support.states import MODELS


def samples(version, name):
    return json.loads((FIXTURES / f"version{version}" / name).read_text(encoding="utf-8"))


LINKS = {
    f"version {version}, {name}": sample
    for version in range(1, RELEASED[LINK] + 1)
    for name, sample in samples(version, "links.json").items()
}


@pytest.mark.parametrize("stored", STORED, ids=lambda stored: stored.name)
def test_a_stored_model_does_not_change_without_a_new_version(stored):
    frozen = dict(map(json.loads, frozen_file(stored).read_text(encoding="utf-8").splitlines()))
    assert schema_of(stored) == frozen, "See “Changing a stored format” in docs/code.md"


def test_every_page_has_its_state_among_the_stored_models():
    assert MODELS.keys() == PAGES.keys()


def numbers_in(text):
    return [float(number.replace("−", "-")) for number in re.findall(r"−?\d+(?:\.\d+)?", text)]


@pytest.mark.usefixtures("workers")
@pytest.mark.parametrize("name", LINKS)
def test_a_released_link_shows_the_numbers_that_it_did(name):
    def has_them_in_order(text):
        shown = iter(numbers_in(text))  # another processor may round the last digit of a run differently
        return all(
            any(number == pytest.approx(wanted, rel=5e-4 if sample["press"] else 0) for number in shown)
            for wanted in numbers_in(" ".join(sample["shows"]))
        )

    sample = LINKS[name]
    app = open_link(sample["page"], dict(parse_qsl(sample["query"])))
    if sample["press"]:
        press(app, sample["press"])
    wait_until(app, lambda text: "Week 3" in text and has_them_in_order(text))


def leaves(value):
    if isinstance(value, dict | list):
        return [leaf for part in (value.values() if isinstance(value, dict) else value) for leaf in leaves(part)]
    return [value]


@pytest.mark.parametrize(("page", "sample"), samples(1, "link_states.json").items())
def test_a_version_1_link_opens_whole(page, sample):
    before = deepcopy(sample)
    state, note = decode(page, MODELS[page], dict(parse_qsl(sample["query"])))
    assert state.model_dump(mode="json") == LINK.upgraded({"page": page, "state": sample["state"]}, 1)["state"]
    kept = {name: [sum(value)] if name == "applied" else value for name, value in sample["state"].items()}
    assert set(leaves(kept)) - {1} <= set(leaves(state.model_dump(mode="json")))
    assert (note.title, sample) == ("Week 3", before)


def test_a_version_1_problem_file_opens():
    problem, shown = read_problem((FIXTURES / "version1" / "problem.json").read_bytes())
    assert (problem, shown.conventions, shown.updates_applied) == (PRESETS["han_kamber"].problem, None, 0)


@pytest.mark.parametrize("name", ["picture.npz", "table.npz"])
def test_a_migrated_network_leaves_nothing_to_a_default(name):
    about = SAVED_NETWORK.upgraded(json.loads(np.load(FIXTURES / "version1" / name)["about"].item()), 1)
    assert About.checked(about).model_dump(mode="json") == about


def test_a_version_1_network_still_reads_a_typed_comma_as_a_decimal_comma():
    columns = load_model((FIXTURES / "version1" / "table.npz").read_bytes()).encoding.columns
    assert next(column for column in columns if not column.categories).read("1,125") == 1.125


def test_steps_run_in_order_from_the_stored_version():
    stored = Format("thing", (lambda old: {"n": old["n"] + 1}, lambda old: {"n": old["n"] * 10}))
    assert [stored.upgraded({"n": 1}, version)["n"] for version in (1, 2.0, 3)] == [20, 10, 1]
    for contents, version, cause in (
        ({}, 4, "newer"),
        ({}, "1", "no valid"),
        ({}, 1.5, "no valid"),
        ({}, 1, "no 'n'"),
        ({"n": []}, 1, "damaged"),
    ):
        with pytest.raises(InputError, match=cause):
            stored.upgraded(contents, version)
