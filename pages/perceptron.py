from bpnn.ui.framework.frame import page
from bpnn.ui.perceptron.scene import show
from bpnn.ui.perceptron.state import PerceptronState

HINT = "Drag the line or the arrow until every point is on its own colour."
CONTROLS = {
    "network": "One neuron or a hidden layer",
    "gates": "AND, OR and XOR",
    "points": "Moving and adding points",
    "weights": "Setting the weights by hand",
    "rule": "The learning rule",
    "rate": "Learning rate",
    "solution": "Show a solution, and Try it yourself",
    "calculator": "Open in the Calculator",
}

with page("perceptron", PerceptronState, HINT, CONTROLS) as screen:
    show(screen)
