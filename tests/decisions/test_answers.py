"""The decisions as a fitted gallery makes them, with no file. Writers are named by number."""

from dataclasses import dataclass

import numpy as np
import pytest

from hwfast.errors import GalleryError
from hwfast.gallery import naming, reasons, verifying
from hwfast.gallery.claims import check_pages
from hwfast.gallery.fitted import WEIGHING, FittedGallery
from hwfast.matching import discriminant
from hwfast.matching.search import best_first
from hwfast.methods import Method
from hwfast.results import Described

WRITERS = range(24)
NAMES = list(map(str, WRITERS))
STRANGERS = range(24, 84)
RATE = 0.01


def fit_pages(method, descriptions, writers, *more_parts):
    def pages_of(writer):
        return [page for page, own in zip(descriptions, writers, strict=True) if own == writer]

    fitted = FittedGallery(method, list(map(str, range(max(writers) + 1))), pages_of)
    fitted.fit([*WEIGHING, *more_parts], descriptions, np.array(writers))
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
    return fit(method, page, "held_out", pages=pages)


def test_writers_are_named_and_strangers_refused(fitted, page):
    own = identify(fitted, [page(writer, 3) for writer in WRITERS], top=3)
    assert [one.candidates[0].writer for one in own] == NAMES
    assert named(own) >= 22
    others = identify(fitted, [page(writer, 1) for writer in STRANGERS], top=3)
    assert named(others) <= 3
    assert all(len(one.candidates) == 3 and one.undecided is None for one in others)


def test_a_higher_rate_accepts_more_strangers(fitted, page):
    strangers = [page(writer, 1) for writer in STRANGERS]
    counts = [named(identify(fitted, strangers, 1, rate)) for rate in (0.001, 0.5, 0.9999)]
    assert counts[0] == 0
    assert 0 < counts[1] <= 30 < counts[2]


def test_claims(fitted, page):
    nearest = identify(fitted, [page(30, 1)])[0].candidates[0].writer
    claims = asked([page(2, 3), page(2, 3), page(30, 1)], ["2", "5", nearest])
    checks = check_pages(fitted, 5, RATE, claims)
    assert [(check.verdict, check.reason) for check in checks] == [
        ("supported", None),
        ("contradicted", reasons.OTHER_IS_NAMED),
        ("inconclusive", reasons.NO_MATCH_TO_CLAIM),
    ]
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
    assert high == pytest.approx(3 + same[0].resemblance)
    assert same[0].resemblance > 0.5
    assert (same[0].same_writer_pairs > 0) == (len(pages) > 1)
    swapped = compare(page(STRANGERS[0], 2), page(STRANGERS[0], 1))
    assert swapped.score == pytest.approx(same[0].score, abs=1e-4)


def test_distributions_are_held_out(fitted, page):
    same, different = fitted.parts["held_out"]
    assert (len(same), len(different)) == (24, 24 * 23)
    fresh = fitted.scores([page(writer, 3) for writer in WRITERS]).max(axis=1)
    assert np.quantile(different, 0.99) < np.median(same) < np.median(fresh) + 0.02


@pytest.mark.parametrize("count", [1, 2, 3, 9])
def test_a_small_gallery_names_its_own_and_refuses_strangers(method, page, count):
    small = fit(method, page, writers=range(count))
    own = identify(small, [page(writer, 2) for writer in range(count)])
    assert [one.writer for one in own] == NAMES[:count]
    others = identify(small, [page(writer, 1) for writer in STRANGERS])
    assert named(others) <= 1
    assert all(one.reason and not one.undecided for one in others if one.writer is None)


@dataclass(frozen=True, kw_only=True)
class Vector(Method):
    def describe(self, page):
        raise NotImplementedError

    def summarise(self, description):
        return description


def test_a_method_of_unknown_scale_needs_ten_writers():
    vectors = np.random.default_rng(0).normal(size=(9, 50)).astype(np.float32)
    small = fit_pages(Vector(), list(vectors), range(9))
    (one,) = identify(small, vectors[4:5])
    assert (one.candidates[0].writer, one.writer) == ("4", None)
    assert "10 writers" in one.undecided
    (check,) = check_pages(small, 5, RATE, asked(vectors[4:5], ["3"]))
    assert check.verdict == "inconclusive"
    with pytest.raises(GalleryError, match="at least 10 writers"):
        verifying.verify(small, (asked(vectors[:1]), asked(vectors[1:2])))


@pytest.mark.parametrize("scale", [1e-3, 1e3])
def test_a_large_gallery_of_unknown_scale_keeps_its_false_accept_rate(scale):
    """Hands come in look-alike families, which only all the pages together tell from noise."""
    random = np.random.default_rng(0)
    habits, noise = random.normal(size=(100, 400)), random.normal(size=(200, 400))
    families = random.normal(size=(150, 100))

    def write(count, pages):
        hands = families[random.integers(150, size=count)] + random.normal(0, 0.7, (count, 100))
        texts = random.normal(0, 2, (count * pages, 200)) @ noise
        found = hands.repeat(pages, 0) @ habits + texts + random.normal(size=texts.shape)
        return list(np.float32(scale * found))

    fitted = fit_pages(Vector(), write(200, 6), np.arange(200).repeat(6))
    assert named(identify(fitted, write(300, 1), rate=0.1)) < 0.15 * 300


def test_unlabelled_pages_are_searched_and_leave_the_writers_alone(method, page):
    known = [page(writer, 1) for writer in WRITERS]
    pile = [page(writer, 2) for writer in WRITERS]
    mixed = fit_pages(method, known + pile, [*WRITERS] + [-1] * len(pile), "index")
    query = [page(6, 3)]
    assert set(best_first(mixed.similarities(query)[0], 2)) == {6, len(known) + 6}
    np.testing.assert_allclose(mixed.scores(query), fit(method, page).scores(query))


def test_a_gallery_larger_than_its_sample_answers_from_its_arrays(method, page, monkeypatch):
    monkeypatch.setattr(discriminant, "_MOST_SAMPLED_PAGES", 20)
    stored = FittedGallery(method, NAMES, lambda writer: [page(writer, 1), page(writer, 2)])
    stored.parts = fit(method, page, "index", pages=(1, 2)).parts
    queries = [page(writer, 3) for writer in WRITERS]
    assert [one.candidates[0].writer for one in identify(stored, queries)] == NAMES
    assert (stored.similarities(queries).argmax(axis=1) // 2).tolist() == list(WRITERS)


def test_copies_of_one_page_are_no_match_for_another_hand(method, page):
    copies = fit_pages(method, [page(1, 1)] * 12, range(12))
    assert np.isfinite(copies.scores([page(1, 1), page(2, 1)])).all()
    assert named(identify(copies, [page(2, 1)])) == 0
