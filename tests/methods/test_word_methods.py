"""What word-lvq and word-geometry do with whole pages."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

import hwfast
from hwfast._core.words import PageWords
from hwfast.errors import BlankPageError
from hwfast.methods import word_classifiers
from hwfast.methods.word_geometry import WordGeometry
from hwfast.methods.word_lvq import WordLvq
from hwfast.scans import ReadOptions
from hwfast.synthetic import write_collection, write_page
from tests.handwriting.sheets import turned, writing
from tests.methods.shapes import page_of
from tests.reference import words as twins

BOTH = [WordLvq(), WordGeometry(networks=2)]
FORMS = [
    *BOTH,
    WordLvq(vote="sum", scaling="standard"),
    WordGeometry(networks=3, vote="sum"),
    WordGeometry(classifier="linear-svm"),
    WordGeometry(classifier="rbf-svm", vote="sum"),
]
PAPERS = [WordLvq(**WordLvq.PAPER), WordGeometry(**WordGeometry.PAPER | {"networks": 2})]
WRITERS = range(1, 6)


@cache
def written(writer, page, **layout):
    return hwfast.Page(write_page(writer, page, **{"lines": 5} | layout))


def fitted(method, writers=WRITERS, **layout):
    known = [method.describe(written(writer, 1, **layout)) for writer in writers]
    return method.fit(known, np.arange(len(known)))


def scores(method, model, pages):
    return method.score(model, [method.describe(page) for page in pages])


def assert_twins_agree(page, step=1):
    words = PageWords(page.handwriting, page.layout, True)
    for method, twin in (WordLvq(), twins.cell_features), (WordGeometry(), twins.geometry_features):
        pictures = words.draw_words(isinstance(method, WordGeometry))
        table = method.measure_words(page)
        assert len(table) == len(page.words)
        for row, picture in zip(table[::step], pictures[::step], strict=True):
            np.testing.assert_allclose(row, twin(np.asarray(picture)), rtol=1e-4, atol=1e-3)


def test_features_equal_their_twins(simd_level):
    assert_twins_agree(written(1, 1, lines=1))


@pytest.mark.parametrize("files", ["iam/*/*", "arabic/*/*", "csafe/*/*", "bangla/*.jpg"])
def test_features_equal_their_twins_on_real_pages(real_data, files):
    page = hwfast.read_page(min(real_data.glob(files)))
    assert len(page.words) > 10
    assert_twins_agree(page, step=len(page.words) // 6)


@given(st.integers(1, 90), st.integers(1, 140), st.floats(0, 1), st.integers(0, 99))
def test_any_ink_gives_finite_features(height, width, share, seed):
    page = page_of(np.random.default_rng(seed).random((height, width)) < share)
    for method in BOTH + PAPERS:
        table = method.measure_words(page)
        assert table.shape == (len(page.words), len(method.feature_names))
        assert np.all(np.isfinite(table) & (table >= 0))


@pytest.mark.parametrize("count", [2, 5])
@pytest.mark.parametrize("method", FORMS)
def test_one_page_a_writer_is_enough(method, count):
    writers = WRITERS[:count]
    table = scores(method, fitted(method, writers), [written(writer, 2) for writer in writers])
    assert table.dtype == np.float32
    assert table.argmax(axis=1).tolist() == list(range(count))


@pytest.mark.parametrize("method", PAPERS)
def test_the_printed_forms_know_their_own_pages(method):
    table = scores(method, fitted(method), [written(writer, 1) for writer in WRITERS])
    assert table.argmax(axis=1).tolist() == list(range(5))


@pytest.mark.parametrize("method", BOTH)
def test_tilt_and_resolution_do_not_change_the_answer(method):
    model = fitted(method)
    for i, writer in enumerate(WRITERS):
        pages = [written(writer, 2, dpi=dpi, lines=3) for dpi in (150, 600)]
        pages.append(hwfast.Page(turned(write_page(writer, 2, lines=3) < 128, 9)))
        assert scores(method, model, pages).argmax(axis=1).tolist() == [i] * 3


@pytest.mark.parametrize("method", FORMS)
def test_a_lone_writer_is_nearer_to_their_own_page(method):
    own, other = scores(method, fitted(method, [1]), [written(1, 2), written(2, 2)])
    assert own.shape == (1,)
    assert own > other


@pytest.mark.parametrize("method", FORMS + PAPERS)
def test_one_word_a_writer_gives_finite_scores(method):
    words = [method.describe(written(writer, 1))[:1] for writer in (1, 2, 3)]
    table = method.score(method.fit(words, np.arange(3)), words)
    assert np.isfinite(table).all()
    assert table.argmax(axis=1).tolist() == [0, 1, 2]


@pytest.mark.parametrize("method", BOTH)
def test_a_seed_repeats_the_model_and_another_does_not(method):
    first, again, other = fitted(method), fitted(method), fitted(replace(method, seed=1))
    assert all(array.dtype.kind in "fi" for array in first.values())
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not all(np.array_equal(first[name], other[name]) for name in first)


@pytest.mark.parametrize("method", BOTH)
def test_a_blank_page_is_refused(method):
    with pytest.raises(BlankPageError):
        method.describe(page_of(np.zeros((50, 50), bool)))


def test_epochs_end_in_the_fitted_model():
    method = WordLvq(clusters=4, kept=3, epochs=2)
    known = [method.describe(written(writer, 1)) for writer in WRITERS]
    start, _, last = method.fit_epochs(known, np.arange(5))
    assert np.bincount(last["owners"]).tolist() == [3] * 5
    assert np.array_equal(last["prototypes"], fitted(method)["prototypes"])
    assert not np.array_equal(last["prototypes"], start["prototypes"])


def test_the_two_printed_votes_can_differ():
    model = {"centre": np.zeros(1), "axes": np.eye(1), "owners": np.array([0, 0, 1])}
    model["prototypes"] = np.array([[0.0], [10], [20]])
    words = np.array([[0.0], [0], [10], [10], [20], [20], [20]])
    assert WordLvq(scaling="none", vote="sum").score(model, [words]).argmax() == 0
    assert WordLvq(scaling="none", vote="prototype").score(model, [words]).argmax() == 1


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("count", [2, 4])
def test_stored_classifiers_answer_as_scikit_learn_does(count):
    random = np.random.default_rng(0)
    writers = np.arange(1000) % count
    words = (random.normal(size=(1000, 4)) + 2 * np.eye(4)[writers]).astype(np.float32)

    model = word_classifiers.fit_rbf_svms(words, writers, cost=3, gamma=0.2)
    margins = SVC(C=3, gamma=0.2).fit(words, writers == 1).decision_function(words)
    np.testing.assert_allclose(word_classifiers.run_svms(model, words)[:, 1], margins, atol=1e-3)

    model = word_classifiers.fit_networks(words, writers, count=1, hidden_units=7, epochs=3, seed=0)
    network = MLPClassifier((7,), **word_classifiers.NETWORK_SETTINGS, max_iter=3)
    network.set_params(random_state=np.random.SeedSequence(0).generate_state(1)[0])
    expected = network.fit(words, writers).predict_proba(words)
    np.testing.assert_allclose(
        np.exp(word_classifiers.run_networks(model, words)[0]), expected, atol=1e-5
    )


def test_cells_and_baselines_lie_on_a_tilted_pages_words():
    page = hwfast.Page(turned(writing(dpi=200), 8))
    middles = (page.words[:, :2] + page.words[:, 2:]) / 2
    heights = page.words[:, 2] - page.words[:, 0]
    for segments in WordLvq().cell_borders(page), WordGeometry().baselines(page):
        centres = segments.reshape(len(middles), -1, 2).mean(axis=1)
        assert np.all(np.linalg.norm(centres - middles, axis=1) < heights / 2)
        level = segments.reshape(len(middles), -1, 2, 2)[:, 1]
        angles = np.degrees(np.arctan2(*(level[:, 1] - level[:, 0]).T))
        assert np.median(angles) == pytest.approx(-8, abs=3)


def test_cells_are_in_the_whole_scans_pixels_under_a_crop(tmp_path):
    (file,), _ = write_collection(tmp_path, 1, 1, lines=4)
    page = hwfast.read_page(file, read=ReadOptions(crop=(0.4, 0.3, 1, 1)))
    ends = WordLvq().cell_borders(page).reshape(-1, 2)
    assert ends.min(axis=0) == pytest.approx(page.words[:, :2].min(axis=0), abs=10)


@pytest.mark.parametrize(
    ("method", "option", "value"),
    [
        (WordLvq, "vote", "most"),
        (WordLvq, "kept", 6),
        (WordLvq, "cell_rows", 0),
        (WordLvq, "standard_pose", "no"),
        (WordLvq, "corner_threshold", float("nan")),
        (WordGeometry, "classifier", "tree"),
        (WordGeometry, "networks", 2.5),
        (WordGeometry, "cost", -1),
        (WordGeometry, "seed", -1),
    ],
)
def test_a_bad_option_is_named(method, option, value):
    with pytest.raises((ValueError, TypeError), match=option):
        method(**{option: value})
