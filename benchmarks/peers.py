"""One training recipe in each library: float32, ReLU, softmax with cross-entropy, shuffled batches.

Each function takes the data and the settings, and returns one that trains an epoch and one that predicts.
Libraries are imported inside, so that a cold start pays for its own alone.
"""

import warnings
from itertools import pairwise

import numpy as np


def scikit_learn(x, labels, hidden, batch, rate, optimizer):
    from sklearn.neural_network import MLPClassifier

    warnings.simplefilter("ignore")
    model = MLPClassifier(
        (hidden,),
        solver="adam" if optimizer == "adam" else "sgd",
        momentum=0.9 * (optimizer == "momentum"),
        nesterovs_momentum=False,
        alpha=0,
        batch_size=batch,
        learning_rate_init=rate,
        random_state=0,
    )
    return lambda: model.partial_fit(x, labels, classes=np.arange(10)), model.predict


def pytorch(x, labels, hidden, batch, rate, optimizer):
    import torch

    torch.set_num_threads(1)
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(784, hidden), torch.nn.ReLU(), torch.nn.Linear(hidden, 10))
    for layer in model[::2]:
        torch.nn.init.kaiming_normal_(layer.weight, nonlinearity="relu" if layer is model[0] else "linear")
    if optimizer == "adam":
        rule = torch.optim.Adam(model.parameters(), rate, fused=True)
    else:
        rule = torch.optim.SGD(model.parameters(), rate, momentum=0.9 * (optimizer == "momentum"))
    inputs, targets = torch.from_numpy(x), torch.from_numpy(labels.astype(np.int64))

    def epoch():
        for rows in torch.randperm(len(x)).split(batch):
            rule.zero_grad()
            torch.nn.functional.cross_entropy(model(inputs[rows]), targets[rows]).backward()
            rule.step()

    return epoch, lambda x: model(torch.from_numpy(x)).argmax(1).numpy()


def jitted_jax(x, labels, hidden, batch, rate, optimizer):
    """The whole epoch is one compiled loop, which is JAX at its best. Plain gradient descent only."""
    import jax

    rng = np.random.default_rng(0)
    spreads = ((2 / 784) ** 0.5, (1 / hidden) ** 0.5)
    state = [
        (rng.normal(0, spread, shape).astype(np.float32), np.zeros(shape[1], np.float32))
        for shape, spread in zip(pairwise((784, hidden, 10)), spreads, strict=True)
    ]
    inputs, targets = jax.numpy.asarray(x), jax.nn.one_hot(labels, 10)

    def sums(layers, x):
        return jax.nn.relu(x @ layers[0][0] + layers[0][1]) @ layers[1][0] + layers[1][1]

    @jax.jit
    def compiled_epoch(layers, inputs, targets, order):
        def update(layers, rows):
            def loss(layers):
                return -(targets[rows] * jax.nn.log_softmax(sums(layers, inputs[rows]))).sum(1).mean()

            return jax.tree.map(lambda w, gradient: w - rate * gradient, layers, jax.grad(loss)(layers)), None

        return jax.lax.scan(update, layers, order)[0]

    def epoch():
        order = rng.permutation(len(x))[: len(x) // batch * batch].reshape(-1, batch)
        state[:] = jax.block_until_ready(compiled_epoch(state, inputs, targets, order))

    return epoch, lambda x: np.asarray(sums(state, x).argmax(1))


def bare_products(x, labels, hidden, batch, rate, optimizer):
    """The five matrix products of an update and nothing else: it learns nothing, and is the floor."""
    w1, w2 = np.full((784, hidden), 0.01, np.float32), np.full((hidden, 10), 0.01, np.float32)

    def epoch():
        for row in range(0, len(x), batch):
            rows = x[row : row + batch]
            middle = np.dot(rows, w1)
            out = np.dot(middle, w2)
            np.dot(middle.T, out)
            np.dot(rows.T, np.dot(out, w2.T))

    return epoch, None


PEERS = {"scikit-learn": scikit_learn, "PyTorch": pytorch, "JAX": jitted_jax}
