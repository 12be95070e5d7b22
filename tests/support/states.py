"""Random states of every page."""

import base64

from hypothesis import strategies as st

from bpnn.data.curves import Curve
from bpnn.data.demo import standard_demo
from bpnn.data.dots import Dots
from bpnn.fitting.recipe import Recipe
from bpnn.formats.checked import choices_of
from bpnn.formats.links import Note
from bpnn.teaching.calculator.steps import PHASE_NAMES
from bpnn.teaching.descent.landscapes import LANDSCAPES
from bpnn.teaching.descent.race import MAX_RATE, RACERS, STEPS
from bpnn.teaching.labs import LABS
from bpnn.teaching.perceptron import neurons
from bpnn.teaching.perceptron.rule import MAX_UPDATES
from bpnn.teaching.practice.levels import LEVELS, generate
from bpnn.teaching.practice.state import PracticeState
from bpnn.teaching.sigmoid import Neuron
from bpnn.ui.calculator.state import CalculatorState
from bpnn.ui.course.alone import CourseState
from bpnn.ui.course.board import BoardState
from bpnn.ui.course.joining import JoinState
from bpnn.ui.course.teach import TeachState
from bpnn.ui.descent.state import DescentState
from bpnn.ui.home import HomeState
from bpnn.ui.labs import LabState
from bpnn.ui.perceptron.state import PerceptronState
from bpnn.ui.runs.experiments import DataChoice, Experiment
from bpnn.ui.runs.tables import TableFile
from bpnn.ui.sigmoid.state import SigmoidState
from bpnn.ui.test.state import Disturbance, Picture, TestState
from bpnn.ui.train.state import TrainState
from tests.support.problems import conventions, exercises

MODELS = {
    "home": HomeState,
    "perceptron": PerceptronState,
    "sigmoid": SigmoidState,
    "descent": DescentState,
    "calculator": CalculatorState,
    "train": TrainState,
    "test": TestState,
    "labs": LabState,
    "practice": PracticeState,
    "course": CourseState,
    "join": JoinState,
    "teach": TeachState,
    "board": BoardState,
}


def any_of(model, name):
    return st.sampled_from(choices_of(model.model_fields[name]))


seeds, rates = st.integers(0, 2**32 - 1), st.floats(1e-6, 1000)
notes = st.builds(
    Note,
    title=st.text(max_size=80),
    instructions=st.text(max_size=500),
    hidden=st.lists(st.sampled_from(["seed", "files"])).map(set).map(sorted),
)
recipes = st.builds(
    Recipe,
    hidden=st.lists(st.integers(1, 40), max_size=3),
    activation=any_of(Recipe, "activation"),
    optimizer=any_of(Recipe, "optimizer"),
    rate=rates,
    momentum=st.floats(0, 0.999),
    validation=st.booleans(),
    seed=seeds,
    batch=st.integers(0, 99),
    initial_scale=st.floats(0, 1000),
    rate_changes=st.dictionaries(st.integers(0, 999), rates, max_size=30).map(lambda changes: sorted(changes.items())),
    further=st.lists(st.integers(1, 3), max_size=3),
)
demos = st.builds(
    lambda size, image, pixel, name: standard_demo(size).toggled(image, pixel).but(names=("a", "b", f"<{name}>")),
    st.sampled_from([3, 5, 8]),
    st.integers(0, 8),
    st.integers(0, 8),
    st.text(max_size=14),
)
dots = st.builds(
    Dots(all=()).adding, st.lists(st.tuples(st.floats(-2, 2), st.floats(-2, 2)), max_size=9), st.integers(0, 2)
)
sources = (
    st.sampled_from(["mnist", "xor", "circles", "spiral", "encoder", "drawings", "table"]).map(DataChoice.standard)
    | st.builds(DataChoice, kind=st.just("points"), dots=dots)
    | st.builds(
        DataChoice,
        kind=st.just("curve"),
        dots=dots,
        curve=st.builds(Curve, shape=any_of(Curve, "shape"), noise=st.floats(0, 0.5)),
    )
    | st.builds(DataChoice, kind=st.just("demo"), demo=demos)
    | st.builds(
        DataChoice,
        kind=st.just("table"),
        table=st.builds(
            TableFile,
            name=st.text(max_size=30),
            digest=st.just("ab12"),
            labels=st.lists(st.integers(1, 9)),
            encoding=st.none() | st.just("gbk"),
            keep=st.just([2]),
        ),
    )
)
experiments = st.builds(Experiment, data=sources, recipe=recipes, until=st.none() | st.integers(0, 999))
greys = st.binary(min_size=784, max_size=784).map(lambda pixels: base64.b64encode(pixels).decode())
answers = st.dictionaries(st.sampled_from(["y o1", "u o1", "δ o1"]), st.text(max_size=30) | st.just("0,5"))
weights = st.floats(-2, 2) | st.floats(-neurons.MAX_WEIGHT, neurons.MAX_WEIGHT)
step_neurons = st.builds(neurons.Neuron, w1=weights, w2=weights, b=weights)
plane_points = st.builds(neurons.Point, x1=st.floats(-2, 2), x2=st.floats(-2, 2), target=st.integers(0, 1))


