"""The steps that make a method. Everything downstream is written over these."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Literal, TypeAlias, get_args, get_origin

import numpy as np
from numpy.typing import NDArray

from hwfast.decisions.evidence import Calibration
from hwfast.matching.embeddings import Block, Indices, LazyEmbeddings, Vectors, no_traits
from hwfast.matching.embeddings import Model as Model
from hwfast.matching.templates import WriterTemplates, fit_templates
from hwfast.methods.calibrations import ANY_METHOD, CALIBRATIONS
from hwfast.options import check_count
from hwfast.page import Page

Description: TypeAlias = NDArray[Any]
"""What a method keeps of one page: a plain numeric array."""


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    """A way to tell hands apart. A subclass's fields are its options.

    It needs `describe` and `summarise`. One with a classifier of its own has `fit` and `score` too.
    """

    name: ClassVar[str]
    """What a gallery records. A subclass that gives none has its class's name."""
    version: ClassVar[int] = 1
    """Raised whenever the same scan would get a description that the old ones cannot meet."""
    drift: ClassVar[float] = 0
    """The squared distance by which one hand's embeddings may differ, beyond their noise."""
    blocks: ClassVar[tuple[Block, ...]] = ()
    """The parts of an embedding that joins several descriptors. Each is scaled by itself."""
    fitting_options: ClassVar[tuple[str, ...]] = ()
    """The options that `describe` does not read, which a gallery can change by fitting again."""
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Sets of options, by name."""

    seed: int = 0

    def __init_subclass__(cls, **settings: Any) -> None:
        super().__init_subclass__(**settings)
        cls.name = vars(cls).get("name", cls.__name__)

    def __post_init__(self) -> None:
        check_count("seed", self.seed, least=0, most=2**32 - 1)
        for option in fields(self):
            name, kind, value = option.name, option.type, getattr(self, option.name)
            if get_origin(kind) is Literal and value not in get_args(kind):
                choices = " or ".join(map(str, get_args(kind)))
                raise ValueError(f"{name} must be {choices}, not {value!r}")
            if kind is bool and not isinstance(value, bool | np.bool_):
                raise TypeError(f"{name} must be true or false, not {value!r}")

    @property
    def needs_otsu(self) -> bool:
        """Whether it reads `Page.uncleaned`, so that pages should be made with `otsu=True`."""
        return False

    @abstractmethod
    def describe(self, page: Page) -> Description:
        """Describe one page, with no state. Raises BlankPageError if it has too little writing."""

    @abstractmethod
    def summarise(self, description: Description) -> Vectors:
        """Reduce a description to its embedding: a vector of fixed length.

        Its entries are on like scales, and do not grow with the amount of writing.
        """

    def fit(self, descriptions: Sequence[Description], writers: Indices) -> Model:
        """Learn from pages and their writers, numbered from 0 with no gaps; one writer will do."""
        return fit_templates(self.embeddings(descriptions), writers)

    def score(self, model: Model, descriptions: Sequence[Description]) -> Vectors:
        """Score each page (row) against each writer (column): finite, and higher is more alike.

        A page's scores do not depend on the pages scored beside it.
        """
        return WriterTemplates(model).score(self.embeddings(descriptions).vectors())

    def halves(self, description: Description) -> tuple[Description, Description]:
        """Describe each half of the writing. This form suits a row for each word or window."""
        rows = len(description)
        if description.ndim == 1 and rows == len(self.summarise(description)):
            return description, description  # it is an embedding already, and has no parts
        return description[: max(rows // 2, 1)], description[rows // 2 :]

    def contrasts(self, description: Description) -> Vectors:
        """Show how the embedding varies within its own page, as three split-half differences.

        They are half the difference between the halves of the writing, and between the quarters
        of each half.
        """
        pairs = map(self.halves, (description, *self.halves(description)))
        return np.stack([(self.summarise(a) - self.summarise(b)) / 2 for a, b in pairs])

    def embeddings(self, descriptions: Sequence[Description]) -> LazyEmbeddings:
        """The pages as `hwfast.matching` and `hwfast.decisions` take them."""
        steps = self.summarise, self.contrasts
        return LazyEmbeddings(descriptions, *steps, self.drift, self.blocks, self.traits)

    def traits(self, embeddings: Vectors) -> Vectors:
        """A few numbers for each row that foretell how close together hands of its kind lie."""
        return no_traits(embeddings)

    @property
    def calibration(self) -> Calibration:
        """The constants of the evidence. Other options of describing give another scale."""
        is_as_fitted = all(
            getattr(self, option.name) == option.default or option.name in self.fitting_options
            for option in fields(self)
        )
        return CALIBRATIONS.get(self.name, ANY_METHOD) if is_as_fitted else ANY_METHOD
