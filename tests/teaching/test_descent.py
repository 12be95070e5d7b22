import numpy as np
import pytest
from hypothesis import given
from scipy.optimize import minimize

from bpnn.errors import InputError
from bpnn.optimizers import Adam
from bpnn.teaching.calculator.learner import Learner
from bpnn.teaching.calculator.solution import solve
from bpnn.teaching.calculator.trajectory import Trajectory
from bpnn.teaching.descent.copies import losses, patterns, slopes
from bpnn.teaching.descent.landscapes import LANDSCAPES
from bpnn.teaching.descent.race import MAX_RATE, RACERS, STEPS, descend, problem_at
from bpnn.teaching.descent.working import next_step
from bpnn.training import learn
from bpnn.ui.descent.state import DescentState
from bpnn.ui.descent.terrain import terrain
from tests.support.states import descents

every_landscape = pytest.mark.parametrize("landscape", LANDSCAPES.values(), ids=map(str, LANDSCAPES))
FORMULAS = {
    "y = w·x": lambda x, w: w * x,
    "y = w·x + b": lambda x, w, b: w * x + b,
    "y = sigmoid(w·x)": lambda x, w: 1 / (1 + np.exp(-w * x)),
    "y = sigmoid(w·x + b)": lambda x, w, b: 1 / (1 + np.exp(-w * x - b)),
    "y = max(0, w·x)": lambda x, w: max(0, w * x),
    "y = w₂·sigmoid(w₁·x)": lambda x, w1, w2: w2 / (1 + np.exp(-w1 * x)),
}


def by_hand(landscape, point):
    return np.mean([(t - FORMULAS[landscape.formula](x, *point)) ** 2 / 2 for x, t in landscape.data.items()])


def as_float(written):
    return float(written.replace("−", "-").replace("×10^{", "e").rstrip("}"))


def anywhere(landscape, count):
    return np.random.default_rng(0).uniform(*np.transpose([*landscape.ranges.values()]), (count, len(landscape.start)))


def path(landscape, racer="plain", rate=None, steps=STEPS):
    settings = map(np.array, ([landscape.start], [rate or landscape.rate], [0.7]))
    return descend(landscape.problem, racer, *settings, steps)[0]


def curvatures(landscape):
    inputs = np.array([[x, 1][: len(landscape.start)] for x in landscape.data])
    return np.linalg.eigvalsh(inputs.T @ inputs / len(inputs))


@every_landscape
def test_losses_and_slopes_are_those_of_the_formula_on_screen(landscape):
    points, nudges = anywhere(landscape, 7), 1e-6 * np.eye(len(landscape.start))
    assert losses(landscape.problem, points) == pytest.approx([by_hand(landscape, p) for p in points])
    differences = [[(by_hand(landscape, p + h) - by_hand(landscape, p - h)) / 2e-6 for h in nudges] for p in points]
    assert slopes(landscape.problem, points) == pytest.approx(np.array(differences), abs=1e-7)


@every_landscape
@pytest.mark.parametrize("racer", RACERS)
def test_copies_side_by_side_end_where_each_would_alone(landscape, racer):
    starts, rates, momenta = anywhere(landscape, 3), np.array([0.02, 0.1, 0.05]), np.array([0.9, 0.0, 0.5])
    together = descend(landscape.problem, racer, starts, rates, momenta, STEPS)[:, -1]
    for start, rate, momentum, end in zip(starts, rates, momenta, together, strict=True):
        problem, _ = problem_at(landscape.problem, racer, start[None], 0, rate, momentum)
        alone = Learner(problem)
        if racer == "adam":
            batches = [(*patterns(problem), rate, False)] * STEPS
            learn(alone.network, Adam(alone.network.parameters), batches, problem.loss, alone.loss, 0)
        else:
            alone.advance(STEPS)
        assert end == pytest.approx(alone.values, abs=1e-9)


@pytest.mark.parametrize("key", [("bowl", 1), ("bowl", 2), ("valley", 1), ("valley", 2)])
def test_the_marked_rate_parts_convergence_from_divergence(key):
    landscape = LANDSCAPES[key]
    assert landscape.critical_rate == pytest.approx(2 / curvatures(landscape).max())
    assert landscape.rate < landscape.critical_rate < landscape.top_rate
    under, over = (path(landscape, rate=share * landscape.critical_rate, steps=2000)[-1:] for share in (0.99, 1.01))
    assert abs(slopes(landscape.problem, under)).max() < 1e-9
    assert losses(landscape.problem, over)[0] > 1e9


