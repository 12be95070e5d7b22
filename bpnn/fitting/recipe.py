"""Training settings, declared once with their bounds. Widgets, links, files and flags all read this."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bpnn.activations import HIDDEN_ACTIVATIONS, OUTPUT_ACTIVATIONS
from bpnn.errors import InputError
from bpnn.formats.checked import Checked, OneOf
from bpnn.losses import check_pair
from bpnn.optimizers import OPTIMIZERS

HiddenActivation = Annotated[str, OneOf(HIDDEN_ACTIVATIONS)]
OutputActivation = Annotated[str, OneOf(OUTPUT_ACTIVATIONS)]
Rate = Annotated[float, Field(ge=1e-9, le=1000)]
Epochs = Annotated[int, Field(ge=1, le=100_000)]
Seed = Annotated[int, Field(ge=0, le=2**32 - 1)]
Update = Annotated[int, Field(ge=0, le=10**12)]


class Recipe(Checked):
    """All that decides a run, apart from the data. The same recipe on the same data gives the same weights."""

    hidden: tuple[Annotated[int, Field(ge=1, le=2048)], ...] = Field(
        (128,), max_length=10, title="Hidden layers", description="Neurons in each hidden layer, such as 128,64."
    )
    activation: HiddenActivation = Field(
        "relu", title="Hidden activation", description="The function that turns a hidden neuron's sum into its output."
    )
    output: OutputActivation = Field(
        "softmax", title="Output activation", description="The function of the last layer. Softmax gives probabilities."
    )
    loss: Literal["half-squared", "squared", "cross-entropy"] = Field(
        "cross-entropy", title="Loss", description="How the error of an answer is measured."
    )
    optimizer: Annotated[str, OneOf(OPTIMIZERS)] = Field(
        "sgd", title="Optimiser", description="The rule that turns gradients into changes of the weights."
    )
    momentum: float = Field(
        0.9, ge=0, le=0.999, title="Momentum", description="The share of its speed that the momentum optimiser keeps."
    )
    schedule: Literal["constant", "decay"] = Field(
        "decay", title="Rate schedule", description="With decay, the rate falls in a straight line to 0 by the end."
    )
    rate: Rate = Field(0.6, title="Learning rate", description="How far each update moves the weights.")
    batch: int = Field(
        64,
        ge=0,
        le=1_000_000,
        title="Batch size",
        description="Examples for each update: 1 is online, 0 is all of them.",
    )
    epochs: Epochs = Field(
        8, title="Epoch limit", description="An epoch is one pass through all the training examples."
    )
    tolerance: float = Field(
        0.0, ge=0, le=100, title="Tolerance", description="Stop when the training loss is at or under this. 0 is off."
    )
    seed: Seed = Field(0, title="Seed", description="Picks the first weights and the order of the examples.")
    biases: bool = Field(True, title="Biases", description="Give each neuron a bias.")
    initial_scale: float = Field(
        1.0,
        ge=0,
        le=1000,
        title="Initial scale",
        description="Multiplies the random first weights. 0 makes them all 0.",
    )
    l2: float = Field(
        0.0, ge=0, le=10, title="L2 penalty", description="Pulls weights towards 0, which works against overfitting."
    )
    train_size: int = Field(
        0, ge=0, le=10_000_000, title="Training examples", description="Learn from only this many. 0 is all of them."
    )
    validation: bool = Field(
        False,
        title="Validation",
        description="Hold out a fifth of the training examples, and keep the epoch with the lowest loss on them.",
    )
    one_output: bool = Field(
        False, title="One output", description="For two classes: a single neuron, off for one and on for the other."
    )
    augment: bool = Field(
        False, title="Augmentation", description="Turn, stretch and bend each picture afresh whenever it is shown."
    )
    rate_changes: tuple[tuple[Update, Rate], ...] = Field(
        (), max_length=30, description="(update, rate): the rate that takes over after that many updates."
    )
    decaying_changes: int = Field(
        0, ge=0, le=30, description="So many of the first rate changes decay, as all did in format 1. The rest hold."
    )
    further: tuple[Epochs, ...] = Field(
        (),
        max_length=30,
        description="Epochs added each time that the run had stopped. The tolerance no longer applies.",
    )

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        check_pair(self.loss, self.output)
        if self.one_output and self.output == "softmax":
            raise InputError("Softmax of one output is always 1. Choose another output activation, such as sigmoid.")
        if list(self.rate_changes) != sorted(dict(self.rate_changes).items()):
            raise InputError("Rate changes must be in order, one an update.")
        return self

    @property
    def activations(self) -> tuple[str, ...]:
        return (self.activation,) * len(self.hidden) + (self.output,)

    def rate_after(self, updates: int) -> tuple[float, bool]:
        """The rate in force, before any decay, and whether it decays."""
        rates = [self.rate, *(rate for start, rate in self.rate_changes if start <= updates)]
        return rates[-1], self.schedule == "decay" and len(rates) - 1 <= self.decaying_changes

    def with_rate_from(self, update: int, rate: float) -> Self:
        earlier = [change for change in self.rate_changes if change[0] < update]
        return self.but(
            rate_changes=[*earlier, (update, rate)], decaying_changes=min(self.decaying_changes, len(earlier))
        )

    def as_begun(self) -> Self:
        """Without what was changed on the way."""
        return self.but(rate_changes=(), decaying_changes=0, further=())
