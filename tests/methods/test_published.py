"""The preset "paper" against the same steps in plain Python on hwfast.kernels."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy import ndimage

import hwfast
from hwfast import kernels
from hwfast.batch import describe_pages
from hwfast.evaluation.collection import EveryMethod
from hwfast.methods import make_method
from hwfast.methods.word_lvq import WordLvq
from hwfast.scans import ReadOptions, read_scan
from hwfast.synthetic import write_page
from tests.handwriting.sheets import scan, turned, writing
from tests.methods.shapes import measured, page_of, strokes
from tests.methods.test_word_cells import SHAPES, total
from tests.reference import fragments, papers
from tests.reference.words import box_of, geometry_features

DEY, ROMERO, HASIJA = (
    make_method(name, preset="paper") for name in ("word-lvq", "word-geometry", "fragments")
)


def blotches(height, width, blur, share, seed):
    field = ndimage.gaussian_filter(np.random.default_rng(seed).random((height, width)), blur)
    return scan(field < np.quantile(field, share))


noise = st.builds(
    blotches,
    st.integers(1, 70),
    st.sampled_from([1, 40, 63, 64, 65, 130]),
    st.sampled_from([0, 1.5, 2.5]),
    st.floats(0.02, 0.6),
    st.integers(0, 99),
)


@cache
def written(writer, page=1):
    """With a rule in the margin, which only the cleaning would take out."""
    grey = write_page(writer, page, lines=3)
    grey[20:24, 100:1500] = grey.min()
    return grey


def in_order(boxes, rows):
    order = np.lexsort(np.hstack([rows, np.reshape(boxes, (-1, 4))]).T)
    return np.reshape(boxes, (-1, 4))[order], rows[order]


def assert_dey_equals_the_kernels(grey):
    page, ink = hwfast.Page(grey, otsu=True), papers.dey_ink(grey)
    boxes, rows = in_order(DEY.word_boxes(page)[0], DEY.measure_words(page))
    wanted = papers.dey_words(ink)
    wanted_boxes, wanted_rows = in_order(wanted, papers.dey_features(ink, wanted))
    assert_array_equal(boxes, wanted_boxes)
    assert_allclose(rows, wanted_rows, rtol=1e-6)


def test_deys_features_equal_the_kernels(simd_level):
    assert_dey_equals_the_kernels(written(1))


@given(noise)
def test_deys_features_equal_the_kernels_on_any_ink(grey):
    assert_dey_equals_the_kernels(grey)


@pytest.mark.parametrize("files", ["iam/*/*", "bangla/*.jpg"])
def test_deys_features_equal_the_kernels_on_real_pages(real_data, files):
    assert_dey_equals_the_kernels(read_scan(min(real_data.glob(files))).grey[200:800])


def test_deys_classifier_equals_the_kernels():
    method = replace(DEY, clusters=4, epochs=1)
    known = [method.describe(hwfast.Page(written(writer), otsu=True)) for writer in (1, 2, 3)]
    start, trained = method.fit_epochs(known, np.arange(3))
    words, writers = np.concatenate(known), np.repeat(range(3), list(map(len, known)))
    order = np.lexsort((np.random.default_rng(0).random(len(words)), writers))
    words, owners = words[order] - start["centre"], np.repeat(range(3), 4)
    prototypes = np.concatenate([kernels.kmeans(words[writers == i], 4)[0] for i in range(3)])
    order = np.random.default_rng(0).permutation(len(words))
    kernels.lvq_epoch(
        words[order], writers[order], prototypes, owners, learning_rate=0.01, final_rate=0
    )
    assert_allclose(trained["prototypes"], prototypes, atol=1e-5)
    for query in known:
        hits = np.bincount(kernels.nearest_prototypes(query - start["centre"], prototypes)[0])
        winner = method.score(trained, [query]).argmax()
        assert winner in owners[np.flatnonzero(hits == hits.max())]


@pytest.mark.parametrize("width", [3, 5, 8])
@pytest.mark.parametrize("shape", ["+", "X", "narrow X", "T", "Y"])
def test_the_published_thinning_counts_one_crossing_or_one_branch(shape, width):
    paths, (_, *wanted, _) = SHAPES[shape]
    features = measured(replace(DEY, segmenter="shared"), strokes(*paths, width=width))
    assert [total(features, "crossings"), total(features, "branches")] == wanted


@given(noise)
def test_romeros_words_equal_the_kernels_on_any_ink(grey):
    boxes, _ = ROMERO.word_boxes(hwfast.Page(grey, otsu=True))
    wanted = map(box_of, papers.romero_words(kernels.binarize(grey)))
    assert sorted(map(tuple, boxes)) == sorted(wanted)


def test_romeros_measures_equal_the_kernels():
    grey = turned(writing(2, lines=3), 3)
    page, words = hwfast.Page(grey, otsu=True), papers.romero_words(kernels.binarize(grey))
    pictures = list(map(np.asarray, ROMERO._page_words(page).draw_words(True)))
    not_turned = 0
    for row, picture, word in zip(ROMERO.describe(page), pictures, words, strict=True):
        top, left, bottom, right = box_of(word)
        not_turned += np.array_equal(picture, word[top:bottom, left:right])
        assert picture.sum() == pytest.approx(word.sum(), rel=0.05)
        assert_allclose(row, geometry_features(picture)[:10], rtol=1e-4, atol=1e-3)
    assert 0 < not_turned < len(words)


def test_fragments_equal_the_kernels():
    method, greys = replace(HASIJA, shapes=20), [written(1), written(2), written(1, 2)]

    def shapes(grey):
        windows = fragments.cut_windows(kernels.binarize(grey), 30)
        return kernels.kmeans(windows, 20, max_iterations=20)[0] >= 0.5

    *known, query = (method.describe(hwfast.Page(grey, otsu=True)) for grey in greys)
    *writers, own = map(shapes, greys)
    wanted = [kernels.best_correlation(own, theirs)[0].mean() for theirs in writers]
    assert_allclose(method.score(method.fit(known, np.arange(2)), [query]), [wanted], rtol=1e-5)


@pytest.mark.parametrize("method", [DEY, ROMERO], ids=["dey", "romero"])
def test_extracted_boxes_belong_to_their_features(method, tmp_path):
    Image.fromarray(written(1)).save(file := tmp_path / "letter.png")
    read = ReadOptions(crop=(0, 0.2, 1, 1))
    (found,) = hwfast.extract(file, "words", method=method.name, preset="paper", read=read, jobs=1)
    page, table = hwfast.Page(read_scan(file, 1, read), otsu=True), found.table
    assert_array_equal([table[name] for name in method.feature_names], method.measure_words(page).T)
    boxes = np.column_stack([table[side] for side in ("top", "left", "bottom", "right")])
    assert_array_equal(boxes, method.word_boxes(page)[0])
    assert boxes[:, 1].min() >= page.origin[1] > 0
    heights, widths = (boxes[:, 2:] - boxes[:, :2]).T
    if method is DEY:
        assert_allclose(table["aspect_ratio"], widths / heights, rtol=1e-6)
    else:
        assert_allclose(table["length"], widths, atol=8)


@pytest.mark.parametrize("method", [DEY, ROMERO], ids=["dey", "romero"])
def test_the_papers_words_are_read_along_the_pages_lines(method):
    page = hwfast.Page(turned(writing(), 6), otsu=True)
    boxes, lines = method.word_boxes(page)
    assert sorted(zip(lines, boxes[:, 1], strict=True)) == list(
        zip(lines, boxes[:, 1], strict=True)
    )
    middles = (boxes[:, :2] + boxes[:, 2:])[:, None] / 2
    within = ((page.words[:, :2] <= middles) & (middles < page.words[:, 2:])).all(axis=2)
    words, holders = np.nonzero(within)
    assert len(words) > 0.9 * len(boxes)
    assert_array_equal(lines[words], page.word_lines[holders])


def test_a_batch_keeps_otsus_ink_for_the_methods_that_need_it():
    wanted = HASIJA.describe(hwfast.Page(written(1), otsu=True))
    assert not np.array_equal(wanted, HASIJA.describe(hwfast.Page(written(1))))
    (alone,) = describe_pages([written(1)], HASIJA, jobs=1)
    (together,) = describe_pages([written(1)], EveryMethod((WordLvq(), HASIJA)), jobs=1)
    assert_array_equal(alone.description, wanted)
    assert_array_equal(together.description[0][1], wanted)


def test_the_default_words_are_the_pages():
    page = page_of(writing())
    boxes, lines = WordLvq().word_boxes(page)
    assert_array_equal(boxes, page.words)
    assert_array_equal(lines, page.word_lines)


def test_deys_cells_divide_the_boxes_that_are_measured():
    page = hwfast.Page(written(1), otsu=True)
    ends = DEY.cell_borders(page).reshape(-1, 18, 2)
    corners = np.hstack([ends.min(axis=1), ends.max(axis=1)])
    assert sorted(corners.tolist()) == sorted(DEY.word_boxes(page)[0].tolist())


def test_a_word_cannot_be_both_redrawn_and_measured_on_the_page():
    with pytest.raises(ValueError, match="own_ink"):
        replace(DEY, standard_pose=True)
