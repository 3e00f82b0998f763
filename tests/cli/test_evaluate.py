import csv
import io
import shutil

import pytest
from PIL import Image

from hwfast.synthetic import write_collection


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evaluate")
    write_collection(folder, 5, 3, lines=4)
    return folder


@pytest.fixture
def own(known, tmp_path):
    return shutil.copytree(known, tmp_path / "known")


def test_the_table_has_a_row_for_each_method(hwfast, known):
    methods = "--method", "contour", "--method", "fragments"
    output = hwfast("evaluate", known, *methods, "--protocol", "first-page").stdout
    header, *rows = (line.split() for line in output.splitlines())
    assert header == ["method", "protocol", "writers", "queries", "top1", "top5", "mAP"]
    assert [row[:6] for row in rows] == [
        [method, "first-page", "5", "10", "1.0000", "1.0000"] for method in methods[1::2]
    ]


def test_options_go_to_the_methods_that_have_them(hwfast, known, monkeypatch):
    reported = []
    monkeypatch.setattr("hwfast.report.write_report", lambda _, found, **__: reported.extend(found))
    methods = "--method", "word-lvq", "--method", "fragments", "--protocol", "first-page"
    options = (f"--option={one}" for one in ("word-lvq.seed=2", "seed=1", "window=40"))
    hwfast("evaluate", known, *methods, *options, "--report", known.parent / "unused.html")
    words, fragments = (evaluation.method for evaluation in reported)
    assert (words.seed, fragments.seed, fragments.window) == (2, 1, 40)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--option", "window=40"], "allograph has no option 'window'"),
        (["--option", "fragments.window=40"], "no chosen method"),
        (["--method", "fragments", "--option", "window=4"], "window must be"),
        (["--protocol", "first-page", "--folds", "3"], "--folds has no effect"),
    ],
)
def test_bad_settings_are_refused(hwfast, known, arguments, words):
    assert words in hwfast("evaluate", known, *arguments, status=2).stderr


def test_a_misfiled_page_is_listed_in_every_format(hwfast, records, own):
    misfiled = own / "writer-04" / "page-4.png"
    (own / "writer-01" / "page-3.png").rename(misfiled)
    line = f"{misfiled}: labelled writer-04, but looks like the hand of writer-01"
    assert line in hwfast("evaluate", own).stdout
    as_csv = hwfast("evaluate", own, "--format", "csv")
    assert line in as_csv.stderr
    assert [row["queries"] for row in csv.DictReader(io.StringIO(as_csv.stdout))] == ["15"]
    [record] = records("evaluate", own)
    assert [(one["file"], one["likely_writer"]) for one in record["suspects"]] == [
        (str(misfiled), "writer-01")
    ]


def test_bad_repeated_and_nameless_scans_are_reported_and_left_out(hwfast, own):
    (own / "writer-01" / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    Image.open(own / "writer-02" / "page-1.png").save(own / "writer-02" / "resaved.bmp")
    shutil.copy(own / "writer-03" / "page-1.png", own / "loose.png")
    result = hwfast("evaluate", own, "--folds", 3, status=1)
    assert result.stdout.splitlines()[1].split()[1:4] == ["3-fold", "5", "15"]
    for words in "broken.png", "1 page that repeated", "1 scan with no writer":
        assert words in result.stderr


def test_too_little_to_evaluate_is_explained(hwfast, known):
    alone = known / "writer-01"
    assert "has no writer" in hwfast("evaluate", alone, status=2).stderr
    assert "two writers" in hwfast("evaluate", alone, "--writer-pattern", "page", status=2).stderr


@pytest.mark.filterwarnings("error::UserWarning")
def test_plots_and_report_are_written_whatever_the_names(hwfast, own, tmp_path):
    (own / "writer-01").rename(own / r"$\nonsense$ <b>")
    (own / "writer-02").rename(own / "বাংলা")
    plots, report = tmp_path / "new" / "plots", tmp_path / "report.html"
    hwfast("evaluate", own, "--protocol", "first-page", "--plots", plots, "--report", report)
    names = ["confusions-allograph.png", "match-curve.png", "similarity-allograph.png"]
    assert sorted(path.name for path in plots.iterdir()) == names
    assert all(Image.open(plots / name).width > 500 for name in names)
    assert "first-page" in report.read_text()


def test_no_scan_is_overwritten(hwfast, own):
    scan = own / "writer-01" / "match-curve.png"
    (own / "writer-01" / "page-1.png").rename(scan)
    before = scan.read_bytes()
    for option, place in ("--plots", scan.parent), ("--output", scan), ("--report", scan):
        assert "will not be overwritten" in hwfast("evaluate", own, option, place, status=2).stderr
    assert scan.read_bytes() == before


def test_an_interrupted_evaluation_keeps_its_descriptions(hwfast, known, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("hwfast.evaluation.evaluating.score_split", interrupt)
        hwfast("evaluate", known, "-o", tmp_path / "out.csv", status=130)
    assert "Took 15 pages" in hwfast("evaluate", known, "-o", tmp_path / "out.csv").stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "out.csv"]


def test_retrieval_counts_a_blank_page_as_wrong(records, own, tmp_path):
    Image.new("L", (900, 600), 255).save(own / "writer-01" / "blank.png")
    (row,) = records("evaluate", own, "--protocol", "retrieval", "--report", tmp_path / "r.html")
    assert (row["queries"], row["unanswered"], row["top1"]) == (16, 1, 15 / 16)
    assert "Each page ranks all the others" in (tmp_path / "r.html").read_text()
