import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_digits, load_wine
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from hwfast import LVQ


@parametrize_with_checks([LVQ(), LVQ(2, clusters_per_class=4, standardise=False)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("load", "floor"), [(load_wine, 0.93), (load_digits, 0.9)])
def test_defaults_classify_ordinary_tables(load, floor):
    assert cross_val_score(LVQ(), *load(return_X_y=True)).mean() > floor


def test_prototypes_are_in_the_features_own_units():
    samples = 1e9 + np.array([[0, 5], [2, 5], [100, 5], [104, 5]])
    model = LVQ(1, epochs=0).fit(samples, ["a", "a", "b", "b"])
    assert_allclose(model.prototypes_ - 1e9, [[1, 5], [102, 5]], atol=1e-4)
    assert model.prototype_labels_.tolist() == ["a", "b"]


def test_the_seed_decides():
    samples, labels = load_wine(return_X_y=True)
    first, again, other = (LVQ(random_state=s).fit(samples, labels).prototypes_ for s in (1, 1, 2))
    assert_array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("name", "value"),
    [("prototypes_per_class", 0), ("clusters_per_class", 3), ("epochs", -1), ("learning_rate", 2)],
)
def test_bad_parameters_are_named(name, value):
    with pytest.raises(ValueError, match=name):
        LVQ(**{name: value}).fit([[0], [1]], [0, 1])