@st.composite
def descents(draw):
    shape, count = draw(st.sampled_from(list(LANDSCAPES)))
    racers = draw(st.lists(st.sampled_from(list(RACERS)), min_size=1, unique=True))
    return DescentState(
        shape=shape,
        weights=count,
        start=[draw(st.floats(*limits)) for limits in LANDSCAPES[shape, count].ranges.values()],
        rate=draw(st.floats(0, MAX_RATE)),
        momentum=draw(st.floats(0, 1)),
        racers=racers,
        followed=draw(st.sampled_from(racers)),
        step=draw(st.integers(0, STEPS)),
        surface=draw(st.booleans()),
    )


STATES = {
    "course": st.builds(CourseState, lesson=st.sampled_from(["", "xor"]), place=st.integers(0, 9)),
    "join": st.builds(JoinState, code=st.text(max_size=8)),
    "teach": st.builds(TeachState, lesson=st.sampled_from(["", "xor"]), starting=st.booleans()),
    "board": st.builds(BoardState, code=st.text(max_size=6), view=any_of(BoardState, "view")),
    "home": st.builds(HomeState, pixels=st.text("01", min_size=9, max_size=9)),
    "perceptron": st.builds(
        PerceptronState,
        network=any_of(PerceptronState, "network"),
        points=st.lists(plane_points, min_size=1, max_size=neurons.MAX_POINTS),
        start=step_neurons,
        rate=st.floats(0.01, 1),
        updates=st.integers(0, MAX_UPDATES),
        layer=st.tuples(step_neurons, step_neurons, step_neurons),
        table=st.booleans(),
    ),
    "descent": descents(),
    "sigmoid": st.builds(
        SigmoidState,
        mover=any_of(SigmoidState, "mover"),
        u=st.floats(-10, 10),
        beta=st.floats(0.2, 5),
        others=st.lists(st.sampled_from(["bipolar", "tanh", "relu", "linear"]), unique=True),
        neuron=st.builds(Neuron, x1=st.floats(-1, 1), w2=st.floats(-3, 3), b=st.floats(-4, 4)),
        view=any_of(SigmoidState, "view"),
    ),
    "calculator": st.builds(
        CalculatorState,
        start=exercises().map(lambda problem: problem.but(rate=0.01)),
        applied=st.integers(0, 6),
        in_table=st.integers(0, 30),
        table_page=st.integers(0, 3),
        pattern=st.integers(0, 5),
        conventions=conventions,
        phase=st.sampled_from(list(PHASE_NAMES)),
        step=st.integers(0, 20),
        focus=st.sampled_from(["", "x1", "o1"]),
        guessing=st.booleans(),
        view=any_of(CalculatorState, "view"),
    ),
    "train": st.builds(
        TrainState,
        data=sources,
        recipe=recipes,
        pace=any_of(TrainState, "pace"),
        kept=st.lists(experiments, max_size=5),
        view=any_of(TrainState, "view"),
    ).flatmap(lambda state: experiments.map(lambda run: state.but(run=run.but(data=state.data)))),
    "test": experiments.flatmap(
        lambda network: st.builds(
            TestState,
            task=st.just(network.data.kind),
            network=st.just(network),
            picture=st.none() | st.builds(Picture, centred=greys, uncentred=greys),
            digit_from=st.sampled_from(["photo", "example"]),
            shape_from=st.sampled_from(["grid", "example"]),
            grid=st.text("01", max_size=64),
            example=st.integers(1, 10_000),
            typed=st.lists(st.tuples(st.integers(0, 3), st.text(max_size=20)), max_size=3),
            centring=st.booleans(),
            disturbance=st.builds(Disturbance, degrees=st.integers(-180, 180), noise=st.floats(0, 1)),
            view=any_of(TestState, "view"),
        )
    ),
    "labs": st.builds(LabState, lab=st.sampled_from(list(LABS)), guess=st.none() | st.integers(0, 2), seed=seeds),
    "practice": st.builds(
        lambda level, seed, **more: PracticeState(level=level, seed=seed, problem=generate(level, seed), **more),
        st.sampled_from(list(LEVELS)),
        seeds,
        answers=answers,
        marked=answers,
        hint=st.booleans(),
        view=any_of(PracticeState, "view"),
    ),
}
