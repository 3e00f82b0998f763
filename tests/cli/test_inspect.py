import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageColor

from hwfast import ReadOptions, read_page
from hwfast.cli import main
from hwfast.picture import COLOURS
from hwfast.synthetic import write_page


@pytest.fixture(autouse=True)
def scans(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ruled = write_page(1, 1, lines=3)
    ruled[-40:-37] = 0
    Image.fromarray(ruled).save("scan.png")
    blank, written = (Image.fromarray(write_page(2, 1, lines=lines)) for lines in (0, 2))
    blank.save("two.tif", save_all=True, append_images=[written])


def inspect(*arguments):
    return CliRunner().invoke(main, ["inspect", *arguments], catch_exceptions=False)


def drawn(file):
    """The layers that appear above the key."""
    with Image.open(file) as picture:
        pixels = np.asarray(picture)[:-100]
    return {
        name
        for name, colour in COLOURS.items()
        if (pixels == ImageColor.getrgb(colour)).all(axis=2).any()
    }


def test_no_layer_buries_the_ink_and_what_was_left_out_is_named():
    result = inspect("scan.png", "--output", "seen.png")
    assert result.exit_code == 0
    assert "3 lines" in result.stderr
    assert "Left out as rule or grid" in result.stderr
    assert drawn("seen.png") == {"ink", "removed", "lines", "words"}
    ink = read_page("scan.png").ink
    assert not np.asarray(Image.open("seen.png"))[: len(ink)][ink].any()
    inspect("scan.png", "--output", "seen.png", "--show", "all")
    assert drawn("seen.png") == set(COLOURS)


def test_boxes_lie_on_the_writing_under_a_crop():
    inspect("scan.png", "-o", "seen.png", "--crop", "0.3,0.3,1,1", "--show", "words")
    page = read_page("scan.png", read=ReadOptions(crop="0.3,0.3,1,1"))
    *_, bottom, right = page.words[0] - np.tile(page.origin, 2)
    assert Image.open("seen.png").getpixel((right, bottom)) == ImageColor.getrgb(COLOURS["words"])


def test_layers_can_be_chosen_and_an_earlier_picture_replaced():
    inspect("scan.png", "-o", "seen.png")
    inspect("scan.png", "-o", "seen.png", "--show", "words")
    assert drawn("seen.png") == {"ink", "removed", "words"}
    assert "'wrods' is not one of" in inspect("scan.png", "-o", "x.png", "--show", "wrods").stderr


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ([], "page 1 of two.tif, with 0 lines"),
        (["--pages", "2"], "page 2 of two.tif, with 2 lines"),
    ],
)
def test_one_page_of_many_is_drawn_even_if_blank(options, said):
    assert said in inspect("two.tif", "-o", "seen.jpg", *options).stderr
    with Image.open("seen.jpg") as picture:
        assert picture.format == "JPEG"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["scan.png", "-o", "scan.png"], "scan.png"),
        (["two.tif", "-o", "scan.png"], "scan.png"),
        (["scan.png", "-o", "seen.txt"], "must end in one of"),
        (["absent.png", "-o", "seen.png"], "absent.png"),
        (["two.tif", "-o", "seen.png", "--pages", "3"], "two.tif"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(arguments, said, tmp_path):
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    result = inspect(*arguments)
    assert result.exit_code == 2
    assert said in result.stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before
