"""Learning vector quantisation as a scikit-learn classifier."""

from collections import deque
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from hwfast.kernels.learning import nearest_prototypes
from hwfast.options import check_count
from hwfast.prototypes import train_prototypes

_FLOATS = (np.float64, np.float32)


class LVQ(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Kohonen's LVQ1, started from k-means in each class. The nearest prototype gives the class.

    Args:
        prototypes_per_class: A class with fewer distinct samples gets fewer.
        clusters_per_class: Make this many clusters, and keep the tightest as prototypes.
        epochs: Passes over the samples, each in a fresh order.
        learning_rate: The first step's rate, which falls evenly to zero.
        standardise: Measure distances in each feature's standard deviations.
        random_state: Seeds k-means and the order of the samples.

    Attributes:
        prototypes_: One a row, in the features' own units.
        prototype_labels_: The class of each.
        mean_, scale_: What is subtracted from each feature, and what it is then divided by.
    """

    def __init__(
        self,
        prototypes_per_class: int = 10,
        *,
        clusters_per_class: int | None = None,
        epochs: int = 20,
        learning_rate: float = 0.01,
        standardise: bool = True,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.prototypes_per_class = prototypes_per_class
        self.clusters_per_class = clusters_per_class
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.standardise = standardise
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        keep = clusters = check_count("prototypes_per_class", self.prototypes_per_class)
        if self.clusters_per_class is not None:
            clusters = check_count("clusters_per_class", self.clusters_per_class, least=keep)
        samples, labels = validate_data(self, X, y, dtype=_FLOATS)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        scaler = StandardScaler(with_std=self.standardise).fit(samples)
        self.mean_ = scaler.mean_
        self.scale_ = scaler.scale_ if self.standardise else np.ones_like(self.mean_)
        training = train_prototypes(
            self._scaled(samples),
            codes,
            clusters=clusters,
            keep=keep,
            epochs=self.epochs,
            learning_rate=self.learning_rate,
            seed=check_random_state(self.random_state).randint(2**31 - 1),
        )
        prototypes, owners = deque(training, maxlen=1).pop()
        self.prototypes_ = prototypes * self.scale_ + self.mean_
        self.prototype_labels_: NDArray[Any] = classes[owners]
        self.classes_ = classes
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        nearest, _ = nearest_prototypes(*self._scaled_with_prototypes(X))
        return self.prototype_labels_[nearest]

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """Give minus the squared distance to each class's nearest prototype.

        With two classes there is one number a sample: the second class's lead over the first.
        """
        samples, prototypes = self._scaled_with_prototypes(X)
        by_class = (prototypes[self.prototype_labels_ == label] for label in self.classes_)
        scores = -np.column_stack([nearest_prototypes(samples, own)[1] for own in by_class])
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def _scaled_with_prototypes(
        self, X: ArrayLike
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        check_is_fitted(self, "classes_")
        samples = validate_data(self, X, dtype=_FLOATS, reset=False)
        return self._scaled(samples), self._scaled(self.prototypes_)

    def _scaled(self, rows: NDArray[np.floating]) -> NDArray[np.float32]:
        return np.ascontiguousarray((rows - self.mean_) / self.scale_, np.float32)
