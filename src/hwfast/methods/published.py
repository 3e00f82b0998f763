"""What the three methods from papers have in common."""

from abc import ABC
from dataclasses import dataclass
from typing import Any, ClassVar

from hwfast.methods.base import Method
from hwfast.page import Page


@dataclass(frozen=True, kw_only=True)
class PublishedMethod(Method, ABC):
    """A paper's method. The defaults add steps of ours; the preset "paper" leaves them out.

    Options:
        cleaning: Whether it sees the cleaned ink, or else the scan at Otsu's threshold.
        standard_pose: Whether the writing is deskewed and brought to one size first.
    """

    PAPER: ClassVar[dict[str, Any]]
    """The published features and classifier, on our cleaning, words and thinning."""

    cleaning: bool = True
    standard_pose: bool = True

    @property
    def needs_otsu(self) -> bool:
        return not self.cleaning

    def _seen(self, page: Page) -> Page:
        return page if self.cleaning else page.uncleaned
