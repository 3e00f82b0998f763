import runpy
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy.spatial import KDTree

import hwfast
from hwfast import _core, kernels
from hwfast._core import allograph, contour
from hwfast._core.allograph import GAIN, ROOT_UNIT, UNIT, Outline, describe_allographs
from hwfast.errors import BlankPageError
from hwfast.methods import make_method
from hwfast.synthetic import write_page
from tests.methods.shapes import page_of, strokes
from tests.reference import allograph as reference

ROOT = Path(__file__).parents[2]
VALUES = allograph.PARTS * allograph.AXES
WINDOWS = [slice(start, start + VALUES) for start in contour.VALUES + VALUES * np.arange(2)]
SHAPES = slice(WINDOWS[0].start, WINDOWS[1].stop)

method = make_method("allograph")


@cache
def ink_of(writer, dpi=300):
    return hwfast.Page(write_page(writer, 1, lines=2, dpi=dpi)).ink


def tilted(ink, degrees):
    grey = Image.fromarray(ink * np.uint8(255))
    return np.asarray(grey.rotate(degrees, Image.Resampling.BILINEAR, expand=True)) > 127


def describe(ink):
    return method.describe(page_of(ink))


def shapes_of(description):
    return method.summarise(description)[SHAPES]


def cosine(a, b):
    return reference.unit(a) @ reference.unit(b)


def assert_edgels_agree(page):
    writing, contours = page.handwriting, kernels.contours(page.ink)
    outline = Outline(writing)
    assert outline.scale == pytest.approx(reference.believed_scale(writing.scale, writing.letters))
    assert outline.pen_width == pytest.approx(reference.pen_width(contours))
    expected, slant = reference.outline(contours, writing.skew, outline.scale)
    assert outline.slant == pytest.approx(slant, abs=1e-3)
    errors = outline.edgels() - expected
    turns = abs((errors[:, 2] + 0.5) % 1 - 0.5)
    # At the tip of a hairline the tangent has no length, and so no direction.
    assert np.quantile(abs(errors[:, :2]), 0.99) < 0.05
    assert np.quantile(turns, 0.99) < 0.3 / 360


def assert_shapes_agree(outline, window):
    roots = outline.histograms(window) * ROOT_UNIT
    assert_allclose(roots, reference.histograms(outline.edgels(), window), atol=ROOT_UNIT)
    coordinates, shares = outline.sorted_shapes(window)
    expected = reference.sort_shapes(roots, window)
    assert_allclose(coordinates, expected[0], atol=1.01 * ROOT_UNIT)
    assert_allclose(shares, expected[1], atol=0.005)


@settings(max_examples=4)
@given(
    writer=st.integers(1, 3),
    dpi=st.sampled_from([150, 300]),
    tilt=st.integers(-9, 9),
    share=st.sampled_from([0.25, 0.5, 1]),
)
def test_every_step_equals_the_plain_twin(writer, dpi, tilt, share):
    ink = ink_of(writer, dpi)
    page = page_of(tilted(ink[:, : int(share * ink.shape[1])], tilt))
    assert_edgels_agree(page)
    outline, description = Outline(page.handwriting), method.describe(page)
    embedding, contrasts = method.summarise(description), method.contrasts(description)
    for window, own in enumerate(WINDOWS):
        assert_shapes_agree(outline, window)
        values, differences = reference.describe_window(outline.edgels(), window)
        assert_allclose(embedding[own] / GAIN, values.clip(-127 * UNIT, 127 * UNIT), atol=UNIT)
        for found, exact in zip(contrasts[:, own] / GAIN, differences, strict=True):
            assert cosine(found, reference.in_two_bits(exact)) > 0.995
            assert np.linalg.norm(found) == pytest.approx(np.linalg.norm(exact), rel=0.002)
    bump = reference.size_and_pen(page.handwriting.scale, outline.pen_width)
    assert_allclose(embedding[SHAPES.stop :] / allograph.SIZE_AND_PEN_UNIT, 255 * bump, atol=0.51)


@settings(max_examples=10)
@given(seed=st.integers(0, 999), count=st.integers(1, 8), width=st.integers(3, 12))
def test_scattered_strokes_equal_the_plain_twin(simd_level, seed, count, width):
    """The gaps between them make the sweep skip any number of rows."""
    random = np.random.default_rng(seed)
    paths = random.integers(0, (150, 700), (count, 1, 2)) + random.integers(0, 60, (count, 4, 2))
    page = page_of(strokes(*paths.reshape(count, -1).tolist(), width=width, shape=(760, 210)))
    assert_edgels_agree(page)
    for window in range(len(WINDOWS)):
        assert_shapes_agree(Outline(page.handwriting), window)


