import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

from hwfast import Gallery, HwfastError, Page, WriterIdentifier
from hwfast.methods import METHOD_NAMES
from hwfast.synthetic import write_collection, write_page

BLANK = np.full((300, 400), 255, np.uint8)


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    return write_collection(tmp_path_factory.mktemp("known"), 3, 2, lines=5)


@pytest.fixture(scope="module")
def pages(known):
    return [Page(Image.open(file)) for file in known[0]]


@pytest.fixture(scope="module")
def model(known):
    return WriterIdentifier().fit(known[0][::2], known[1][::2])


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_every_method_identifies_and_survives_pickling(method, known, pages):
    fitted = WriterIdentifier(method, n_jobs=1).fit(pages[::2], known[1][::2])
    assert fitted.predict(pages[1::2]).tolist() == known[1][1::2]
    copy = pickle.loads(pickle.dumps(fitted))
    assert_array_equal(copy.decision_function(pages), fitted.decision_function(pages))


def test_paths_arrays_and_pages_score_alike(model, known, pages):
    files = known[0]
    wanted = model.decision_function(files)
    assert wanted.shape == (6, 3)
    arrays = [np.asarray(Image.open(file)) for file in files]
    for samples in pages, arrays, np.array([str(file) for file in files]), iter(files):
        assert_allclose(model.decision_function(samples), wanted, atol=1e-5)
    assert model.decision_function(pages * 12).shape == (72, 3)
    assert model.predict([]).shape == (0,)


def test_cross_validation_and_grid_search(known, pages):
    files, writers = known
    assert cross_val_score(WriterIdentifier(), files, writers, cv=2).tolist() == [1, 1]
    grid = [{"method": ["contour"]}, {"method": ["fragments"], "options__window": [30, 40]}]
    search = GridSearchCV(WriterIdentifier(n_jobs=1), grid, cv=2, error_score="raise")
    assert search.fit(pages, writers).score(pages, writers) == 1


def test_one_option_is_set_without_touching_the_rest_or_the_callers_dict():
    options = {"window": 40}
    model = WriterIdentifier("fragments", options=options).set_params(options__seed=3)
    assert clone(model).options == {"window": 40, "seed": 3}
    assert options == {"window": 40}


@pytest.mark.parametrize("method", METHOD_NAMES)
def test_two_writers_get_one_number_and_one_writer_a_warning(method, pages):
    two = WriterIdentifier(method, n_jobs=1).fit([pages[0], pages[2]], [7, 3])
    assert two.predict([pages[1], pages[3]]).tolist() == [7, 3]
    assert np.sign(two.decision_function([pages[1], pages[3]])).tolist() == [1, -1]
    with pytest.warns(UserWarning, match="one writer"):
        one = WriterIdentifier(method, n_jobs=1).fit(pages[:1], ["only"])
    assert one.predict(pages[1:3]).tolist() == ["only", "only"]
    assert np.isfinite(one.decision_function(pages[1:3])).all()


def test_the_pages_of_a_file_are_pooled_as_a_gallery_pools_them(model, known, tmp_path):
    written = [write_page(2, 5, lines=4), write_page(2, 6, lines=1), write_page(3, 5, lines=4)]
    first, *rest = (Image.fromarray(grey) for grey in (BLANK, *written))
    first.save(letter := tmp_path / "letter.tif", save_all=True, append_images=rest)
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.enroll(known[0][::2], known[1][::2])
        (answer,) = gallery.identify(letter, per="document")
    assert (answer.blank_pages, answer.odd_pages) == ((1,), (4,))
    wanted = [one.score for one in sorted(answer.candidates, key=lambda one: one.writer)]
    assert_allclose(model.decision_function([letter]), [wanted], atol=1e-5)


def test_a_sample_with_no_answer_is_named(model, pages, tmp_path):
    with pytest.raises(HwfastError, match="sample 1: blank"):
        model.predict([pages[0], BLANK])
    with pytest.raises(HwfastError, match=r"missing\.png"):
        model.predict([tmp_path / "missing.png"])
    with pytest.raises(HwfastError, match="sample 0 has no page"):
        model.predict([tmp_path, pages[0]])


def test_misuse_is_explained(pages):
    with pytest.raises(NotFittedError):
        WriterIdentifier().predict(pages)
    for model, writers, words in [
        (WriterIdentifier(), ["a"], "has 1 for 2"),
        (WriterIdentifier(), ["a", None], "None"),
        (WriterIdentifier(), [0.5, 0.7], "continuous"),
        (WriterIdentifier("hinge"), ["a", "b"], "unknown method"),
        (WriterIdentifier(options={"size": 1}), ["a", "b"], "no option"),
    ]:
        with pytest.raises(ValueError, match=words):
            model.fit(pages[:2], writers)
