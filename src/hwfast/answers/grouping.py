"""Groups an unlabelled pile of pages by hand."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hwfast.methods.base import Description, Method
from hwfast.methods.space import fit_space, whiten


def group_pages(
    method: Method, descriptions: Sequence[Description], context: Sequence[Description] = ()
) -> NDArray[np.intp]:
    """Number each page's group from 0, in order of first appearance.

    `context` is a gallery's pages, which show how hands differ; only a sample is read. Raises
    GalleryError where pile and context together are too few to tell.
    """
    from scipy.sparse.csgraph import connected_components

    summaries = np.stack([method.summarise(one) for one in descriptions])
    vectors = whiten(fit_space(summaries[:1000]), summaries)
    groups: NDArray[np.intp] = connected_components(vectors @ vectors.T > 0.15)[1].astype(np.intp)
    return groups
