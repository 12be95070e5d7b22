"""Stored things open in every later release: a chain of steps takes plain JSON from version n to n + 1.

A step is pure, and writes the values under which the old thing behaved as it did. It never uses a model or a default,
because those move on. Once its version is released, a step never changes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bpnn.errors import InputError

Json = dict[str, Any]


@dataclass(frozen=True)
class Format:
    name: str
    steps: tuple[Callable[[Json], Json], ...]

    @property
    def version(self) -> int:
        return len(self.steps) + 1

    def upgraded(self, contents: Json, version: object) -> Json:
        """The contents as today's version would have stored them. They are not checked yet."""
        if not isinstance(version, int | float) or version < 1 or version % 1:  # in JSON, 1.0 is 1
            raise InputError(f"This {self.name} has no valid format version.")
        if version > self.version:
            raise InputError(f"This {self.name} has format version {version}, which needs a newer bpnn.")
        try:
            for step in self.steps[int(version) - 1 :]:
                contents = step(contents)
        except KeyError as error:
            raise InputError(f"This {self.name} is damaged: it has no {error}.") from None
        except TypeError, ValueError, AttributeError:
            raise InputError(f"This {self.name} is damaged.") from None
        return contents


def _renamed(fields: Json, **new_names: str) -> Json:
    return {new_names.get(name, name): value for name, value in fields.items()}


def _recipe_2(recipe: Json) -> Json:
    as_it_was = {"momentum": 0.9, "validation": False, "one_output": False}
    return {**recipe, **as_it_was, "decaying_changes": len(recipe["rate_changes"])}


def _problem_2(problem: Json) -> Json:
    rest = {name: value for name, value in problem.items() if name not in ("input", "target")}
    patterns = [{"input": problem["input"], "target": problem["target"]}]
    one_plain_step = {"update": "online", "rule": "gradient", "momentum": 0.0, "at_zero": 1}
    return {"update_biases": True, **one_plain_step, **rest, "format": 2, "patterns": patterns}


def _network_2(about: Json) -> Json:
    encoding = about["encoding"] and {  # in a typed row, every comma was a decimal comma
        "columns": [
            {**column, "fills": True, "style": {"thousands": "", "units": []}}
            for column in about["encoding"]["columns"]
        ]
    }
    return {**about, "version": 2, "recipe": _recipe_2(about["recipe"]), "encoding": encoding, "quantities": []}


def _table_2(table: Json) -> Json:
    no_overrules: Json = {"encoding": None, "header": None, "leave_out": [], "keep": []}
    as_it_was = {"labels": [table["label"]], "task": "classes", "first_rules": True}
    return {"name": table["name"], "digest": table["digest"], **no_overrules, **as_it_was}


def _experiment_2(experiment: Json) -> Json:
    data = {**experiment["source"], "curve": None, "dots": None, "drawings": None}
    data["table"] = data["table"] and _table_2(data["table"])
    return {**_renamed(experiment, source="data"), "data": data, "recipe": _recipe_2(experiment["recipe"])}


def _link_2(link: Json) -> Json:
    state = dict(link["state"])
    match link["page"]:
        case "calculator":
            state["start"] = _problem_2(state["start"])
            applied = sum(state["applied"])
            state |= {"applied": applied, "in_table": applied, "table_page": 0, "pattern": 0, "tolerance": 0.0}
            state["conventions"] = _renamed(state["conventions"], digits="decimals")
        case "train":
            state = _experiment_2(state)
            state["pen"] = 0
            state["run"] = state["run"] and _experiment_2(state["run"])
            state["kept"] = [_experiment_2(experiment) for experiment in state["kept"]]
        case "test":
            state["drawing"] = None
            state["picture"] = state["picture"] and {**state["picture"], "doubt": ""}
            state["network"] = state["network"] and _experiment_2(state["network"])
        case "practice":
            state |= {"problem": _problem_2(state["problem"]), "own": None}
    return {**link, "state": state}


LINK = Format("link", (_link_2,))
PROBLEM_FILE = Format("problem file", (_problem_2,))
SAVED_NETWORK = Format("saved network", (_network_2,))
DRAWINGS_FILE = Format("drawings file", ())
LESSON_FILE = Format("lesson file", ())  # its pages' states go through the steps of LINK
