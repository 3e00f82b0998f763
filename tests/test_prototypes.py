import numpy as np
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits

from hwfast.kernels.learning import nearest_prototypes
from hwfast.prototypes import train_prototypes


def stages(samples, labels, **options):
    table = np.array(samples, np.float32).reshape(len(labels), -1)
    options = {"epochs": 0, "learning_rate": 0.1, "seed": 0} | options
    training = train_prototypes(table, np.array(labels), **options)
    return [(prototypes.copy(), owners) for prototypes, owners in training]


def test_the_tightest_clusters_are_kept_and_a_lone_sample_is_not_one():
    samples = [0, 1, 1000, 1020, 2000, 2004, 9000]
    [(prototypes, _)] = stages(samples, [0] * 7, clusters=4, keep=2)
    assert sorted(prototypes.ravel()) == [0.5, 2002]


def test_a_class_with_few_distinct_samples_gets_fewer_prototypes():
    [(prototypes, owners)] = stages([7, 1, 7, 2, 7], [1, 0, 1, 0, 1], clusters=50)
    assert owners.tolist() == [0, 0, 1]
    assert sorted(prototypes.ravel()) == [1, 2, 7]


def test_the_rate_falls_evenly_over_all_steps():
    # The third sample alone is nearest to the first prototype, and pushes it away once an epoch.
    samples, labels = [0, 1000, 1], [0, 1, 1]
    found = stages(samples, labels, clusters=1, epochs=4, learning_rate=1e-3)
    steps = -np.diff([prototypes[0, 0] for prototypes, _ in found])
    assert len(steps) == 4
    assert_allclose(steps, np.array([11, 8, 5, 2]) / 12e3, atol=1.05 / 12e3)


def test_epochs_mend_a_poor_start():
    samples, labels = load_digits(return_X_y=True)
    found = stages(samples, labels, clusters=15, keep=1, epochs=10, learning_rate=0.03)
    errors = [
        np.sum(owners[nearest_prototypes(samples, own)[0]] != labels) for own, owners in found
    ]
    assert errors[-1] < 0.8 * errors[0]
