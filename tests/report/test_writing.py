import hashlib
import os
import re
import shutil
import stat
from base64 import b64decode
from dataclasses import replace
from html.parser import HTMLParser
from io import BytesIO
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

import hwfast
from hwfast import Gallery, HwfastError
from hwfast.cli import main
from hwfast.evaluation import evaluate
from hwfast.report import write_report
from hwfast.scans import ReadOptions
from hwfast.synthetic import write_collection, write_page


class Report(HTMLParser):
    """A report's elements, and the text that a reader would see."""

    def __init__(self, file):
        super().__init__()
        self.elements, self._pieces = [], []
        self.feed(Path(file).read_text(encoding="utf-8"))
        self.text = " ".join(" ".join(self._pieces).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.lasttag != "style":
            self._pieces.append(data)

    def count(self, tag, **wanted):
        return sum(name == tag and wanted.items() <= has.items() for name, has in self.elements)

    @property
    def pages_shown(self):
        return self.count("img", alt="the scanned page")

    @property
    def maps(self):
        return self.count("img", alt="where the score came from")


@pytest.fixture
def report(tmp_path):
    def write(results, **options):
        write_report(tmp_path / "report.html", results, **options)
        return Report(tmp_path / "report.html")

    return write


def sha256(file):
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()


def test_an_identification_shows_its_evidence(report, gallery, queries):
    (answer,) = gallery.identify(queries[:1], digests=True)
    seen = report([answer], gallery=gallery, settings={"case_number": "7/26"})
    assert "matches that of the enrolled writer writer-01" in seen.text
    for candidate in answer.candidates:
        assert f"{candidate.writer} {candidate.score:.3f}" in seen.text
    assert seen.pages_shown == 1 + 2 * 2
    assert seen.maps == 2
    for candidate in answer.candidates[:2]:
        assert f"Score {candidate.score:+.3f}" in seen.text
    forms = seen.count("img", alt="a form in question")
    assert 2 * 4 < forms <= 2 * 8
    assert seen.count("img", alt="a known form") == 4 * forms
    assert re.search(r"The map covers \d+% of the score", seen.text)
    assert seen.text.count("Line spacing") == 2
    assert "as it is now" not in seen.text
    assert "bound to agree" not in seen.text
    assert seen.count("polygon") == 2
    for file in [queries[0], *(page.file for page in gallery.pages("writer-01"))]:
        assert sha256(file) in seen.text
    for record in (f"hwfast {hwfast.__version__}", "method allograph", "case number 7/26"):
        assert record in seen.text


def test_another_method_shows_words_and_measures(report, queries, tmp_path):
    with Gallery(tmp_path / "g.db", "contour") as gallery:
        gallery.enroll(queries[1:3], ["a", "b"], jobs=1)
        seen = report(gallery.identify(queries[:1]), gallery=gallery)
    assert seen.maps == 0
    assert seen.count("img", alt="a word") == 2 * 6 * 2
    assert seen.text.count("Line spacing") == 2


def test_a_map_of_another_score_or_of_an_enrolled_page_says_so(report, gallery):
    (check,) = gallery.check_claims(gallery.pages()[0].file, "writer-01")
    text = report(replace(check, score=0.123, candidates=()), gallery=gallery).text
    assert "as it is now, and not the 0.123 of the answer" in text
    assert "itself among the known pages" in text


def test_a_stranger_is_not_presented_as_a_match(report, gallery, queries):
    seen = report(gallery.identify(queries[-1:]), gallery=gallery)
    assert "The writing matches no enrolled writer" in seen.text
    assert "matches that of" not in seen.text


@pytest.mark.parametrize("digests", [False, True])
def test_the_record_says_when_the_hashes_were_taken(report, gallery, queries, digests):
    seen = report(gallery.identify(queries[:1], digests=digests), gallery=gallery, sheets=0)
    assert sha256(queries[0]) in seen.text
    assert ("taken when this report was written" in seen.text) != digests


def test_the_file_is_private_and_refers_to_nothing_outside(report, gallery, queries, tmp_path):
    (tmp_path / "report.html").touch(0o666)
    seen = report(gallery.identify(queries[:1]), gallery=gallery)
    assert stat.S_IMODE((tmp_path / "report.html").stat().st_mode) == 0o600
    links = [has[name] for _, has in seen.elements for name in ("src", "href") if name in has]
    assert {link[0] if link[0] == "#" else link[:11] for link in links} == {"#", "data:image/"}
    assert not re.search(r"url\(|@import|<script", (tmp_path / "report.html").read_text())


def test_it_replaces_no_scan_and_no_gallery(gallery, queries):
    answers = gallery.identify(queries[:1])
    for precious in (queries[0], gallery.pages()[0].file, gallery.path):
        with pytest.raises(HwfastError, match="will not be overwritten"):
            write_report(precious, answers, gallery=gallery)


def test_moved_and_changed_pages_are_shown_as_missing(report, tmp_path, queries):
    known, writers = write_collection(tmp_path, 1, 3, lines=2)
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.enroll(known, writers, jobs=1)
        answers = gallery.identify(queries[:1])
        known[0].unlink()
        shutil.copy(queries[-1], known[1])
        seen = report(answers, gallery=gallery)
    assert "Missing: the file has been moved or deleted" in seen.text
    assert "Missing: the file has changed" in seen.text
    assert seen.pages_shown == 2
    assert "known writing shown is from 1 of 3 pages" in seen.text
    assert "too few writers to give reference scores" in seen.text


def test_names_stay_text(report, tmp_path, queries):
    name = '<b class="x">A & B</b> {{ 1 + 1 }}\u202e'
    file = shutil.copy(queries[0], tmp_path / os.fsdecode(b"<i>caf\xe9.png"))
    with Gallery(tmp_path / "g.db") as gallery:
        gallery.enroll([queries[1]], [name])
        answers = gallery.identify([file, tmp_path / "<u>absent.png"], jobs=1)
        seen = report(answers, gallery=gallery, settings={"<s>": "<em>"})
    assert '<b class="x">A & B</b> {{ 1 + 1 }}\\u202e' in seen.text
    assert "<i>caf\\udce9.png" in seen.text
    assert not {tag for tag, _ in seen.elements} & {"i", "u", "s", "em"}
    assert not seen.count("b", **{"class": "x"})


def test_what_a_crop_left_out_is_not_shown(report, gallery, queries):
    read = ReadOptions(crop=(150, 0, 450, 1800))
    seen = report(gallery.identify(queries[:1], read=read), gallery=gallery, read=read)
    first = next(has["src"] for tag, has in seen.elements if tag == "img")
    assert Image.open(BytesIO(b64decode(first.partition(",")[2]))).size == (900, 150)
    assert "crop 150,0,450,1800" in seen.text


def test_pixels_blank_pages_and_failures_are_accounted_for(report, gallery, tmp_path):
    sources = [write_page(1, 5, lines=3), write_page(1, 5, lines=0), tmp_path / "absent.png"]
    answers = gallery.identify(sources, jobs=1)
    text = report(answers, gallery=gallery).text
    for said in ("1 Too little writing", "1 Failed", "absent.png", "given from memory"):
        assert said in text
    assert "No page could be judged" in report(answers[1:], gallery=gallery).text


def test_a_document_shows_the_page_where_the_hand_changes(report, gallery, queries, tmp_path):
    first, *rest = (Image.open(file) for file in queries[:3])
    first.save(tmp_path / "script.tif", save_all=True, append_images=rest)
    (answer,) = gallery.identify([tmp_path / "script.tif"], per="document", jobs=1)
    text = report([replace(answer, odd_pages=(3,))], gallery=gallery).text
    assert "Pages pooled into this answer: 1, 2, 3." in text
    assert re.search(r"Where the hand seems to change \S+script.tif , page 3", text)


def test_thousands_are_all_listed_and_the_adverse_get_the_sheets(report, gallery, queries):
    (check,) = gallery.check_claims(queries[:1], ["writer-01"], digests=True)
    checks = [replace(check, verdict="supported")] * 3000
    checks[2900] = replace(check, verdict="contradicted")
    checks[2950] = replace(check, verdict="inconclusive")
    seen = report(checks, gallery=gallery, sheets=3)
    assert seen.count("tr", **{"class": "is-0"}) == 2998
    assert seen.count("article") == 3
    assert "2,997 more were left out" in seen.text
    assert "writing contradicts the claim" in seen.text
    assert "neither supports nor contradicts" in seen.text


def test_a_verification_carries_its_statement_and_caveats(report, gallery, queries):
    result = gallery.verify(*queries[:2])
    seen = report(result, gallery=gallery)
    for said in (result.statement, *result.caveats, f"{result.log10_likelihood_ratio:+.2f}"):
        assert said in seen.text
    assert seen.pages_shown == 2
    assert f"Score {result.score:+.3f}" in seen.text


def test_an_evaluation_shows_its_figures_and_its_errors(report, gallery, queries, tmp_path):
    pages = gallery.pages()
    files = [*(page.file for page in pages), queries[0], tmp_path / "absent.png"]
    labels = [*(page.writer for page in pages), "writer-09", "writer-09"]
    (evaluation,) = evaluate(files, labels, protocol="first-page", jobs=1)
    text = report(evaluation).text
    assert "allograph first-page 24 25 96.0%" in text
    assert re.search(rf"{sha256(queries[0])} Wrong allograph writer-09 \d+ writer-01", text)
    assert "absent.png" in text

    (failed,) = evaluation.failed
    other = replace(evaluation, failed=[failed, failed._replace(file="refused.png")])
    text = report([evaluation, other], sheets=0).text
    assert text.count("absent.png") == text.count("refused.png") == 1


def test_results_that_make_no_report_are_refused(report, gallery, queries):
    with pytest.raises(ValueError, match="needs the gallery"):
        report(gallery.identify(queries[:1]))
    with pytest.raises(TypeError, match="SearchResult"):
        report(gallery.search(queries[:1]), gallery=gallery)


@pytest.mark.parametrize(
    ("command", "title"),
    [
        ("identify A B --gallery G", "Writer identification"),
        ("verify A B --gallery G", "Comparison of two pages"),
        ("verify A B --claims CSV --gallery G", "Check of claimed writers"),
        ("cluster ALL --gallery G", "Pages grouped by hand"),
        ("cluster ALL", "Pages grouped by hand"),
        ("evaluate ALL", "Evaluation"),
    ],
)
def test_each_command_writes_its_report(command, title, gallery, queries, tmp_path):
    claims, file = tmp_path / "claims.csv", tmp_path / "report.html"
    claims.write_text(f"file,writer\n{queries[0]},writer-01\n{queries[2]},writer-01\n")
    places = {"A": queries[0], "B": queries[2], "ALL": queries[0].parents[1]}
    places |= {"G": gallery.path, "CSV": claims}
    arguments = [str(places.get(word, word)) for word in command.split()]
    arguments += ["--jobs", "1", "--report", str(file)]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    seen = Report(file)
    assert seen.text.startswith(title)
    assert seen.pages_shown >= 2
    assert sha256(queries[0]) in seen.text
    assert "allograph, version" in seen.text
    assert (seen.maps > 0) == (title != "Evaluation")
