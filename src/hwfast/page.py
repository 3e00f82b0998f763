"""A page's handwriting: its ink, lines and words."""

import os
from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from hwfast._core.bitmap import Bitmap
from hwfast._core.layout import Layout, Words, count_lines_by_column, find_layout, ink_of_lines
from hwfast._core.page import Handwriting, Placement, find_handwriting
from hwfast.errors import BlankPageError, UnreadableScanError
from hwfast.lazy import lazy_property
from hwfast.scans import Crop, ReadOptions, Scan, read_scan, read_scans, to_scan

if TYPE_CHECKING:
    from PIL import Image


Found = TypeVar("Found", bound=Words)


class Page:
    """The handwriting of one scan, cleaned of paper, rules, borders, specks and machine print.

    Made from a Scan, a grey or colour array, or a Pillow image; it keeps no grey pixels. `ink`,
    `lines` and `words` are in the pixels of the whole upright scan, also under a crop, and are
    computed when first asked for. With `otsu` it keeps the scan at Otsu's threshold too, for
    `uncleaned`.

    Attributes:
        file: The scan's path, or None.
        number: The page's number in its file, from 1.
        shape: The whole scan's (height, width).
        origin: The (row, column) at which the crop starts.
        regions: The text lines to which an XML file confined the reading, or None.
        handwriting: What the methods describe, in the pixels of the upright sheet.
    """

    def __init__(self, source: "Scan | NDArray[Any] | Image.Image", *, otsu: bool = False) -> None:
        scan = source if isinstance(source, Scan) else to_scan(source)
        self.file = scan.file
        self.number = scan.page
        self.origin = scan.origin
        self.shape: tuple[int, int] = scan.whole_shape or scan.grey.shape
        self.regions = scan.regions
        lines = self._marked_lines()
        self.handwriting, self._otsu = find_handwriting(scan.grey, scan.chroma, otsu, lines)

    @property
    def turn(self) -> int:
        """How far the scan was turned clockwise to be read: 0, 90, 180 or 270 degrees."""
        return self.handwriting.placement.turn

    @property
    def is_blank(self) -> bool:
        """Whether the page has no writing, or too little to judge."""
        return self.handwriting.is_blank

    def require_writing(self) -> None:
        """Raise BlankPageError if the page has no writing, or too little to judge."""
        if self.is_blank:
            some = self.handwriting.has_ink
            cause = "too little writing to judge" if some else "blank page: no handwriting found"
            if self.regions is not None:
                cause += f" in the lines that {self.regions.file} marks"
            raise BlankPageError(cause, self.file, self.number)

    def cropped(self, crop: Crop) -> "Page":
        """The page with only the writing that lies in a region of its whole scan."""
        placement = self.handwriting.placement
        box = np.reshape(crop.box(*self.shape), (2, 2))
        (top, left), (bottom, right) = np.clip(box - self.origin, 0, placement.scan_shape)
        if top == bottom or left == right:
            raise UnreadableScanError("the crop holds none of the page", self.file, self.number)
        region = np.zeros(placement.scan_shape, np.bool_)
        region[top:bottom, left:right] = True
        kept = np.asarray(placement.on_sheet(Bitmap(region), self.handwriting.ink))
        bitmaps = self.__getstate__()["bitmaps"]
        return self._with(
            bitmaps=[Bitmap(kept & one) if one.shape[0] else one for one in bitmaps],
            regions=self.regions and self.regions.meeting(*box),
        )

    def with_lines(self, chosen: NDArray[np.bool_]) -> "Page":
        """The page with only the words of some of its `lines`, given as a truth value for each."""
        ink = ink_of_lines(self.handwriting, self.layout, chosen.tolist())
        otsu = [] if self._otsu is None else [Bitmap(np.asarray(ink) & self._otsu)]
        return self._with(bitmaps=[ink, Bitmap(np.zeros((0, 0), bool)), *otsu])

    def turned_round(self) -> "Page":
        """The same writing, read the other way up."""
        state = self.__getstate__()
        to_scan, *scan_shape, turn = state["placement"]
        height, width = self.handwriting.ink.shape
        half_turn = np.array([[-1, 0, height], [0, -1, width], [0, 0, 1]])
        return self._with(
            bitmaps=[Bitmap(np.asarray(one)[::-1, ::-1]) for one in state["bitmaps"]],
            placement=((to_scan @ half_turn).tolist(), *scan_shape, (turn + 180) % 360),
        )

    @lazy_property
    def ink(self) -> NDArray[np.bool_]:
        """True where there is handwriting, in an array of the scan's shape."""
        ink = np.asarray(self.handwriting.placement.in_scan(self.handwriting.ink))
        if ink.shape == self.shape:
            return ink
        whole = np.zeros(self.shape, np.bool_)
        top, left = self.origin
        whole[top : top + ink.shape[0], left : left + ink.shape[1]] = ink
        return whole

    @lazy_property
    def lines(self) -> NDArray[np.int32]:
        """One (top, left, bottom, right) row for each line of writing, in reading order."""
        return self.in_scan(self.layout.lines)

    @lazy_property
    def words(self) -> NDArray[np.int32]:
        """One (top, left, bottom, right) row for each word, line by line."""
        return self.in_scan(self.layout.boxes)

    @lazy_property
    def word_lines(self) -> NDArray[np.int32]:
        """For each word, its row in `lines`."""
        return self.layout.word_lines

    def count_lines_by_column(self) -> int:
        """Dey's count of the lines: the most that one column crosses. `len(lines)` is better."""
        return count_lines_by_column(self.handwriting.ink)

    @lazy_property
    def uncleaned(self) -> "Page":
        """The page with its rules, specks and print still in, as the papers' methods take it.

        Its ink is Otsu's if this page was made with `otsu`. If not, the grey pixels are gone, and
        it is all that passed the cleaning's own threshold: the same, for black on white.
        """
        ink = self.handwriting.uncleaned(self._otsu)
        return self._with(bitmaps=(ink, Bitmap(np.zeros((0, 0), bool))))

    @property
    def layout(self) -> Layout:
        """The lines and words as the methods take them, in the pixels of the upright sheet."""
        return self.segmented(find_layout)

    def segmented(self, segmenter: Callable[..., Found], *options: Hashable) -> Found:
        """Give `segmenter(handwriting, *options)`, which is worked out once and kept.

        No lock is held, so a forked child cannot hang. Threads that race get the same object.
        """
        key = segmenter, options
        if key not in self._segmentations:
            self._segmentations.setdefault(key, segmenter(self.handwriting, *options))
        return cast(Found, self._segmentations[key])

    def in_scan(self, boxes: NDArray[np.int32]) -> NDArray[np.int32]:
        """Move boxes from the upright sheet to the pixels of the whole scan."""
        return self.handwriting.placement.boxes_in_scan(boxes) + np.array(2 * self.origin, np.int32)

    def points_in_scan(self, points: NDArray[np.float32]) -> NDArray[np.float32]:
        """The same for the centres of pixels, whose (row, column) is the last axis."""
        to_scan = np.array(self.handwriting.placement.to_scan)
        moved = (points + 0.5) @ to_scan[:, :2].T + to_scan[:, 2]
        return np.asarray(moved[..., :2] / moved[..., 2:] - 0.5 + self.origin, np.float32)

    @lazy_property
    def _segmentations(self) -> dict[Hashable, Words]:
        return {}

    def _marked_lines(self) -> list[NDArray[np.float64]] | None:
        return None if self.regions is None else [one - self.origin for one in self.regions.lines]

    def _with(self, **changes: Any) -> "Page":
        page = object.__new__(type(self))
        page.__setstate__(self.__getstate__() | changes)
        return page

    def __repr__(self) -> str:
        place = "" if self.file is None else f" {self.number} of {self.file!r}"
        return f"<Page{place}, {self.shape[1]} x {self.shape[0]} pixels>"

    def _repr_png_(self) -> bytes:
        from hwfast.picture import draw_findings, to_png

        found = draw_findings(
            self.handwriting, origin=self.origin, lines=self.lines, words=self.words
        )
        return to_png(found, longest_side=1200)

    def __getstate__(self) -> dict[str, Any]:
        names = "file", "number", "origin", "shape", "regions"
        state = {name: getattr(self, name) for name in names}
        otsu = () if self._otsu is None else (self._otsu,)
        at = self.handwriting.placement
        state["placement"] = at.to_scan, *at.scan_shape, at.turn
        return state | {"bitmaps": (self.handwriting.ink, self.handwriting.removed, *otsu)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        ink, removed, *otsu = state.pop("bitmaps")
        placement = Placement(*state.pop("placement"))
        vars(self).update(state)
        self.handwriting = Handwriting.from_ink(ink, removed, placement, self._marked_lines())
        self._otsu = otsu[0] if otsu else None


def read_page(path: str | os.PathLike[str], page: int = 1, read: ReadOptions | None = None) -> Page:
    """Read and clean one page of a file. Pages count from 1.

    Raises:
        UnreadableScanError: The file is missing, damaged, too large or no scan, or its regions
            cannot be used.
        BlankPageError: The page has no handwriting at all.
    """
    found = Page(read_scan(path, page, read))
    if not found.handwriting.has_ink:
        found.require_writing()
    return found


def read_pages(path: str | os.PathLike[str], read: ReadOptions | None = None) -> Iterator[Page]:
    """Read and clean the pages of a file one by one. Blank ones are yielded too: see `is_blank`."""
    return map(Page, read_scans(path, read))
