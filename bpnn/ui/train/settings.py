"""The settings for the next run, and the demo's pictures."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from bpnn.data.defaults import retuned
from bpnn.data.demo import Demo, standard_demo
from bpnn.errors import InputError
from bpnn.fitting.recipe import Recipe
from bpnn.formats.numbers import parse_layers
from bpnn.pool.budget import MAX_SECONDS, MAX_WEIGHTS
from bpnn.ui.framework.boxes import number_field, text_box
from bpnn.ui.framework.components import notice, views
from bpnn.ui.framework.screen import row
from bpnn.ui.framework.tab import held, private
from bpnn.ui.runs.plans import Plans, usual_recipe
from bpnn.ui.runs.student import student
from bpnn.ui.train.state import TrainScreen, start

_CHOICES = ("activation", "output", "loss", "optimizer", "schedule")
_SWITCHES = ("biases", "validation", "augment", "one_output")
_NUMBERS = ("momentum", "rate", "batch", "epochs", "tolerance", "seed", "initial_scale", "l2", "train_size")


@dataclass
class Retuning:
    """What the last change of a setting replaced in the others."""

    replaced: dict[str, Any] = field(default_factory=dict)
    result: Recipe | None = None


def settings(screen: TrainScreen) -> None:
    choice, recipe, data = screen.state.data, screen.state.recipe, None
    with suppress(InputError):  # the page has said why
        data = student().data(choice).dataset

    def put(name: str, value: Any) -> None:
        before = screen.state.recipe
        screen.change(recipe=retuned(choice.kind, before, **{name: value}))
        moved = {other: old for other, old in before if other != name and getattr(screen.state.recipe, other) != old}
        held(Retuning).replaced, held(Retuning).result = moved, screen.state.recipe

    def applies(name: str) -> bool:
        """One that is at fault stays in sight, so that it can be mended."""
        return {
            "momentum": recipe.optimizer == "momentum",
            "batch": not choice.takes_points,
            "output": not (data and data.quantities and recipe.output == "linear"),
            "augment": recipe.augment or bool(data and data.distort),
            "one_output": recipe.one_output or bool(data and len(data.classes) == 2),
        }.get(name, True)

    def restore() -> None:
        screen.refused.clear()
        screen.change(recipe=usual_recipe(screen.state.data))

    with row():
        layers, declared = screen.field("recipe.hidden")
        text = ",".join(map(str, layers))
        text_box(
            screen,
            "recipe.hidden",
            text,
            lambda typed: put("hidden", parse_layers(typed)),
            155,
            placeholder="none",
            **declared,
        )
        for name in _CHOICES:
            if applies(name):
                screen.control(st.selectbox, f"recipe.{name}", partial(put, name), width=155)
        for name in _NUMBERS:
            if applies(name):
                number_field(screen, f"recipe.{name}", partial(put, name), width=155)
    with row(vertical_alignment="center", gap="medium"):
        for name in filter(applies, _SWITCHES):
            screen.control(st.toggle, f"recipe.{name}", partial(put, name))
        screen.button("Start with these settings", partial(start, screen), "Replaces any run on this data.")
        screen.button("Usual settings", restore, "Go back to the settings that work for this data.")
    with row(vertical_alignment="center"):
        _say_what_moved(screen)
    st.caption(
        f"These apply from the next Start. "
        f"A run may have {MAX_WEIGHTS:,} weights and about {MAX_SECONDS} seconds of work."
    )


def _say_what_moved(screen: TrainScreen) -> None:
    recipe, retuning = screen.state.recipe, held(Retuning)
    replaced = retuning.replaced if retuning.result == recipe else {}
    for name, old in replaced.items():
        title = Recipe.model_fields[name].title
        notice(f"{title} went from {old} to {getattr(recipe, name)}, to suit that choice.", "warning")
    if "rate" in replaced:
        screen.button(
            f"Keep the rate {replaced['rate']:g}",
            partial(screen.put, "recipe.rate", replaced["rate"]),
            "To see what the choice does by itself.",
        )


def edit_demo(screen: TrainScreen, demo: Demo) -> None:
    def put(new: Demo) -> None:
        screen.change(data=screen.state.data.but(demo=new))

    def resize(size: Any) -> None:
        plans = private("plans", Plans)  # so that going back to a size brings its pictures back
        drawn = {other.size: other for other in (*plans.state.demos, screen.state.data.demo or demo)}
        put(demo.but(size=size, images=drawn.pop(size, standard_demo(size)).images))
        plans.change(demos=list(drawn.values()))

    def edited(name: str, text: str) -> None:
        now, (part, number) = screen.state.data.demo or demo, name.split()
        if part == "name":
            put(now.but(names=[text if n == int(number) else old for n, old in enumerate(now.names)]))
        else:
            put(now.toggled(int(part), int(number)))

    with row():
        screen.control(st.segmented_control, "data.demo.size", resize, {size: f"{size}×{size}" for size in (3, 5, 8)})
        screen.button("Original pictures", lambda: put(standard_demo(demo.size)), "Undo all your edits on this grid.")
    screen.panel(
        "demo", views("train").demo_editor(demo), edited, {f"name {n}": name for n, name in enumerate(demo.names)}
    )
