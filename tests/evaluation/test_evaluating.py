from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from hwfast import Gallery, HwfastError, Page
from hwfast.errors import BlankPageError
from hwfast.evaluation import evaluate
from hwfast.evaluation.scoring import average_precision
from hwfast.methods.contour import Contour
from hwfast.synthetic import write_page

WRITERS = [name for name in "abcdef" for _ in range(3)]


@pytest.fixture(scope="module")
def pages():
    return [Page(write_page(writer, page, lines=5)) for writer in range(1, 7) for page in (1, 2, 3)]


@dataclass(frozen=True, kw_only=True)
class Watched(Contour):
    """Counts the pages described, and refuses to score one that it was fitted on."""

    described: list = field(default_factory=list, repr=False)

    def describe(self, page):
        self.described.append(page)
        return super().describe(page)

    def fit(self, descriptions, writers):
        return super().fit(descriptions, writers) | {"seen": np.stack(descriptions)}

    def score(self, model, descriptions):
        assert not any((model["seen"] == one).all(axis=1).any() for one in descriptions)
        return super().score(model, descriptions)


class Undecided(Contour):
    def score(self, model, descriptions):
        return np.zeros_like(super().score(model, descriptions))


@pytest.mark.parametrize(
    ("protocol", "queries"),
    [("k-fold", 18), ("leave-one-out", 18), ("first-page", 12), ("each-page", 36)],
)
def test_pages_are_described_once_and_never_scored_by_their_own_fit(protocol, queries, pages):
    method = Watched()
    [result] = evaluate([*pages, pages[0]], [*WRITERS, "a"], method, protocol=protocol, jobs=1)
    assert len(method.described) == 19
    assert [page.source for page in result.copies] == [18]
    assert len(result.queries) == queries
    assert result.top1 == result.top5 == 1
    assert result.mean_average_precision > 0.9
    assert result.similarity.argmax(axis=1).tolist() == list(range(6))
    assert result.same_scores.mean() > result.different_scores.max()
    assert result.suspects == []


def test_labels_that_mean_nothing_score_as_chance(pages):
    [result] = evaluate(pages, list("abcdef") * 3)
    assert result.top1 < 0.3
    assert result.mean_average_precision < 0.5


def test_ties_count_against_the_right_writer(pages):
    [result] = evaluate(pages, WRITERS, Undecided(), jobs=1)
    assert result.match_curve.tolist() == [0, 0, 0, 0, 0, 1]
    assert result.top5 == 0


@pytest.mark.parametrize("protocol", ["k-fold", "leave-one-out"])
def test_a_misfiled_page_is_listed_and_its_neighbours_are_not(protocol, pages):
    writers = [*WRITERS[:5], "e", *WRITERS[6:]]
    [result] = evaluate(pages, writers, protocol=protocol)
    assert [(one.page.source, one.likely_writer) for one in result.suspects] == [(5, "b")]


def test_one_page_under_two_writers_is_listed(pages):
    [result] = evaluate([*pages, pages[0]], [*WRITERS, "f"])
    [(page, likely_writer, reason)] = result.suspects
    assert (page.source, likely_writer, reason) == (18, "a", "is the same page as source 0")


def test_methods_share_their_pages_and_a_blank_one_is_set_aside(pages):
    blank = write_page(1, 1, lines=0)
    results = evaluate([blank, *pages[:7]], ["z", *WRITERS[:7]], ["contour", "fragments"], folds=2)
    assert [result.method.name for result in results] == ["contour", "fragments"]
    for result in results:
        assert [failed.source for failed in result.failed] == [0]
        assert (result.writers, len(result.pages), len(result.queries)) == (list("abc"), 7, 6)
        assert np.isnan(result.similarity).all(axis=1).tolist() == [False, False, True]


def test_too_little_to_evaluate_is_explained(pages):
    with pytest.raises(HwfastError, match="two writers"):
        evaluate(pages[:2], "aa")
    with pytest.raises(HwfastError, match="two different pages"):
        evaluate(pages[:2], "ab")
    with pytest.raises(ValueError, match="were given for 2 sources"):
        evaluate(pages[:2], ["a"])


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), max_size=12))
def test_average_precision_agrees_with_scikit_learn(items):
    scores, relevant = map(np.array, zip((2, True), *items, strict=True))
    wanted = average_precision_score(relevant, scores)
    assert average_precision(scores, relevant) == pytest.approx(wanted)


@pytest.mark.parametrize("seed", range(5))
def test_retrieval_agrees_with_the_contests_definitions(seed, pages, tmp_path):
    """The labels are drawn at random, so that there are errors, and writers with one page."""
    everything = [*pages, *[Page(np.full((99, 99), 255, np.uint8))] * 3]
    writers = np.random.default_rng(seed).integers(0, 9, len(everything)).tolist()
    [result] = evaluate(everything, writers, protocol="retrieval", jobs=1)

    with Gallery(tmp_path / "g.db") as unlabelled:
        unlabelled.enroll(pages, jobs=1)
        vectors = unlabelled.embed(pages, jobs=1)
    expected = []
    for query, writer in enumerate(writers):
        if relevant := writers.count(writer) - 1:
            others = [n for n in range(len(pages)) if n != query and query < len(pages)]
            others.sort(key=lambda n, query=query: -vectors[n] @ vectors[query])
            hits = [writers[n] == writer for n in others]
            precisions = [sum(hits[:k]) / k for k, hit in enumerate(hits, 1) if hit]
            expected.append((any(hits[:1]), any(hits[:5]), sum(precisions) / relevant))
    assert result.query_count == len(expected)
    found = result.top1, result.top5, result.mean_average_precision
    assert found == pytest.approx(np.mean(expected, axis=0).tolist())


def test_retrieval_holds_a_refusal_against_its_own_method_alone(pages):
    class Fussy(Contour):
        def describe(self, page):
            if page is pages[0]:
                raise BlankPageError("too little")
            return super().describe(page)

    fussy, plain = evaluate(pages, WRITERS, [Fussy, "contour"], protocol="retrieval", jobs=1)
    assert (fussy.top1, plain.top1) == (17 / 18, 1)
    assert ([page.source for page in fussy.failed], plain.failed) == ([0], [])
    assert [len(one.pages) for one in evaluate(pages, WRITERS, [Fussy, "contour"])] == [17, 17]
