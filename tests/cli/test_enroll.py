"""hwfast enroll and hwfast gallery."""

import shutil

from tests.gallery.world import WRITERS, save_document


def listed(records, path):
    return {row["writer"]: row["pages"] for row in records("gallery", "list", "-g", path)}


def test_folders_name_the_writers_and_repeating_adds_nothing(hwfast, records, world, tmp_path):
    command = ["enroll", world.folder / "unknown", "--gallery", tmp_path / "g.db"]
    assert hwfast(*command).stdout == f"Added 6 pages. {tmp_path}/g.db has 3 writers.\n"
    assert "Added 0 pages; 6 already enrolled" in hwfast(*command).stdout
    assert listed(records, tmp_path / "g.db") == dict.fromkeys(world.query_writers, 2)


def test_labels_and_patterns(hwfast, records, world, tmp_path):
    path = tmp_path / "g.db"
    document = save_document(tmp_path / "two.tif", (1, 1), (2, 1))
    (tmp_path / "labels.csv").write_text("file,page,writer\ntwo.tif,1,007\ntwo.tif,2,ben\n")
    hwfast("enroll", document, "-g", path, "--labels", tmp_path / "labels.csv")
    named = shutil.copy(world.files[6], tmp_path / "cleo_1.png")
    hwfast("enroll", named, "-g", path, "--writer-pattern", "(.+)_")
    hwfast("enroll", world.files[8], "-g", path, "--writer", "dan")
    pages = records("gallery", "list", "--scans", "-g", path)
    assert [(row["writer"], row["page"]) for row in pages] == [
        ("007", 1),
        ("ben", 2),
        ("cleo", 1),
        ("dan", 1),
    ]


def test_scans_with_no_writer_are_pointed_out_unless_meant(hwfast, records, world, tmp_path):
    path = tmp_path / "g.db"
    assert "2 pages had no writer" in hwfast("enroll", world.known / "writer-09", "-g", path).stderr
    assert hwfast("enroll", world.folder / "unknown", "--unlabelled", "-g", path).stderr == ""
    assert listed(records, path) == {None: 8}
    assert "6 got a writer" in hwfast("enroll", world.folder / "unknown", "-g", path).stdout


def test_the_same_scan_under_two_writers(hwfast, world, enrolled):
    scans = world.files[0], world.strangers[0]
    message = hwfast("enroll", *scans, "--writer", "eve", "-g", enrolled, status=1).stderr
    assert "not enrolled for eve: the same scan is already under writer-01" in message


def test_another_method_is_refused(hwfast, world, enrolled):
    result = hwfast("enroll", world.known, "-g", enrolled, "--method", "fragments", status=2)
    assert "made with allograph, not fragments" in result.stderr


def test_remove_and_rename(hwfast, records, world, enrolled):
    def change(*arguments, status=0):
        return hwfast("gallery", *arguments, "-g", enrolled, status=status)

    assert "name a writer" in change("remove", status=2).stderr
    assert "has no writer nobody" in change("remove", "writer-01", "nobody", status=2).stderr
    assert change("remove", "writer-01", "--scan", world.files[2]).stdout == "Removed 3 pages.\n"
    change("rename", "writer-02", "\x1b[31m[bold]red")
    assert "--merge" in change("rename", "writer-03", "writer-04", status=2).stderr
    change("rename", "writer-03", "writer-04", "--merge")

    counts = listed(records, enrolled)
    assert (len(counts), counts["\x1b[31m[bold]red"], counts["writer-04"]) == (WRITERS - 2, 1, 4)
    table = change("list").stdout
    assert "\\x1b[31m[bold]red" in table
    assert "22 writers, 45 pages; allograph" in table
