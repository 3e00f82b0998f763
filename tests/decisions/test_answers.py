"""The decisions as a fitted gallery makes them, with no file. Writers are named by number."""

import numpy as np
import pytest

from hwfast.errors import GalleryError
from hwfast.gallery import naming, verifying
from hwfast.gallery.claims import check_pages
from hwfast.gallery.fitted import FittedGallery
from hwfast.matching import discriminant
from hwfast.matching.search import best_first
from hwfast.results import Described

WRITERS = range(24)
NAMES = list(map(str, WRITERS))
STRANGERS = range(24, 84)
RATE = 0.025


def fit_pages(method, descriptions, writers, *more_parts):
    fitted = FittedGallery(method, list(map(str, range(max(writers) + 1))))
    fitted.fit(["ranking", "open_set", *more_parts], descriptions, np.array(writers))
    return fitted


def fit(method, page, *more_parts, writers=WRITERS, pages=(1,)):
    descriptions = [page(writer, number) for writer in writers for number in pages]
    return fit_pages(method, descriptions, np.repeat(writers, len(pages)), *more_parts)


def asked(descriptions, claims=None):
    claims = enumerate(claims or [None] * len(descriptions))
    return [Described(0, None, n + 1, "", None, 0, claim, descriptions[n]) for n, claim in claims]


def identify(fitted, descriptions, top=5, rate=RATE):
    return naming.identify(fitted, top, rate, asked(descriptions))


def named(results):
    return sum(result.writer is not None for result in results)


@pytest.fixture(scope="module", params=[(1,), (1, 2)], ids=["one page", "two pages"])
def pages(request):
    return request.param


@pytest.fixture(scope="module")
def fitted(pages, method, page):
    return fit(method, page, "ratios", "held_out", "document_context", pages=pages)


def test_writers_are_named_and_strangers_refused(fitted, page):
    own = identify(fitted, [page(writer, 3) for writer in WRITERS], top=3)
    assert [one.candidates[0].writer for one in own] == NAMES
    assert named(own) >= 22
    others = identify(fitted, [page(writer, 1) for writer in STRANGERS], top=3)
    assert named(others) <= 3
    assert all(len(one.candidates) == 3 and one.undecided is None for one in others)


def test_a_higher_rate_accepts_more_strangers(fitted, page):
    strangers = [page(writer, 1) for writer in STRANGERS]
    counts = [named(identify(fitted, strangers, 1, rate)) for rate in (0.001, 0.5, 0.99)]
    assert counts[0] == 0
    assert 15 <= counts[1] <= 45
    assert counts[2] >= 54


def test_claims(fitted, page):
    claims = asked([page(2, 3), page(2, 3), page(30, 1)], ["2", "5", "5"])
    checks = check_pages(fitted, 5, RATE, claims)
    assert [check.verdict for check in checks] == ["supported", "contradicted", "contradicted"]
    assert checks[0].score > checks[1].score


def test_a_document_is_pooled_and_its_odd_page_found(fitted, page):
    def document(*pages):
        return naming.identify_document(fitted, 5, RATE, asked(pages), [])

    mixed = document(page(7, 3), page(30, 1), page(7, 4), page(7, 5, lines=1))
    assert (mixed.writer, mixed.odd_pages) == ("7", (2,))
    stranger = document(page(30, 1), page(30, 2), page(7, 3))
    assert (stranger.writer, stranger.odd_pages) == (None, (3,))


def test_ratios_point_the_right_way_within_their_bounds(fitted, pages, page):
    def compare(*pair):
        return verifying.verify(fitted, (asked(pair[:1]), asked(pair[1:])))

    same = [compare(page(writer, 1), page(writer, 2)) for writer in STRANGERS[:8]]
    different = [compare(page(writer, 1), page(writer + 1, 1)) for writer in STRANGERS[:8]]
    low, high = same[0].bounds
    assert all(0 < one.log10_likelihood_ratio <= high for one in same)
    assert all(low <= one.log10_likelihood_ratio < 0 for one in different)
    assert high == round(np.log10(same[0].different_writer_pairs + 1), 6)
    assert ("halves" in " ".join(same[0].caveats)) == (len(pages) == 1)
    swapped = compare(page(STRANGERS[0], 2), page(STRANGERS[0], 1))
    assert swapped.score == pytest.approx(same[0].score, abs=1e-4)


def test_distributions_are_held_out(fitted, page):
    same, different = fitted.parts["held_out"]
    assert (len(same), len(different)) == (24, 24 * 23)
    fresh = fitted.scores([page(writer, 3) for writer in WRITERS]).max(axis=1)
    assert np.quantile(different, 0.99) < np.median(same) < np.median(fresh) + 0.02


def test_a_small_gallery_ranks_but_names_nobody(method, page):
    small = fit(method, page, writers=range(9))
    (one,) = identify(small, [page(4, 1)])
    assert (one.candidates[0].writer, one.writer) == ("4", None)
    assert "10 writers" in one.undecided
    (check,) = check_pages(small, 5, RATE, asked([page(4, 1)], ["3"]))
    assert check.verdict == "inconclusive"
    with pytest.raises(GalleryError, match="at least 10 writers"):
        fit(method, page, "ratios", writers=range(9))


def test_unlabelled_pages_are_searched_and_leave_the_writers_alone(method, page):
    known = [page(writer, 1) for writer in WRITERS]
    pile = [page(writer, 2) for writer in WRITERS]
    mixed = fit_pages(method, known + pile, [*WRITERS] + [-1] * len(pile), "index")
    query = [page(6, 3)]
    assert set(best_first(mixed.similarities(query)[0], 2)) == {6, len(known) + 6}
    np.testing.assert_allclose(mixed.scores(query), fit(method, page).scores(query))


def test_a_gallery_larger_than_its_sample_answers_from_its_arrays(method, page, monkeypatch):
    monkeypatch.setattr(discriminant, "_MOST_SAMPLED_PAGES", 20)
    stored = FittedGallery(method, NAMES)
    stored.parts = fit(method, page, "index", pages=(1, 2)).parts
    queries = [page(writer, 3) for writer in WRITERS]
    assert [one.candidates[0].writer for one in identify(stored, queries)] == NAMES
    assert (stored.similarities(queries).argmax(axis=1) // 2).tolist() == list(WRITERS)


def test_copies_of_one_page_name_nobody(method, page):
    copies = fit_pages(method, [page(1, 1)] * 12, range(12))
    assert np.isfinite(copies.scores([page(1, 1), page(2, 1)])).all()
    assert named(identify(copies, [page(1, 1), page(2, 1)])) == 0
