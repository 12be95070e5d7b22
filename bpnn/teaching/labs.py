"""Ways to break training on purpose. Each lab asks for a prediction, then runs bad and good recipes on one seed."""

from dataclasses import dataclass
from typing import Any, Literal

from bpnn.fitting.history import SplitName
from bpnn.fitting.recipe import Recipe


@dataclass(frozen=True)
class Lab:
    title: str
    question: str
    options: tuple[str, ...]
    answer: int
    explanation: str
    data: str
    shared: dict[str, Any]
    runs: dict[str, dict[str, Any]]  # what sets each run apart; the good one is last
    evidence: Literal["inside", "gradient", "stuck", "loss"]  # what to show of each run
    compared: tuple[SplitName, Literal["loss", "merit"]] = ("train", "loss")

    def recipes(self, seed: int) -> dict[str, Recipe]:
        return {name: Recipe.checked({**_PLAIN, **self.shared, **own, "seed": seed}) for name, own in self.runs.items()}


# Spelled out, so that no change of a default can change what a lab shows.
_PLAIN = {
    "hidden": (8,),
    "activation": "tanh",
    "output": "softmax",
    "loss": "cross-entropy",
    "optimizer": "sgd",
    "schedule": "constant",
    "batch": 20,
    "initial_scale": 1,
}

LABS = {
    "zeros": Lab(
        "All-zero weights",
        "Every weight starts at exactly 0. What will the eight hidden neurons learn?",
        ("Eight different things, only more slowly", "All the same thing", "More than with random weights"),
        1,
        "Neurons that start equal get equal gradients, so they stay equal for ever. Eight copies of one neuron can "
        "draw only one straight line, and no line separates the circles. Random first weights break the tie.",
        "circles",
        {"activation": "sigmoid", "rate": 1, "epochs": 80},
        {"All weights 0": {"initial_scale": 0}, "Random weights": {}},
        "inside",
    ),
    "rate": Lab(
        "Learning rate",
        "One network is trained with the rates 0.001, 100 and 0.3. What does rate 100 do to the loss?",
        ("It falls smoothly, and fastest", "It leaps about, at times far above where it began", "It stays where it is"),
        1,
        "The gradient gives the slope only where the weights stand. At rate 100 each step flies far past the valley, "
        "so any good result is luck. At rate 0.001 each step is right, but too small to get anywhere in time.",
        "circles",
        {"epochs": 40},
        {"Rate 0.001": {"rate": 0.001}, "Rate 100": {"rate": 100}, "Rate 0.3": {"rate": 0.3}},
        "inside",
    ),
    "saturation": Lab(
        "Saturation",
        "The first weights are 50 times as large as usual. How will a sigmoid network learn?",
        ("Faster: large weights give large gradients", "Just the same", "Hardly at all"),
        2,
        "Large weights give large sums u, where the sigmoid is flat. Every δ is multiplied by that slope f′ ≈ 0, so "
        "even a badly wrong neuron barely moves. Most neurons here are saturated from the first update on.",
        "demo",
        {
            "hidden": (5,),
            "activation": "sigmoid",
            "output": "sigmoid",
            "loss": "half-squared",
            "rate": 1,
            "batch": 1,
            "epochs": 100,
        },
        {"Weights × 50": {"initial_scale": 50}, "Usual weights": {}},
        "stuck",
    ),
    "vanishing": Lab(
        "Vanishing gradients",
        "A network has six hidden sigmoid layers. Which layer gets the smallest gradients?",
        ("The first, next to the inputs", "The last, next to the loss", "They all get about the same"),
        0,
        "On its way back, δ is multiplied at each layer by a slope of at most ¼. After six layers, less than a "
        "hundredth is left, so the first layers learn next to nothing. The slope of tanh reaches 1, so δ survives.",
        "circles",
        {"hidden": (8,) * 6, "rate": 0.1, "epochs": 40},
        {"Sigmoid": {"activation": "sigmoid"}, "Tanh": {}},
        "gradient",
    ),
    "xor": Lab(
        "XOR",
        "XOR has only four examples. Can a network with no hidden layer get them all right?",
        ("Yes, quickly", "Yes, given enough epochs", "No, never"),
        2,
        "With no hidden layer the boundary is one straight line, and no line has two opposite corners on one side "
        "and the other two on the other. The network settles for ½ everywhere. A hidden layer bends the line.",
        "xor",
        {"rate": 0.3, "batch": 4, "epochs": 600},
        {"No hidden layer": {"hidden": ()}, "8 hidden neurons": {}},
        "inside",
    ),
    "overfitting": Lab(
        "Overfitting",
        "A network studies just 100 digits, 100 times each. What happens to its loss on digits that it has not seen?",
        ("It keeps falling, like the training loss", "It falls, and then rises again", "It never falls"),
        1,
        "The network learns its 100 pictures by heart: all of them are right, while on new digits it only grows "
        "surer of its mistakes. The same number of updates on 10,000 digits keeps training and test close together.",
        "mnist",
        {"hidden": (64,), "activation": "relu", "optimizer": "adam", "rate": 0.01},
        {"100 digits": {"train_size": 100, "epochs": 100}, "10,000 digits": {"train_size": 10_000, "epochs": 1}},
        "loss",
        ("test", "merit"),
    ),
    "losses": Lab(
        "Squared or cross-entropy",
        "Two sigmoid networks differ only in their loss. Which one's accuracy rises sooner?",
        ("Squared error", "Cross-entropy", "Neither: they have the same best answer"),
        1,
        "With squared error the output δ is (y − t)·f′, and f′ is at most ¼, and tiny when the output is surely "
        "wrong. Cross-entropy cancels f′ and leaves δ = y − t. So its gradients start larger.",
        "mnist",
        {"hidden": (30,), "activation": "sigmoid", "output": "sigmoid", "rate": 0.2, "train_size": 1000, "epochs": 12},
        {"Squared error": {"loss": "half-squared"}, "Cross-entropy": {}},
        "gradient",
        ("test", "merit"),
    ),
}
