"""Why a run went wrong, as its history tells it."""

from bpnn.fitting.run import Run

GUESSING_MARGIN = 0.06  # of the way from guessing to all right


def why_it_diverged(run: Run) -> str:
    overshoot = "each step overshot further than the last, until the numbers grew too large to hold"
    cause, cure = (
        (overshoot, "lower learning rate")
        if run.history[0].train.loss < 1e6
        else ("the first weights gave numbers too large to work with", "lower initial scale")
    )
    return f"{cause}. The last finite weights are kept. Try a {cure}."


def is_guessing(run: Run) -> bool:
    return run.history[-1].train.accuracy <= run.guessing + GUESSING_MARGIN * (1 - run.guessing)


def why_it_failed(run: Run) -> str:
    first, last = run.history[0], run.history[-1]
    stuck_at_first, stuck = (max(layer.stuck for layer in point.layers) for point in (first, last))
    if run.recipe.initial_scale == 0 and run.recipe.hidden:
        return "neurons that start equal stay equal. Try an initial scale of 1."
    if stuck_at_first > 0.6 and run.recipe.initial_scale > 1:
        return "the first weights were so large that the neurons were saturated. Try a lower initial scale."
    if max(point.train.loss for point in run.history) > 1.25 * first.train.loss:
        return "the steps overshot, and the loss rose above where it began. Try a lower learning rate."
    if stuck > max(0.6, stuck_at_first + 0.25):
        return f"the steps overshot, and left {stuck:.0%} of a layer's neurons stuck. Try a lower learning rate."
    return "the loss has hardly moved. Try more epochs, another learning rate or other hidden layers."
