"""The settings for the next run, and the demo's pictures."""

from functools import partial
from typing import Any

import streamlit as st

from bpnn.data.defaults import retuned
from bpnn.data.demo import Demo, standard_demo
from bpnn.fitting.recipe import Recipe
from bpnn.formats.numbers import parse_layers
from bpnn.pool.budget import MAX_SECONDS, MAX_WEIGHTS
from bpnn.ui.framework.components import panel, views
from bpnn.ui.framework.screen import declared_options, number_box, row
from bpnn.ui.train.state import TrainScreen, start, usual_recipe

_CHOICES = ("activation", "output", "loss", "optimizer", "schedule")
_NUMBERS = ("rate", "batch", "epochs", "tolerance", "seed", "initial_scale", "l2", "train_size")


def settings(screen: TrainScreen) -> None:
    kind, recipe = screen.state.data.kind, screen.state.recipe

    def put(name: str, value: Any) -> None:
        value = parse_layers(value) if name == "hidden" else value
        screen.change(recipe=retuned(kind, screen.state.recipe, **{name: value}))

    def restore() -> None:
        screen.change(recipe=usual_recipe(screen.state.data))

    with row():
        layers = ",".join(map(str, recipe.hidden))
        screen.bound(
            st.text_input,
            "hidden",
            layers,
            partial(put, "hidden"),
            **declared_options(Recipe, "hidden"),
            placeholder="none",
            max_chars=60,
            width=160,
        )
        for name in _CHOICES:
            screen.control(st.selectbox, f"recipe.{name}", partial(put, name), width=160)
        for name in _NUMBERS:
            screen.control(number_box, f"recipe.{name}", partial(put, name), width=160)
    with row(vertical_alignment="center", gap="medium"):
        screen.control(st.toggle, "recipe.biases")
        if kind == "mnist":
            screen.control(st.toggle, "recipe.augment")
        screen.button("Start with these settings", partial(start, screen), "Replaces any run on this data.")
        screen.button("Usual settings", restore, "Go back to the settings that work for this data.")
    st.caption(
        "These apply from the next Start. A new activation or optimiser brings a learning rate that suits it. "
        f"A run may have {MAX_WEIGHTS:,} weights and about {MAX_SECONDS} seconds of work."
    )


def edit_demo(screen: TrainScreen, demo: Demo) -> None:
    def put(new: Demo) -> None:
        screen.change(data=screen.state.data.but(demo=new))

    def resize(size: Any) -> None:
        drawn = st.session_state.setdefault(
            "demo pictures", {}
        )  # so that going back to a size brings its pictures back
        drawn[demo.size] = demo.images
        put(demo.but(size=size, images=drawn.get(size, standard_demo(size).images)))

    def edited(name: str, text: str) -> None:
        now, (part, number) = screen.state.data.demo or demo, name.split()
        if part == "name":
            put(now.but(names=[text if n == int(number) else old for n, old in enumerate(now.names)]))
        else:
            put(now.toggled(int(part), int(number)))

    with row():
        screen.control(st.segmented_control, "data.demo.size", resize, {size: f"{size}×{size}" for size in (3, 5, 8)})
        screen.button("Original pictures", lambda: put(standard_demo(demo.size)), "Undo all your edits on this grid.")
    panel("demo", views("train").demo_editor(demo), screen.guarded(edited))
