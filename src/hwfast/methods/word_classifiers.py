"""Networks and one-versus-all SVMs: trained by scikit-learn, kept and run as plain arrays."""

import warnings

import numpy as np
from numpy.typing import NDArray

from hwfast.methods.base import Model
from hwfast.methods.word_scaling import squared_distances

Words = NDArray[np.float32]

NETWORK_SETTINGS = {"activation": "tanh", "alpha": 0.1, "learning_rate_init": 0.01}


def fit_networks(
    words: Words,
    writers: NDArray[np.intp],
    *,
    count: int,
    hidden_units: int,
    epochs: int,
    seed: int,
) -> Model:
    """Train networks with one hidden layer, each from its own random start."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    # A handful of words would give too few steps to learn anything.
    repeats = -(-1000 // len(words))
    words, writers = np.tile(words, (repeats, 1)), np.tile(writers, repeats)
    layers = []
    for start in np.random.SeedSequence(seed).generate_state(count):
        network = MLPClassifier(
            (hidden_units,), **NETWORK_SETTINGS, max_iter=epochs, random_state=start
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(words, writers)
        (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
        if output.shape[1] == 1:  # For two writers it has one unit: the log odds of the second.
            output, output_bias = output * [-0.5, 0.5], output_bias * [-0.5, 0.5]
        layers.append((hidden, hidden_bias[None], output, output_bias[None]))
    names = "hidden", "hidden_bias", "output", "output_bias"
    stacks = zip(names, zip(*layers, strict=True), strict=True)
    return {name: np.array(stack, np.float32) for name, stack in stacks}


def run_networks(model: Model, words: Words) -> NDArray[np.float32]:
    """Give each network's log probability of each writer: (network, word, writer)."""
    hidden = np.tanh(words @ model["hidden"] + model["hidden_bias"])
    logits = hidden @ model["output"] + model["output_bias"]
    logits -= logits.max(axis=2, keepdims=True)
    logs: NDArray[np.float32] = logits - np.log(np.exp(logits).sum(axis=2, keepdims=True))
    return logs


def fit_linear_svms(words: Words, writers: NDArray[np.intp], *, cost: float) -> Model:
    """Train a linear SVM for each writer against the rest."""
    from sklearn.svm import LinearSVC

    machines = LinearSVC(C=cost, class_weight="balanced", dual=False).fit(words, writers)
    sides = [-1, 1] if writers.max() == 1 else 1
    return {
        "weights": (machines.coef_.T * sides).astype(np.float32),
        "bias": (machines.intercept_ * sides).astype(np.float32),
    }


def fit_rbf_svms(
    words: Words, writers: NDArray[np.intp], *, cost: float, gamma: float | None
) -> Model:
    """Train an SVM with a Gaussian kernel for each writer against the rest."""
    from sklearn.svm import SVC

    gamma = gamma or 1 / (float(words.var(axis=0).sum()) or 1)
    weights = np.zeros((len(words), writers.max() + 1), np.float32)
    bias = np.zeros(weights.shape[1], np.float32)
    for writer in range(len(bias)):
        machine = SVC(C=cost, gamma=gamma).fit(words, writers == writer)
        weights[machine.support_, writer] = machine.dual_coef_[0]
        bias[writer] = machine.intercept_[0]
    used = weights.any(axis=1)
    return {
        "support": words[used],
        "gamma": np.array([gamma], np.float32),
        "weights": weights[used],
        "bias": bias,
    }


def run_svms(model: Model, words: Words) -> NDArray[np.float32]:
    """Give each word's margin in each writer's machine: (word, writer)."""
    if "support" in model:
        words = np.exp(-model["gamma"] * squared_distances(words, model["support"]))
    margins: NDArray[np.float32] = words @ model["weights"] + model["bias"]
    return margins
