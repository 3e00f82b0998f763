"""One page's score as a weighted sum of its embedding, so that it can be shared out.

Scores are cosines, and so not linear. But all that is not linear in them is a few lengths by which
the page is divided, and with those held at the page's own, the sum is exact.
"""

from typing import NamedTuple

import numpy as np

from hwfast.matching.embeddings import Vectors
from hwfast.matching.projection import Projection
from hwfast.matching.whitening import Whitening


class LinearScore(NamedTuple):
    """The score is `weights @ (vector - centre)`."""

    score: float
    vector: Vectors
    centre: Vectors
    weights: Vectors


def linear_template_score(project: Projection, template: Vectors, vector: Vectors) -> LinearScore:
    centre = project.standardise.centre
    centred = vector - centre
    gains = project.standardise.gains(centred[None])[0]
    place, scaled = project.axes @ (centred * gains), project(vector[None])[0]
    shrink = scaled @ place / max(place @ place, np.float32(1e-24))
    weights = template @ project.axes * gains * shrink
    return LinearScore(float(scaled @ template), vector, centre, weights)


def linear_cosine(whitening: Whitening, vector: Vectors, others: Vectors) -> LinearScore:
    """The mean of the whitened cosines with some other pages."""
    centred = np.vstack([vector, others]) - whitening.centre
    lengths = np.sqrt(whitening.squared_lengths(centred))
    weights = (whitening.filters(centred[1:]) / lengths[1:, None]).mean(axis=0) / lengths[0]
    return LinearScore(float(weights @ centred[0]), vector, whitening.centre, weights)
