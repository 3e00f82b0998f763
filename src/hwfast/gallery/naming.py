"""Names the writer of a page or a document."""

from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

from hwfast.decisions.evidence import Evidence, weigh
from hwfast.decisions.open_set import FEWEST_WRITERS, is_accepted, is_contested, twins
from hwfast.decisions.writings import MOST_POOLED, Floats, Writing, pool, weights_of
from hwfast.gallery import reasons
from hwfast.gallery.answers import descriptions_of, rounded
from hwfast.gallery.fitted import FittedGallery, Pages
from hwfast.lazy import choose
from hwfast.matching.embeddings import at_intervals
from hwfast.matching.search import best_first
from hwfast.results import Candidate, Described, DocumentIdentification, Failed, Identification
from hwfast.text import sentence

# The log odds by which the other way up must match better, beyond even odds.
_CLEAR_GAIN = 2


class Question(NamedTuple):
    """A writing whose writer is asked for, and its rows of `scores_and_nearness`."""

    writing: Writing
    scores: Floats
    nearness: Floats


class Naming(NamedTuple):
    writer: str | None
    candidates: tuple[Candidate, ...]
    undecided: str | None
    reason: str | None
    twins: tuple[str, ...]


def each_page(fitted: FittedGallery, pages: Pages) -> list[Question]:
    return list(map(Question, fitted.writings(pages), *fitted.scores_and_nearness(pages)))


def as_one_hand(pages: Sequence[Question]) -> Question:
    writings, scores, nearness = zip(*pages, strict=True)
    weights = weights_of(writings)
    return Question(pool(writings), weights @ scores, weights @ nearness)


def prefers_second(fitted: FittedGallery, both_ways: Pages) -> bool:
    questions = each_page(fitted, both_ways)
    evidence, _ = weigh_writers(fitted, questions, [int(one.scores.argmax()) for one in questions])
    first, second = evidence.log_odds
    return bool(second > max(first, 0) + _CLEAR_GAIN)


def identify(
    fitted: FittedGallery, top: int, rate: float, pages: list[Described]
) -> list[Identification]:
    namings = name(fitted, each_page(fitted, descriptions_of(pages)), top, rate)
    return [
        Identification(
            *page.place, *one[:3], reason=one.reason, other_hands=page.other_hands, twins=one.twins
        )
        for page, one in zip(pages, namings, strict=True)
    ]


def identify_document(
    fitted: FittedGallery, top: int, rate: float, pages: list[Described], blank: list[Failed]
) -> DocumentIdentification:
    is_main = fitted.in_main_hand(descriptions_of(pages))
    named = name_one_hand(fitted, descriptions_of(compress(pages, is_main)), top, rate)
    return DocumentIdentification(
        *pages[0].place,
        *named[:3],
        reason=named.reason,
        other_hands=max(page.other_hands for page in pages),
        twins=named.twins,
        pages=tuple(page.page for page in pages),
        blank_pages=tuple(page.page for page in blank),
        odd_pages=tuple(page.page for page in compress(pages, ~is_main)),
    )


def name_one_hand(fitted: FittedGallery, pages: Pages, top: int, rate: float) -> Naming:
    pages = choose(pages, at_intervals(len(pages), MOST_POOLED))
    return name(fitted, [as_one_hand(each_page(fitted, pages))], top, rate)[0]


def name(
    fitted: FittedGallery, questions: Sequence[Question], top: int, rate: float
) -> list[Naming]:
    """The method chooses the candidate, and the evidence says whether they may be named."""
    orders = [best_first(one.scores, top).tolist() for one in questions]
    evidence, rivals = weigh_writers(fitted, questions, [order[0] for order in orders])
    calibration, names = fitted.calibration, fitted.writers
    accepted = is_accepted(calibration, evidence, len(names), rate)
    contested, is_twin = is_contested(evidence), twins(evidence)
    namings = []
    for row, (question, order) in enumerate(zip(questions, orders, strict=True)):
        candidates = tuple(Candidate(names[n], rounded(question.scores[n])) for n in order)
        undecided = reason = None
        if not fitted.enrolled.hands_of(order[0]):
            reason = reasons.REMOVED
        elif not calibration.absolute and len(names) < FEWEST_WRITERS:
            reason = sentence(undecided := reasons.too_few_writers(len(names)))
        elif contested[row]:
            reason = reasons.SEVERAL_MATCH
        elif not accepted[row]:
            reason = reasons.WEAK if evidence.log_odds[row] > 0 else reasons.NO_MATCH
        others = () if reason else tuple(names[n] for n in compress(rivals[row], is_twin[row]))
        namings.append(
            Naming(None if reason else names[order[0]], candidates, undecided, reason, others)
        )
    return namings


def weigh_writers(
    fitted: FittedGallery, questions: Sequence[Question], writers: Sequence[int]
) -> tuple[Evidence, list[list[int]]]:
    """The evidence that each writing is by the writer given, and who the rivals were."""
    cases, rivals = zip(*map(partial(case_of, fitted), questions, writers), strict=True)
    return weigh(fitted.method.calibration, cases), list(rivals)


def case_of(
    fitted: FittedGallery, question: Question, writer: int
) -> tuple[list[Writing], list[int]]:
    rivals = fitted.enrolled.nearest(question.nearness, [writer])
    known = fitted.enrolled.hand_nearest(question.writing, writer)
    return [question.writing, known, *rivals.values()], list(rivals)
