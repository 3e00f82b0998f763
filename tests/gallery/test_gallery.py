"""The answers, from Python."""

import hashlib
import math
from itertools import islice, repeat
from pathlib import Path

import numpy as np
import pytest

from hwfast import Gallery, Page, read_page
from hwfast.batch import Failed
from hwfast.decisions.likelihood import in_words
from hwfast.errors import BlankPageError, GalleryError, PageError, UnreadableScanError
from hwfast.gallery import cluster
from hwfast.scans import ReadOptions
from hwfast.synthetic import write_page
from tests.gallery.world import WRITERS, save_document


def test_known_writers_are_named_and_candidates_ranked(gallery, world):
    results = gallery.identify(world.queries, top=3)
    assert [(one.source, one.file, one.page) for one in results] == [
        (index, file, 1) for index, file in enumerate(world.queries)
    ]
    assert [one.writer for one in results] == world.query_writers
    for one in results:
        first, second, third = one.candidates
        assert (first.writer, one.undecided) == (one.writer, None)
        assert first.score > second.score >= third.score
    assert len(gallery.identify(world.queries[0], top=1000)[0].candidates) == WRITERS


def test_strangers_get_candidates_and_as_many_names_as_the_rate_allows(gallery, world):
    def named(**options):
        results = gallery.identify(world.strangers, **options)
        assert all(len(one.candidates) == 5 for one in results)
        return sum(one.writer is not None for one in results)

    assert named() <= 1 < named(false_accept_rate=0.999)


def test_bad_pages_keep_their_places(gallery, world):
    results = gallery.identify([world.blank, world.queries[0], world.broken, world.queries[2]])
    assert [type(one.error) if isinstance(one, Failed) else one.writer for one in results] == [
        BlankPageError,
        "writer-01",
        UnreadableScanError,
        "writer-02",
    ]


def test_results_are_the_same_for_any_jobs(gallery, world):
    assert gallery.identify(world.known, jobs=1) == gallery.identify(world.known, jobs=2)


def test_results_come_before_the_sources_end(gallery, world):
    endless = repeat(read_page(world.queries[0]))
    assert len(list(islice(gallery.iter_identify(endless, jobs=1), 3))) == 3


def test_progress_is_told_of_each_page(gallery, world):
    told = []
    gallery.cluster([world.blank, world.known / "writer-01"], progress=told.append)
    assert told == [0, 1, 1]


def test_digests_on_request(gallery, world):
    (result,) = gallery.identify(world.queries[0], digests=True)
    assert result.digest == hashlib.sha256(Path(world.queries[0]).read_bytes()).hexdigest()


@pytest.mark.parametrize("pages", [[0], [0, 1], [0, 2], [0, 1, 2, 3]])
def test_a_tiny_gallery_answers(world, tmp_path, pages):
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.enroll([world.files[n] for n in pages], [world.writers[n] for n in pages])
        own, stranger = gallery.identify([world.queries[0], world.strangers[0]])
        assert (own.writer, own.reason, stranger.writer) == ("writer-01", None, None)
        assert stranger.reason
        assert all(math.isfinite(one.score) for one in own.candidates + stranger.candidates)
        assert gallery.check_claims(world.queries[0], "writer-01")[0].verdict == "supported"
        assert gallery.verify(*world.queries[:2]).log10_likelihood_ratio > 1


