"""Labelled pages, each read once and described once by each method."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hwfast.errors import BlankPageError, PageError
from hwfast.evaluation.results import LabelledPage, Suspect
from hwfast.methods.base import Description, Method
from hwfast.page import Page
from hwfast.results import Failed, Outcome


@dataclass(frozen=True)
class EveryMethod:
    """Describes a page by several methods, in one record with a field for each."""

    methods: tuple[Method, ...]
    keeps_refusals: bool = False
    """Whether a page that only some refuse gets a record, with the cause in their fields."""

    @property
    def needs_otsu(self) -> bool:
        return any(method.needs_otsu for method in self.methods)

    def describe(self, page: Page) -> NDArray[Any]:
        parts, refusals = [], []
        for method in self.methods:
            try:
                parts.append(method.describe(page))
            except PageError as error:
                refusals.append(error.cause)
                if not self.keeps_refusals or len(refusals) == len(self.methods):
                    raise
                parts.append(np.array(f"{method.name}: {error.cause}"))
        return np.array([tuple(parts)], [("", part.dtype, part.shape) for part in parts])


@dataclass
class Collection:
    """The pages as one method has them."""

    pages: list[LabelledPage] = field(default_factory=list)
    descriptions: list[Description] = field(default_factory=list)
    copies: list[LabelledPage] = field(default_factory=list)
    conflicts: list[Suspect] = field(default_factory=list)
    failed: list[Failed] = field(default_factory=list)

    def number_writers(self) -> tuple[list[str], NDArray[np.intp]]:
        """Give the writers' names in order, and each page's writer as an index into them."""
        names = sorted({page.writer for page in self.pages})
        numbers = {name: number for number, name in enumerate(names)}
        return names, np.array([numbers[page.writer] for page in self.pages], np.intp)


def collect(outcomes: Iterable[Outcome], method: int) -> Collection:
    """Gather one method's part of what `describe_pages` made with `EveryMethod`.

    A copy of an earlier page is left out, or it would be scored by a model fitted on its twin.
    """
    collection = Collection()
    originals: dict[bytes, LabelledPage] = {}
    for outcome in outcomes:
        if isinstance(outcome, Failed):
            collection.failed.append(outcome)
        elif (description := outcome.description[f"f{method}"][0]).dtype.kind == "U":
            error = BlankPageError(str(description), outcome.file, outcome.page)
            collection.failed.append(Failed(outcome.source, outcome.file, outcome.page, error))
        else:
            page, record = LabelledPage(*outcome.place, str(outcome.writer)), outcome.description
            original = originals.setdefault(hashlib.sha256(record.tobytes()).digest(), page)
            if original is page:
                collection.pages.append(page)
                collection.descriptions.append(description)
                continue
            collection.copies.append(page)
            if original.writer != page.writer:
                reason = f"is the same page as {original}"
                collection.conflicts.append(Suspect(page, original.writer, reason))
    return collection
