import os
import subprocess
from pathlib import Path

import pytest

from hwfast.errors import LabelError, UnreadableScanError
from hwfast.scans import Crop, find_scans, label_scans, read_scan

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


@pytest.fixture
def nest(tmp_path):
    def make(depth, name):
        for _ in range(depth):
            Path(name).mkdir()
            os.chdir(name)
        Path("a.png").touch()
        os.chdir(tmp_path)

    yield make
    subprocess.run(["rm", "-r", *tmp_path.glob("d*")], check=True)  # pytest would recurse


def test_folders_may_be_nested_deeper_than_python_recurses(nest):
    nest(1200, "d")
    assert [scan[:2] for scan in label_scans("d")] == [("d/" * 1200 + "a.png", "d")]


def test_a_path_too_long_for_the_system_is_reported(nest):
    name = "d" * 200
    nest(os.pathconf(".", "PC_PATH_MAX") // 200 + 2, name)
    too_long, *others = find_scans([name, "scans"])
    assert others == SCANS
    with pytest.raises(UnreadableScanError, match="name too long"):
        read_scan(too_long)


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


def crops(text):
    Path("labels.csv").write_text(text, encoding="utf-8")
    return [scan[1:] for scan in label_scans("scans", "labels.csv") if scan.writer]


@pytest.mark.parametrize(
    "text",
    [
        'file,writer,crop\nb,al,"0.2,0,1,0.5"',
        'file,writer,crop\nb,al,"20%, 0, 100%, 50%"',
        'file,writer,crop\nb,al,"(0.2, 0.0, 1.0, 0.5)"',
        "file,writer,crop\nb,al,[0.2 0.  1.  0.5]",
        'file,writer,crop\nb,al,"\'0.2,0,1,0.5"',
        "file,writer,crop\nb,al,0.2,0,1,0.5",
        "file,writer,crop,,,\nb,al,0.2,0,1,0.5",
        "file,Crop,writer,page\nb,0.2,0,1,0.5,al,",
        "file;writer;crop\nb;al;0.2,0,1,0.5",
        "file;writer;crop\nb;al;0,2 0,0 1,0 0,5",
        "file;writer;crop\nb;al;0,2, 0, 1, 0,5",
        'file;writer;crop\nb;al;"0,2;0;1;0,5"',
        "file;writer;crop\nb;al;0,2;0;1;0,5",
        "file\twriter\tcrop\nb\tal\t20,0\xa0% 0 100 % 50 %",
    ],
)
def test_a_crop_as_people_and_spreadsheets_write_it(text):
    assert crops(text) == [("al", None, Crop(0.2, 0, 1, 0.5))]


@pytest.mark.parametrize(
    "cell",
    [
        *('"0,2,0,1,0,5"', "0,2,0,1,0,5", "0,0,1", "0.5", "top", '"1,0,0,1"', "6.00101E+11"),
        *("600100900800", '"0 0 3,000 2,000"', "0,0,1,1,1"),
    ],
)
def test_a_crop_that_is_unclear_is_a_fault_of_its_row(cell):
    with pytest.raises(LabelError, match=r"^labels.csv, row 3: .*crop"):
        crops(f"file,writer,crop\nloose_x,bo,\nb,al,{cell}")


def test_regions_of_one_page_have_their_own_writers():
    top, foot = Crop(0, 0, 0.5, 1), Crop(600, 0, 900, 800)
    rows = ["al,2,0 0 .5 1", "bo,2,600 0 900 800", "al,2,0 0 50% 1", "cy,1,", "al,3,600 0 900 800"]
    found = crops("\nb,".join(["file,writer,page,crop", *rows]))
    assert found == [("cy", 1, None), ("al", 2, top), ("bo", 2, foot), ("al", 3, foot)]


@pytest.mark.parametrize(
    ("first", "second", "fault"),
    [
        ("al,,0 0 .5 1", "bo,2,0 0 50% 1", "another writer"),
        ("al,,", "al,2,0 0 .5 1", "no crop"),
        ("al,1,0 0 .5 1", "bo,1,", "a crop"),
    ],
)
def test_rows_that_disagree_about_a_region(first, second, fault):
    with pytest.raises(LabelError, match=f"row 3: row 2 gives b {fault}"):
        crops(f"file,writer,page,crop\nb,{first}\nb,{second}")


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
