"""The Calculator's open update as a notebook, in which autograd checks every δ, gradient and new weight."""

from bpnn.activations import THRESHOLDS
from bpnn.teaching.calculator.exports import Export
from bpnn.teaching.calculator.learner import Learner
from bpnn.teaching.notation import neuron_names
from bpnn.teaching.notebooks.cells import notebook


def calculator_notebook(export: Export) -> str:
    solution = export.working.solution
    solution.report()  # it refuses numbers that have overflowed
    problem, weights = solution.problem, solution.network.weights
    learning = slice(None if problem.biases_learn else len(weights))
    return notebook(
        "calculator.ipynb.txt",
        problem=problem,
        solution=solution,
        stated=export.stated,
        conventions=export.working.conventions,
        t=Learner(problem).t if problem.is_batch else solution.targets,
        names=[list(layer) for layer in neuron_names(problem.sizes)[1:]],
        thresholds=THRESHOLDS,
        has_corners=not {"relu", *THRESHOLDS}.isdisjoint(problem.activations),
        gradients=solution.whole.gradients.parameters[learning],
        new_weights=solution.network_after.parameters[learning],
    )
