"""Why a run stopped or went wrong, as its history tells it."""

from bpnn.fitting.run import Run
from bpnn.formats.text import counted

GUESSING_MARGIN = 0.06  # of the way from guessing to all right


def why_it_stopped(run: Run) -> str:
    epochs, loss = counted(round(run.epoch), "epoch"), run.history[-1].on_curve.train.loss
    if run.stop == "diverged":
        return f"Diverged at update {run.updates:,}: {_why_it_diverged(run)}"
    if not run.kept:
        loss = run.history[-1].train.loss
    if run.stop == "tolerance":
        reached = f"the training loss {loss:.4g} is at or under {run.tolerance:g}"
        sentences = [f"Reached the tolerance after {epochs}: {reached}."]
    else:
        sentences = [f"Stopped at the limit of {epochs}."]
        if run.tolerance:
            sentences.append(f"The training loss {loss:.4g} is still above the tolerance {run.tolerance:g}.")
    if run.kept:
        best = run.kept.updates // run.updates_per_epoch
        sentences.append(f"It keeps the weights of epoch {best:,}, which had the lowest validation loss.")
    if is_guessing(run):
        guess = "always saying the mean" if run.history[-1].train.r2s else f"guessing ({run.guessing:.0%})"
        sentences.append(f"It is no better than {guess}: {_why_it_failed(run)}")
    return " ".join(sentences)


def _why_it_diverged(run: Run) -> str:
    overshoot = "each step overshot further than the last, until the numbers grew too large to hold"
    cause, cure = (
        (overshoot, "lower learning rate")
        if run.history[0].train.loss < 1e6
        else ("the first weights gave numbers too large to work with", "lower initial scale")
    )
    return f"{cause}. The last finite weights are kept. Try a {cure}."


def is_guessing(run: Run) -> bool:
    hardly_better = run.guessing + GUESSING_MARGIN * (1 - run.guessing)
    return run.stop == "epochs" and run.guessing < 1 and run.history[-1].train.merit <= hardly_better


def _why_it_failed(run: Run) -> str:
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
    if run.kept and run.kept.loss < last.on_curve.scores["validation"].loss:
        return "what it learned after that did not hold for new examples. These inputs may say little about the answer."
    return "the loss has hardly moved. Try more epochs, another learning rate or other hidden layers."
