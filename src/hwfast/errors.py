"""What hwfast raises when the input, not the program, is at fault."""

from typing import Any


class HwfastError(Exception):
    """Input that hwfast cannot use. The message names it and says why."""


class PageError(HwfastError):
    """One file or page cannot be used; a batch reports it and goes on."""

    def __init__(self, cause: str, file: str | None = None, page: int | None = None) -> None:
        super().__init__(cause, file, page)
        self.cause = cause
        self.file = file
        self.page = page

    def __str__(self) -> str:
        if self.file is None:
            return self.cause
        place = self.file if self.page in (None, 1) else f"{self.file}, page {self.page}"
        return f"{place}: {self.cause}"


class UnreadableScanError(PageError):
    """The file is missing, damaged, too large or no scan."""


class BlankPageError(PageError):
    """The page has no writing, or too little to judge."""


class LabelError(HwfastError):
    """The writers or claims given for the scans are missing or ambiguous."""


class GalleryError(HwfastError):
    """The gallery cannot be opened or changed, or holds too little to answer."""


class ConversionError(GalleryError):
    """Some of a gallery's pages cannot be described again. The message has a line for each."""

    def __init__(self, message: str, causes: dict[Any, str]) -> None:
        super().__init__(message, causes)
        self.causes = causes
        """Why not, for each `EnrolledPage`."""

    def __str__(self) -> str:
        return str(self.args[0])


class MissingExtraError(HwfastError):
    """The job needs an optional dependency. The message names the extra that installs it."""


def is_from_signal_handler(error: BaseException) -> bool:
    """Whether the host's own handler raised it, as an alarm does, so that no input is at fault."""
    if isinstance(error, HwfastError):
        return False
    import signal
    from traceback import walk_tb

    handlers = {getattr(signal.getsignal(one), "__code__", None) for one in signal.valid_signals()}
    return any(frame.f_code in handlers for frame, _ in walk_tb(error.__traceback__))
