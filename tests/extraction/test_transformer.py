import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from hwfast.errors import BlankPageError, PageError
from hwfast.estimators import PageDescriptors, WriterIdentifier
from hwfast.page import read_page


def test_it_works_in_a_pipeline(collection):
    model = make_pipeline(PageDescriptors(n_jobs=1), KNeighborsClassifier(1))
    assert cross_val_score(pickle.loads(pickle.dumps(model)), *collection, cv=3).min() == 1


def test_it_takes_a_column_of_paths_and_names_its_own(collection):
    table = np.array([[str(file), "note"] for file in collection[0][:2]])
    transformer = make_column_transformer((PageDescriptors(), [0]))
    assert transformer.fit_transform(table).shape == (2, len(transformer.get_feature_names_out()))


def test_every_sample_must_give_one_row(collection, tmp_path):
    file = collection[0][0]
    with pytest.raises(BlankPageError):
        PageDescriptors().transform([file, np.full((99, 99), 255)])
    pooled, *pages = PageDescriptors().transform([file.parent, *collection[0][:3]])
    np.testing.assert_allclose(pooled, np.mean(pages, axis=0), atol=1e-6)
    with pytest.raises(PageError, match="sample 0 has no page"):
        PageDescriptors().transform([tmp_path, file])


@pytest.mark.parametrize("labelled", [True, False])
def test_the_whitened_form_learns_from_its_training_pages_alone(collection, labelled):
    pages, writers = list(map(read_page, collection[0])), collection[1]
    transformer = PageDescriptors(whiten=True, n_jobs=1)
    rows = transformer.fit_transform(pages[1:5], writers[1:5] if labelled else None)
    again = pickle.loads(pickle.dumps(transformer))
    np.testing.assert_allclose(again.transform(pages)[1:5], rows, atol=1e-3)
    assert rows.shape[1] == len(transformer.get_feature_names_out())
    asked = [pages[0], pages[5]]
    nearest = KNeighborsClassifier(1).fit(rows, writers[1:5]).predict(transformer.transform(asked))
    assert list(nearest) == list(WriterIdentifier().fit(pages[1:5], writers[1:5]).predict(asked))
    with pytest.raises(NotFittedError):
        clone(transformer).transform(pages)
