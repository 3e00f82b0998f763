import numpy as np
import pytest

from hwfast.errors import GalleryError
from hwfast.gallery import fitted as reference
from hwfast.gallery.fitted import Reference
from hwfast.matching import templates as hands

WRITERS = range(24)
STRANGERS = range(24, 84)


def fit(method, page, writers=WRITERS, pages=(1,)):
    descriptions = [page(writer, number) for writer in writers for number in pages]
    return Reference.fit(method, descriptions, np.repeat(np.arange(len(writers)), len(pages)))


@pytest.fixture(scope="module", params=[(1,), (1, 2)], ids=["one page", "two pages"])
def fitted(request, method, page):
    return fit(method, page, pages=request.param)


def test_writers_are_named_and_strangers_refused(fitted, page):
    own = fitted.rank([page(writer, 3) for writer in WRITERS], top=3)
    assert [ranking.writers[0] for ranking in own] == list(WRITERS)
    assert sum(ranking.accepted for ranking in own) >= 22
    others = fitted.rank([page(writer, 1) for writer in STRANGERS], top=3)
    assert sum(ranking.accepted for ranking in others) <= 3
    assert all(len(ranking.writers) == 3 and ranking.undecided is None for ranking in others)


def test_a_higher_rate_accepts_more_strangers(fitted, page):
    strangers = [page(writer, 1) for writer in STRANGERS]
    counts = [sum(r.accepted for r in fitted.rank(strangers, 1, p)) for p in (0.001, 0.5, 0.99)]
    assert counts[0] == 0
    assert 15 <= counts[1] <= 45
    assert counts[2] >= 54


def test_claims(fitted, page):
    checks = fitted.check_claims([page(2, 3), page(2, 3), page(30, 1)], [2, 5, 5])
    assert [check.verdict for check in checks] == ["supported", "contradicted", "contradicted"]
    assert checks[0].score > checks[1].score


def test_a_document_is_pooled_and_its_odd_page_found(fitted, page):
    mixed = fitted.rank_document([page(7, 3), page(30, 1), page(7, 4), page(7, 5, lines=1)])
    assert (mixed.ranking.writers[0], mixed.ranking.accepted, mixed.odd_pages) == (7, True, [1])
    stranger = fitted.rank_document([page(30, 1), page(30, 2), page(7, 3)])
    assert (stranger.ranking.accepted, stranger.odd_pages) == (False, [2])


def test_ratios_point_the_right_way_within_their_bounds(fitted, page):
    same = [fitted.compare(page(writer, 1), page(writer, 2)) for writer in STRANGERS[:8]]
    different = [fitted.compare(page(writer, 1), page(writer + 1, 1)) for writer in STRANGERS[:8]]
    low, high = same[0].bounds
    assert all(0 < one.log10_likelihood_ratio <= high for one in same)
    assert all(low <= one.log10_likelihood_ratio < 0 for one in different)
    assert 10**high == pytest.approx(same[0].different_writer_pairs + 1)
    assert (same[0].caveat is None) == (len(fitted.arrays["pages.writers"]) > len(WRITERS))
    swapped = fitted.compare(page(STRANGERS[0], 2), page(STRANGERS[0], 1))
    assert swapped.score == pytest.approx(same[0].score, abs=1e-4)


def test_distributions_are_held_out(fitted, page):
    same, different = fitted.distributions("writers")
    assert (len(same), len(different)) == (24, 24 * 23)
    fresh = [ranking.scores[0] for ranking in fitted.rank([page(writer, 3) for writer in WRITERS])]
    assert np.quantile(different, 0.99) < np.median(same) < np.median(fresh) + 0.02


def test_a_small_gallery_ranks_but_names_nobody(method, page):
    small = fit(method, page, writers=range(9))
    (ranking,) = small.rank([page(4, 1)])
    assert (ranking.writers[0], ranking.accepted) == (4, False)
    assert "10 writers" in ranking.undecided
    assert small.check_claims([page(4, 1)], [3])[0].verdict == "inconclusive"
    with pytest.raises(GalleryError, match="at least 10 writers"):
        small.compare(page(30, 1), page(30, 2))


def test_unlabelled_pages_are_searched_and_leave_the_writers_alone(method, page):
    known = [page(writer, 1) for writer in WRITERS]
    pile = [page(writer, 2) for writer in WRITERS]
    mixed = Reference.fit(method, known + pile, np.array([*WRITERS] + [-1] * len(pile)))
    query = [page(6, 3)]
    assert set(mixed.nearest_pages(query, 2)[0][0]) == {6, len(known) + 6}
    np.testing.assert_allclose(mixed.rank(query)[0].scores, fit(method, page).rank(query)[0].scores)


def test_a_gallery_larger_than_its_sample_answers_from_its_arrays(method, page, monkeypatch):
    monkeypatch.setattr(hands, "MOST_FITTED_PAGES", 20)
    monkeypatch.setattr(reference, "_FEWEST_PAGES_FOR_A_STORED_INDEX", 20)
    stored = Reference(method, fit(method, page, pages=(1, 2)).arrays, pytest.fail)
    queries = [page(writer, 3) for writer in WRITERS]
    assert [ranking.writers[0] for ranking in stored.rank(queries)] == list(WRITERS)
    assert (stored.nearest_pages(queries, 1)[0][:, 0] // 2).tolist() == list(WRITERS)


def test_copies_of_one_page_name_nobody(method, page):
    copies = Reference.fit(method, [page(1, 1)] * 12, np.arange(12))
    for ranking in copies.rank([page(1, 1), page(2, 1)]):
        assert np.isfinite(ranking.scores).all()
        assert not ranking.accepted
