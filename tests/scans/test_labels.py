from pathlib import Path

import pytest

from hwfast.errors import LabelError
from hwfast.scans import find_scans, label_scans

SCANS = ["scans/007/a.png", "scans/007/old/b.TIF", "scans/eve/a.png", "scans/loose_x.pdf"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clutter = ["Thumbs.db", "notes.txt", "eve/._a.png", ".git/c.png", "__MACOSX/d.png"]
    for name in [*reversed(SCANS), *(f"scans/{name}" for name in clutter)]:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()


def labelled(text, paths="scans", table="labels.csv"):
    Path(table).write_bytes(text if isinstance(text, bytes) else text.encode())
    return [scan[:3] for scan in label_scans(paths, table) if scan.writer]


def test_folders_are_searched_in_depth_and_in_order():
    Path("scans/eve/back").symlink_to("..")
    assert find_scans("scans") == find_scans([Path("scans")]) == find_scans("scans/") == SCANS


def test_paths_that_are_given_are_kept():
    assert find_scans(["scans/notes.txt", "missing"]) == ["scans/notes.txt", "missing"]


def test_the_writer_is_the_folder_below_the_path():
    assert [scan.writer for scan in label_scans("scans")] == ["007", "007", "eve", None]
    assert [scan.writer for scan in label_scans(["scans/eve", SCANS[0]])] == [None, None]


@pytest.mark.parametrize("pattern", ["^(loose)_", "loose", r"(^)(?P<writer>\w+)_"])
def test_a_pattern_reads_the_file_name(pattern):
    writers = [scan.writer for scan in label_scans("scans", writer_pattern=pattern)]
    assert writers == [None, None, None, "loose"]


@pytest.mark.parametrize("pattern", ["(", "eve"])
def test_a_useless_pattern_is_refused(pattern):
    with pytest.raises(LabelError, match="pattern"):
        label_scans("scans", writer_pattern=pattern)


@pytest.mark.parametrize(
    "text",
    [
        "file,writer\nscans/007/a.png,007\nb.TIF,Zoë\n",
        "\ufeffWriter ;Notes; FILE\r\n007;x, y;007\\a.png\r\n;;\r\n\r\n Zoë ;;b.tif",
        'Our scans\n\nfile\twriter\tpage\n"./007/a.png"\t"007"\nb\tZoe\u0308\t\n',
        "sep=;\rfile;writer\r007/a.png;007\r007/a.png;007\rfile;writer\r007/old/b.TIF;Zoë\r",
    ],
)
def test_tables_as_spreadsheets_save_them(text):
    assert labelled(text) == [(SCANS[0], "007", None), (SCANS[1], "Zoë", None)]


def test_pages_of_one_file_have_their_own_writers():
    text = "file,writer,page\nb.TIF,b\xa0o,3.0\nb.TIF,al,1\n"
    assert labelled(text) == [(SCANS[1], "al", 1), (SCANS[1], "b o", 3)]


def test_the_paths_choose_among_the_rows():
    text = "file,writer\n007/a.png,al\neve/a.png,eve\n"
    assert labelled(text, "scans/eve", "scans/all.csv") == [(SCANS[2], "eve", None)]
    assert [writer for _, writer, _ in labelled(text, [], "scans/all.csv")] == ["al", "eve"]


def test_a_bare_name_is_clear_once_its_namesakes_have_rows():
    Path("scans/b.TIF").touch()
    with pytest.raises(LabelError, match="fits both"):
        labelled("file,writer\nb.TIF,al\n")
    assert labelled("file,writer\nb.TIF,al\n007/old/b.TIF,bo\n")[1] == ("scans/b.TIF", "al", None)


def test_every_bad_row_is_reported_by_its_number():
    rows = [
        "a.png,x",
        "",
        "gone.png,x",
        ",x",
        "b,x,0",
        "b,x",
        "b,y,2",
        "loose_x,Doe,1,J",
        'b,"x\nb',
    ]
    with pytest.raises(LabelError) as raised:
        labelled("\n".join(["file,writer,page", *rows]))
    faults = ["2: a.png fits both", "4: there is no file gone.png", "5: no file", "6: the page"]
    faults += ["8: row 7 gives b another", "9: more cells", "10: a name runs over"]
    for line, fault in zip(str(raised.value).splitlines(), faults, strict=True):
        assert line.startswith(f"labels.csv, row {fault}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,author\nb.TIF,x\n", "columns file and writer"),
        ("file,writer,writer\nb.TIF,x,y\n", "two columns"),
        ("file,writer\n", "no row"),
        ("file,writer\nb.TIF,Zoë\n".encode("cp1252"), "CSV UTF-8"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(text, message):
    with pytest.raises(LabelError, match=message):
        labelled(text)
