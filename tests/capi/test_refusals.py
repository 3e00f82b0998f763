"""Python and C refuse the same arguments in the same words, and a refused call writes nothing."""

import numpy as np
import pytest

from hwfast import capi, kernels
from tests.capi.calls import StatusError, call, pack

INK = np.ones((3, 4), bool)
TABLE = np.float32([[1, 2], [3, 4], [5, 6]])
LABELS = np.arange(3)


def room():
    return np.full(64, 7.0)


def refusal(in_python, name, *arguments):
    """The one message that `in_python()` and the C function `name` both give."""
    arrays = [array for array in arguments if isinstance(array, np.ndarray)]
    before = [array.tobytes() for array in arrays]
    with pytest.raises(ValueError) as python:  # noqa: PT011
        in_python()
    with pytest.raises(StatusError) as c:
        call(name, *arguments)
    assert c.value.status == capi.HWFAST_INVALID_ARGUMENT
    assert str(c.value) == str(python.value)
    assert [array.tobytes() for array in arrays] == before
    return str(c.value)


def place():
    """For a handle, which a failure sets to NULL."""
    return np.zeros(1, np.uintp)


def spoilt(value):
    table = TABLE.copy()
    table[-1, -1] = value
    return table


@pytest.mark.parametrize("shape", [(2**16, 2**15), (1, 2**24 + 1), (2**24 + 1, 0)])
def test_image_sizes(shape):
    grey = np.broadcast_to(np.uint8(0), shape)
    message = refusal(lambda: kernels.binarize(grey), "binarize", room(), *shape, 0, place())
    assert message.startswith(f"the shape {shape} of grey is outside the limits")


@pytest.mark.parametrize("name", ["erode", "dilate", "opening", "closing"])
@pytest.mark.parametrize("size", [(0, 3), (3, -1)])
def test_elements(name, size):
    message = refusal(lambda: getattr(kernels, name)(INK, size), name, pack(INK), *size, place())
    assert message == f"size must be at least (1, 1), not {size}"


@pytest.mark.parametrize("name", ["label", "components", "connectivity_number"])
@pytest.mark.parametrize("value", [-4, 0, 6])
def test_connectivity(name, value):
    kernel = getattr(kernels, name)
    results = {
        "label": (room(), INK.size, room()),
        "components": (place(),),
        "connectivity_number": (room(), INK.size),
    }[name]
    message = refusal(lambda: kernel(INK, connectivity=value), name, pack(INK), value, *results)
    assert message == f"connectivity must be 4 or 8, not {value}"


@pytest.mark.parametrize(
    ("name", "metric", "code"),
    [
        ("distance_transform", 3, 3),
        ("medial_axis", -1, -1),
        ("medial_axis", "euclidean", capi.HWFAST_EUCLIDEAN),
    ],
)
def test_metrics(name, metric, code):
    kernel = getattr(kernels, name)
    message = refusal(lambda: kernel(INK, metric=metric), name, pack(INK), code, room(), INK.size)
    assert message.startswith("metric must be chessboard or cityblock")
    assert message.endswith(f"not {metric}")


@pytest.mark.parametrize("value", [-0.5, np.nan, np.inf])
def test_corner_thresholds(value):
    def in_python():
        kernels.facet_corners(INK, threshold=value)

    message = refusal(in_python, "facet_corners", pack(INK), value, place())
    assert message == f"threshold must be finite and not negative, not {value}"


def refused_search(samples, prototypes):
    arguments = samples, len(samples), prototypes, len(prototypes), samples.shape[1], room(), room()
    return refusal(
        lambda: kernels.nearest_prototypes(samples, prototypes), "nearest_prototypes", *arguments
    )


def refused_epoch(samples=TABLE, prototypes=TABLE, rates=(0.5, 0.5)):
    prototypes, classes = prototypes.copy(), LABELS[: len(prototypes)]

    def in_python():
        options = {"learning_rate": rates[0], "final_rate": rates[1]}
        kernels.lvq_epoch(samples, LABELS, prototypes, classes, **options)

    arguments = samples, LABELS, 3, prototypes, classes, len(prototypes), samples.shape[1], *rates
    return refusal(in_python, "lvq_epoch", *arguments)


@pytest.mark.parametrize("refused", [refused_search, refused_epoch])
@pytest.mark.parametrize(
    ("samples", "prototypes", "cause"),
    [
        (spoilt(np.nan), TABLE, "samples must not hold NaN"),
        (TABLE, spoilt(-np.inf), "prototypes must not hold NaN, infinity"),
        (TABLE, TABLE[:0], "prototypes must have at least one row"),
        (TABLE[:, :0], TABLE[:, :0], "the shape (3, 0) of samples is outside the limits"),
    ],
)
def test_tables(refused, samples, prototypes, cause):
    assert refused(samples, prototypes).startswith(cause)


@pytest.mark.parametrize("shape", [(2**30 + 1, 1), (1, 2**24 + 1)])
def test_table_sizes(shape):
    samples = np.broadcast_to(np.float32(0), shape)
    arguments = room(), *shape, 1, 0, 1, room(), room()
    message = refusal(lambda: kernels.kmeans(samples, 1), "kmeans", *arguments)
    assert message.startswith(f"the shape {shape} of samples is outside the limits")


@pytest.mark.parametrize("rate", [-0.1, 1.5, np.nan])
def test_rates(rate):
    assert refused_epoch(rates=(rate, 0)) == f"learning_rate must be from 0 to 1, not {rate}"
    assert refused_epoch(rates=(1, rate)) == f"final_rate must be from 0 to 1, not {rate}"


def test_a_runaway_prototype():
    samples = np.float32([[2e38], [-3e38], [0]])
    assert "range of float32" in refused_epoch(samples, np.float32([[3e38]]), (1, 1))


@pytest.mark.parametrize(
    ("samples", "k", "iterations", "cause"),
    [
        (TABLE, 0, 1, "k must be at least 1, not 0"),
        (TABLE, -1, 1, "k must be at least 1, not -1"),
        (TABLE, 2**31 - 1, 1, "k must be smaller: there are only 3 samples"),
        (TABLE, 4, 1, "k must be smaller: there are only 3 samples"),
        (TABLE, 2, -1, "max_iterations must be at least 0, not -1"),
        (spoilt(np.inf), 2, 1, "samples must not hold NaN, infinity"),
    ],
)
def test_kmeans(samples, k, iterations, cause):
    def in_python():
        kernels.kmeans(samples, k, max_iterations=iterations)

    sizes, results = (samples, 3, 2, k), (room(), room())
    assert refusal(in_python, "kmeans", *sizes, 0, iterations, *results).startswith(cause)
    assert refusal(in_python, "kmeans_from", *sizes, iterations, *results).startswith(cause)


def test_the_start_of_kmeans():
    start = spoilt(np.nan)
    arguments = TABLE, 3, 2, 3, 1, start, room()
    message = refusal(lambda: kernels.kmeans(TABLE, 3, start=start), "kmeans_from", *arguments)
    assert message.startswith("the start centres must not hold NaN")


@pytest.mark.parametrize(
    ("name", "b", "cause"),
    [
        ("binary_correlation", INK.T, "a and b must have patches of the same size, not 4 and 3"),
        ("best_correlation", INK.T, "a and b must have patches of the same size, not 4 and 3"),
        ("best_correlation", INK[:0], "b has no patches"),
    ],
)
def test_patches(name, b, cause):
    results = [room(), room()] if name == "best_correlation" else [room()]
    arguments = pack(INK), pack(b.copy()), *results, 64
    assert refusal(lambda: getattr(kernels, name)(INK, b), name, *arguments).startswith(cause)