def test_the_valley_is_narrow_and_momentum_gets_along_it():
    bowl, valley = (curvatures(LANDSCAPES[shape, 2]) for shape in ("bowl", "valley"))
    assert bowl[1] / bowl[0] < 1.5
    assert valley[1] / valley[0] > 50
    landscape = LANDSCAPES["valley", 2]
    bottom = np.polyfit(list(landscape.data), list(landscape.data.values()), 1)
    assert np.linalg.norm(path(landscape, "momentum")[-1] - bottom) < 0.02
    assert np.linalg.norm(path(landscape)[-1] - bottom) > 0.5


@pytest.mark.parametrize("weights", [1, 2])
def test_plain_descent_crawls_on_the_plateau_and_adam_leaves_it(weights):
    landscape = LANDSCAPES["plateau", weights]
    first = by_hand(landscape, landscape.start)
    assert by_hand(landscape, path(landscape)[-1]) > 0.9 * first
    assert by_hand(landscape, path(landscape, "adam")[-1]) < 0.2 * first


@pytest.mark.parametrize("weights", [1, 2])
def test_there_are_two_minima_and_the_start_leads_to_the_worse(weights):
    landscape = LANDSCAPES["minima", weights]
    limits = list(landscape.ranges.values())
    found = [minimize(lambda p: by_hand(landscape, p), p, bounds=limits, tol=1e-14) for p in anywhere(landscape, 20)]
    better, worse = sorted({round(result.fun, 4) for result in found})
    marked = sorted(by_hand(landscape, point) for point in terrain(landscape).minima)
    assert marked == pytest.approx([better, worse], abs=1e-3)
    assert worse > 1.2 * better
    assert all(low < w < high for result in found for w, (low, high) in zip(result.x, limits, strict=True))
    assert by_hand(landscape, path(landscape, steps=2000)[-1]) == pytest.approx(worse, abs=1e-3)


def test_one_pattern_at_a_time_goes_uphill_where_the_batch_never_does():
    bowl = LANDSCAPES["bowl", 2]
    batch, online = (np.diff(losses(bowl.problem, path(bowl, racer))) for racer in ("plain", "online"))
    assert (batch < 0).all()
    assert (online > 0).sum() > 5


def test_the_second_step_with_momentum_is_written_out():
    # E = ½·1.25·(w − 0.9)² + a constant, from w = −1.5: the first step is 0.3·3, and the next slope is 1.25·(−1.5)
    state = DescentState().moved_to("bowl", 1)
    assert next_step(state.landscape, "momentum", state.path("momentum"), 1, 0.3, 0.7) == [
        ("new w", "w − η·∂E/∂w + m·Δw", "−0.6 − 0.3·(−1.875) + 0.7·0.9", "0.5925")
    ]


@given(descents())
def test_the_calculator_gets_the_loss_and_the_step_that_are_shown(state):
    state = state.but(rate=min(state.rate, state.landscape.rate / 2), step=min(state.step, STEPS - 1))
    route, (problem, applied) = state.path(state.followed), state.for_the_calculator()
    here, following = route[state.step : state.step + 2]
    position = Trajectory(problem).after(applied)
    assert Learner(problem, position).loss() == pytest.approx(by_hand(state.landscape, here))
    after = np.concatenate([part.ravel() for part in solve(problem, position).network_after.parameters])
    lines = next_step(state.landscape, state.followed, route, state.step, state.rate, state.momentum)
    assert [as_float(line[-1]) for line in lines] == pytest.approx(after, abs=1e-4, rel=1e-3)
    if state.followed != "adam":
        assert after == pytest.approx(following)


@every_landscape
def test_the_highest_rate_overflows_nothing(landscape):
    corner = np.array([[low for low, _ in landscape.ranges.values()]])
    for racer in RACERS:
        ends = descend(landscape.problem, racer, corner, np.array([MAX_RATE]), np.ones(1), STEPS + 1)[:, -1]
        assert np.isfinite(losses(landscape.problem, ends)).all()


def test_a_point_that_has_flown_off_is_refused_plainly():
    bowl = LANDSCAPES["bowl", 2]
    with pytest.raises(InputError, match="Choose an earlier step"):
        problem_at(bowl.problem, "plain", path(bowl, rate=5), STEPS, 5, 0)