def test_every_instruction_set_gives_the_same_bytes(simd_level):
    inks = [ink_of(1), ink_of(2, 150), ink_of(3)[:, :400]]
    descriptions = list(map(describe, inks))
    _core.set_simd_level("baseline")
    assert_array_equal(list(map(describe, inks)), descriptions)


def test_a_description_fits_32_kb_and_its_embedding_starts_with_the_contours():
    description, texture = describe(ink_of(1)), make_method("contour")
    embedding = method.summarise(description)
    assert description.nbytes <= 32_000
    assert embedding.dtype == np.float32
    assert len(embedding) == sum(block.size for block in method.blocks)
    expected = texture.summarise(texture.describe(page_of(ink_of(1))))
    assert_array_equal(embedding[: contour.VALUES], expected)


def test_halves_lie_a_contrast_to_either_side_and_keep_their_own_contrasts():
    description = describe(ink_of(1))
    whole, contrasts = method.summarise(description), method.contrasts(description)
    for half, sign, own in zip(method.halves(description), (1, -1), contrasts[1:], strict=True):
        assert (half.dtype, half.shape) == (description.dtype, description.shape)
        errors = method.summarise(half) - (whole + sign * contrasts[0])
        assert abs(errors[SHAPES.start :]).max() < 0.501 * UNIT * GAIN
        assert_array_equal(method.contrasts(half), [own, 0 * own, 0 * own])


def test_the_first_half_is_the_left():
    one, other = (ink_of(writer)[:400] for writer in (1, 2))
    left, right = map(shapes_of, method.halves(describe(np.hstack([one, other]))))
    assert cosine(left - right, shapes_of(describe(one)) - shapes_of(describe(other))) > 0.4