@pytest.mark.parametrize(
    "options", [{"top": 0}, {"top": 1.5}, {"false_accept_rate": math.nan}, {"per": "word"}]
)
def test_bad_options_are_refused_at_the_call(gallery, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        gallery.iter_identify([], **options)


def test_documents(gallery, world, tmp_path):
    plain = save_document(tmp_path / "plain.tif", None, (2, 3), None, (2, 4))
    mixed = save_document(tmp_path / "mixed.tif", (1, 3), (1, 4), (3, 3), (1, 5))
    empty = save_document(tmp_path / "empty.tif", None, None)
    first, second, third, fourth = gallery.identify([plain, mixed, empty, plain], per="document")
    assert (first.writer, first.page, first.pages) == ("writer-02", 2, (2, 4))
    assert (first.blank_pages, first.odd_pages) == ((1, 3), ())
    assert (second.candidates[0].writer, second.odd_pages) == ("writer-01", (3,))
    assert isinstance(third.error, BlankPageError)
    assert (fourth.source, fourth.pages) == (3, (2, 4))


def test_verify_weighs_writers_outside_the_gallery(gallery, world):
    gallery.remove("writer-01", "writer-02")
    same, different = (gallery.verify(world.queries[0], world.queries[n]) for n in (1, 2))
    assert same.bounds[0] <= different.log10_likelihood_ratio < 0
    assert 0 < same.log10_likelihood_ratio <= same.bounds[1]
    assert same.statement.endswith("support for one writer.")
    assert different.statement.endswith("support for two different writers.")
    assert "proves nothing alone" in same.caveats[-1]
    assert (same.first.file, same.second.file) == tuple(world.queries[:2])


def test_verify_warns_of_one_scan_twice_and_of_an_enrolled_one(gallery, world):
    def caveats(*pair):
        return " ".join(gallery.verify(*pair).caveats)

    assert "same scan" in caveats(world.queries[0], world.queries[0])
    assert "gallery holds" in caveats(world.files[0], world.queries[0])
    assert "same scan" not in caveats(*world.queries[:2])
    assert "gallery holds" not in caveats(*world.queries[:2])


def test_verify_needs_a_written_page_a_side(gallery, world, tmp_path):
    document = save_document(tmp_path / "d.tif", (1, 5), None, (2, 5))
    with pytest.raises(PageError, match=r"broken\.png"):
        gallery.verify([world.queries[1], world.broken], world.queries[0])
    with pytest.raises(BlankPageError):
        gallery.verify(world.queries[0], world.blank)
    assert gallery.verify(document, document, read=ReadOptions(pages="2-")).second.page == 3


@pytest.mark.parametrize(
    ("ratio", "words"),
    [
        (0.1, "supports neither"),
        (
            0.5,
            "about 3.2 times as likely from one writer as from two different writers. That is weak",
        ),
        (
            -1.5,
            "32 times as likely from two different writers as from one writer. That is moderate",
        ),
        (3.2, "about 1,600 times"),
        (6.1, "about 1,300,000 times"),
    ],
)
def test_the_ratio_in_words(ratio, words):
    assert words in in_words(ratio)


def test_claims(gallery, world):
    sources = [world.queries[0], world.queries[1], world.queries[2], world.blank, world.queries[3]]
    true, false, unknown, blank, missing = gallery.check_claims(
        sources, ["writer-01", "writer-07", "nobody", "writer-01", None]
    )
    assert (true.verdict, true.claimed) == ("supported", "writer-01")
    assert (false.verdict, false.candidates[0].writer) == ("contradicted", "writer-01")
    assert false.score < true.score
    assert "nobody, is not enrolled" in str(unknown.error)
    assert isinstance(blank.error, BlankPageError)
    assert "no claim" in str(missing.error)


def test_search_finds_unlabelled_pages_too(gallery, world):
    gallery.enroll(world.queries[1])
    (result,) = gallery.search(world.queries[0], top=3)
    assert {(match.file, match.writer) for match in result.matches} == {
        (world.files[0], "writer-01"),
        (world.files[1], "writer-01"),
        (world.queries[1], None),
    }


def test_a_gallery_without_writers_can_only_be_searched(world, tmp_path):
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.enroll(world.files[::2])
        assert gallery.search(world.queries[2])[0].matches[0].file == world.files[2]
        with pytest.raises(GalleryError, match="can only be searched"):
            gallery.identify(world.queries)


def test_cluster_names_groups_and_leaves_a_stranger_alone(gallery, world):
    gallery.rename("writer-03", "group-1")
    *grouped, blank = gallery.cluster([*world.queries, world.strangers[0], world.blank])
    assert [(page.group, page.writer) for page in grouped] == [
        *[(name, name) for name in ("writer-01", "writer-02", "group-1") for _ in range(2)],
        ("group-2", None),
    ]
    assert isinstance(blank, Failed)


def test_cluster_without_a_gallery(world):
    groups = [page.group for page in cluster(world.known)]
    assert groups[0] == "group-1"
    assert np.mean(np.equal(groups[::2], groups[1::2])) > 0.9
    assert len(set(groups)) >= WRITERS - 2
    assert [type(page) for page in cluster(world.blank)] == [Failed]


@pytest.mark.parametrize("against", ["writers", "pages"])
def test_distributions(gallery, against):
    same, different = gallery.distributions(against)
    assert np.median(same) > np.quantile(different, 0.9)


def test_the_gallery_overrules_a_turn_that_a_script_misled(world, tmp_path):
    """Upside-down writing stands for such a script, enrolled as it lies."""
    known = [read_page(file).turned_round() for file in world.files[::2]]
    query = np.rot90(write_page(2, 7, lines=10), 2)
    assert Page(query).turn == 180
    np.testing.assert_array_equal(Page(query).turned_round().ink, Page(query).ink)
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.enroll(known, world.writers[::2])
        (answer,), (found,) = gallery.identify(query), gallery.search(query)
        assert (answer.writer, answer.turn) == ("writer-02", 0)
        assert (found.matches[0].writer, found.turn) == ("writer-02", 0)
        assert gallery.check_claims(query, "writer-02")[0].verdict == "supported"


def test_search_can_pass_over_that_very_page(gallery, world, tmp_path):
    document = save_document(tmp_path / "two.tif", (30, 1), (30, 2))
    gallery.enroll(document)
    found = gallery.search(document, top=2, exclude_self=True)
    assert [(one.matches[0].file, one.matches[0].page) for one in found] == [
        (document, 2),
        (document, 1),
    ]
    itself, *others = gallery.search(world.files[0], top=4)[0].matches
    assert itself.file == world.files[0]
    for same in world.files[0], Path(world.files[0]).read_bytes(), read_page(world.files[0]):
        assert list(gallery.search(same, top=3, exclude_self=True)[0].matches) == others
    stranger = world.strangers[0]
    assert gallery.search(stranger, exclude_self=True)[0].matches == (
        gallery.search(stranger)[0].matches
    )


@pytest.mark.parametrize("count", [1, 2, 12])
def test_embed_gives_unit_vectors_whose_dot_products_are_the_scores(world, tmp_path, count):
    files, queries = world.files[: 2 * count : 2], [world.queries[0], *world.strangers[:2]]
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.enroll(files, jobs=1)
        known, asked = gallery.embed(files, jobs=1), gallery.embed(queries, jobs=1)
        found = gallery.search(queries, top=count, jobs=1)
    np.testing.assert_allclose(np.linalg.norm([*known, *asked], axis=1), 1, atol=1e-6)
    by_file = [{match.file: match.score for match in one.matches} for one in found]
    scores = [[row[file] for file in files] for row in by_file]
    np.testing.assert_allclose(asked @ known.T, scores, atol=1e-4)
    assert np.abs(scores[1:]).max() < 0.8  # strangers, even where the gallery spans one axis


def test_embed_never_skips_a_row(gallery, world):
    with pytest.raises(BlankPageError, match=r"blank\.png"):
        gallery.embed([world.queries[0], world.blank])
    failed, page = gallery.iter_embed([world.broken, world.queries[0]])
    assert (type(failed), page.source) == (Failed, 1)
    np.testing.assert_array_equal([page.vector], gallery.embed(world.queries[0]))
