import pickle

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from hwfast.errors import BlankPageError, PageError
from hwfast.estimators import PageDescriptors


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
