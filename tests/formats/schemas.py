"""The shape of each stored format. `python -m tests.formats.schemas` freezes that of an unreleased version."""

import json
import sys
from pathlib import Path

from bpnn.data.drawings import Drawings
from bpnn.formats.links import Note
from bpnn.formats.migrations import DRAWINGS_FILE, LESSON_FILE, LINK, PROBLEM_FILE, SAVED_NETWORK
from bpnn.storage import About
from bpnn.teaching.calculator.problem import Problem
from bpnn.teaching.calculator.problem_file import Shown
from bpnn.teaching.course.lesson import Lesson
from bpnn.teaching.course.progress import Progress
from bpnn.ui.calculator.exercise import Asking
from bpnn.ui.course.joining import Ticket
from bpnn.ui.course.keys import ClassKey
from bpnn.ui.course.player import HalfTyped
from bpnn.ui.course.stage import OnStage
from bpnn.ui.practice.choosing import PracticeWork
from bpnn.ui.runs.plans import Plans
from bpnn.ui.test.state import TestWork
from bpnn.ui.train.drawings import Sketchpad
from tests.support.states import MODELS

FIXTURES = Path(__file__).parents[1] / "fixtures"
STORED = {
    LINK: [Note, *MODELS.values(), Asking, Plans, PracticeWork, TestWork, Sketchpad, OnStage, HalfTyped],
    PROBLEM_FILE: [Problem, Shown],
    SAVED_NETWORK: [About],
    DRAWINGS_FILE: [Drawings],
    LESSON_FILE: [Lesson, Progress, Ticket, ClassKey],  # with what a browser keeps of lessons
}
RELEASED = {LINK: 1, PROBLEM_FILE: 1, SAVED_NETWORK: 1, DRAWINGS_FILE: 0, LESSON_FILE: 0}


def _without(words, schema):
    if isinstance(schema, list):
        return [_without(words, part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: {name: _without(words, field) for name, field in part.items()}
        if key == "properties"
        else _without(words, part)
        for key, part in schema.items()
        if key not in words
    }


def schema_of(stored):
    """Wording may change freely. So may defaults, except in problem files, which alone may leave fields out."""
    words = {"title", "description"} if stored is PROBLEM_FILE else {"title", "description", "default", "required"}
    return {model.__name__: _without(words, model.model_json_schema()) for model in STORED[stored]}


def frozen_file(stored):
    return FIXTURES / f"version{stored.version}" / f"{stored.name.replace(' ', '_')}.schema.json"


if __name__ == "__main__":
    for stored in STORED:
        text = "".join(f"{json.dumps(item, ensure_ascii=False)}\n" for item in schema_of(stored).items())
        if stored.version > RELEASED[stored]:
            frozen_file(stored).parent.mkdir(exist_ok=True)
            frozen_file(stored).write_text(text, encoding="utf-8")
        elif frozen_file(stored).read_text(encoding="utf-8") != text:
            sys.exit(f"Version {stored.version} of the {stored.name} is released. Add a step to formats/migrations.py.")