CHANGES = {
    "150 dpi": lambda writer: ink_of(writer, 150),
    "600 dpi": lambda writer: ink_of(writer).repeat(2, axis=0).repeat(2, axis=1),
    "a thicker pen": lambda writer: kernels.dilate(ink_of(writer), (3, 3)),
    "a tilt": lambda writer: tilted(ink_of(writer), 7),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_scan_and_the_pen_matter_far_less_than_the_hand(change):
    known = np.array([shapes_of(describe(ink_of(writer))) for writer in (1, 2, 3)])
    for own, writer in enumerate((1, 2, 3)):
        squares = ((known - shapes_of(describe(CHANGES[change](writer)))) ** 2).sum(axis=1)
        assert squares[own] < 0.25 * np.delete(squares, own).min()


def test_margins_change_nothing():
    assert_array_equal(describe(np.pad(ink_of(1), ((37, 500), (1001, 3)))), describe(ink_of(1)))


@pytest.mark.parametrize("width", [3, 5, 9])
@pytest.mark.parametrize("slant", [-0.4, 0, 0.25, 0.6])
def test_the_slant_and_the_pen_of_drawn_strokes(slant, width):
    rows, columns = np.mgrid[-40:40, :1500]
    # Rows run down, so a positive slant puts the top to the right.
    across = (columns + slant * rows) % 60 / np.hypot(1, slant)
    outline = Outline(page_of((across < width) & (abs(columns - 750) < 700)).handwriting)
    assert outline.slant == pytest.approx(slant, abs=0.04)
    assert outline.pen_width + 1 == pytest.approx(width, rel=0.15)


@pytest.mark.parametrize(("dpi", "tilt"), [(300, 0), (300, 8), (150, -5)])
def test_keys_lie_on_the_contours_of_the_sheet_and_cover_them(dpi, tilt):
    ink = tilted(ink_of(2, dpi), tilt)
    outline = Outline(page_of(ink).handwriting)
    keys = outline.keys_on_sheet()
    pixels = np.concatenate([one.points for one in kernels.contours(ink)])
    assert len(keys) == len(outline.histograms(0))
    change_of_pen = abs(outline.pen_width - 3 * outline.scale) / 2
    assert KDTree(pixels).query(keys)[0].max() < change_of_pen + 0.75
    assert np.quantile(KDTree(keys).query(pixels)[0], 0.99) < 5 * outline.scale


def far_apart(length):
    ink = np.zeros((40, length), bool)
    ink[5:35, [5, 6, 7, -7, -6, -5]] = True
    return ink


NO_EDGELS = {
    "no pixels": np.zeros((0, 0), bool),
    "paper": np.zeros((50, 50), bool),
    "dust": np.indices((90, 90)).prod(axis=0) % 2 == 1,
}
NO_WRITING = {
    "one row": np.ones((1, 900), bool),
    "one column": np.ones((900, 1), bool),
    "one blot": np.ones((3, 4), bool),
    "black": np.ones((700, 500), bool),
    "noise": np.random.default_rng(0).random((200, 200)) < 0.5,
    "a long strip": far_apart(200_000),
    "a tall strip": far_apart(200_000).T,
}


@pytest.mark.parametrize("name", NO_EDGELS | NO_WRITING)
def test_any_ink_has_a_description(simd_level, name):
    writing = page_of((NO_EDGELS | NO_WRITING)[name]).handwriting
    outline = Outline(writing)
    shapes = shapes_of(np.append(np.zeros(contour.VALUES, np.uint8), describe_allographs(writing)))
    assert np.linalg.norm(shapes) / GAIN == pytest.approx(np.sqrt(2) * (name in NO_WRITING), 0.1)
    assert np.isfinite([outline.scale, outline.slant, outline.pen_width]).all()
    assert np.all((outline.edgels() >= 0) & (outline.edgels() < 2**16 + 100))
    assert len(outline.keys_on_sheet()) == len(outline.sorted_shapes(1)[0]) <= 3000


def test_noise_has_a_bounded_number_of_edgels():
    noise = np.tile(np.random.default_rng(0).random((100, 100)) < 0.5, (12, 12))
    assert 2**21 - 4 < len(Outline(page_of(noise).handwriting).edgels()) <= 2**21


def test_the_longest_strips_take_little_memory():
    script = """if True:
        import resource, numpy as np
        from hwfast import Bitmap
        from hwfast._core import allograph, page

        ink = np.zeros((4, 2**19), bool)
        ink[:, np.arange(0, 2**19, 2**14)[:, None] + np.arange(4)] = True
        pages = [page.Handwriting.from_ink(Bitmap(i), Bitmap(i[:0, :0])) for i in (ink, ink.T)]
        held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (held + 30_000_000,) * 2)
        assert all(allograph.describe_allographs(one)[:3072].any() for one in pages)
    """
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_blank_page_is_refused():
    with pytest.raises(BlankPageError):
        describe(np.zeros((300, 300), bool))


@pytest.mark.parametrize("window", [-1, 2])
def test_there_are_two_windows(window):
    outline = Outline(page_of(ink_of(1)).handwriting)
    for function in allograph.part_centres, outline.histograms, outline.sorted_shapes:
        with pytest.raises(IndexError, match="no such window"):
            function(window)


def test_the_codebook_is_compiled_in_and_its_scores_fit_32_bits():
    for window, (mean, axes, centres) in enumerate(reference.read_codebook()):
        assert_array_equal(allograph.part_centres(window), centres)
        assert max(np.linalg.norm(row) for row in [mean, *axes, *centres]) < 3 / ROOT_UNIT


def test_the_codebook_is_what_the_script_makes():
    """From a few of its writers, and by measures that no rotation of near-equal axes upsets."""
    script = runpy.run_path(ROOT / "tools/make_codebook.py")
    committed = reference.read_codebook()
    assert script["as_text"](committed) == reference.CODEBOOK.read_text()
    fresh = script["make_codebook"](script["WRITERS"][:12])
    outline = Outline(page_of(ink_of(1)).handwriting)
    for window, codebooks in enumerate(zip(committed, fresh, strict=True)):
        roots, found = outline.histograms(window)[::5], []
        for mean, axes, centres in codebooks:
            shapes = reference.unit((mean - roots) @ axes.T)
            distances = KDTree(centres * ROOT_UNIT).query(shapes)[0]
            found.append((mean, (shapes @ shapes.T).ravel(), distances.mean()))
        means, similarities, distortions = zip(*found, strict=True)
        assert cosine(*means) > 0.995
        assert cosine(*similarities) > 0.95
        assert distortions[0] == pytest.approx(distortions[1], rel=0.03)
