"""Puts a gallery's answers into words."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from hwfast.gallery import Gallery
from hwfast.report.charts import Distributions
from hwfast.report.contents import Contents, Finding, Hand, Tone
from hwfast.results import (
    Candidate,
    ClaimCheck,
    DocumentClaimCheck,
    DocumentIdentification,
    EnrolledPage,
    GroupedPage,
    Identification,
    PageResult,
    Verification,
)
from hwfast.text import counted, pages_by_file, sentence

_MOST_CANDIDATES = 5
_MOST_PAGES_OF_A_GROUP = 5
_MOST_PAGES_OF_A_SIDE = 3
_OWN_SCORE = "This is the score of this page alone. The answer pools several pages."
_GROUP_SCORE = (
    "This is the page's mean likeness to the pages examined, as grouping measures it before it"
    " allows for the amount of writing. In a large pile it is measured against a sample."
)


def of_identifications(results: Sequence[Identification], gallery: Gallery) -> Contents:
    distributions = Distributions(*gallery.distributions("writers"))
    enrolled = _pages_by_writer(gallery)

    def finding(result: Identification) -> Finding:
        best = result.candidates[0]
        tone: Tone = "open"
        if result.writer is not None:
            outcome, tone = "Named", "for"
            statement = f"The writing matches that of the enrolled writer {result.writer}."
        else:
            outcome = "Undecided" if result.undecided else "Not named"
            statement = "No writer is named."
        roles = ["Nearest, not named" if result.writer is None else "Named", "Next nearest"]
        nearest = zip(roles, result.candidates, strict=False)
        hands = [_hand(role, one.writer, one.score, enrolled) for role, one in nearest]
        notes = _sentences([result.reason])
        if result.twins:
            notes.append(f"The same hand seems to be enrolled as {' and '.join(result.twins)} too.")
        if result.other_hands:
            others = counted(result.other_hands, "other hand")
            notes.append(f"This is about the main hand. The page seems to have {others} too.")
        if isinstance(result, DocumentIdentification):
            notes += _document_notes(result)
            hands = _document_hands(result, hands)
            if result.odd_pages:
                outcome, tone = f"{outcome}, hand changes", "against"
        return Finding(
            page=result,
            outcome=outcome,
            tone=tone,
            cells=(result.writer or "", best.score, _next_best(result.candidates, result.writer)),
            statement=statement,
            reason=result.reason,
            notes=notes,
            scores=_scores(result.candidates),
            distributions=distributions,
            hands=hands,
            priority=best.score if result.writer is None else -best.score,
        )

    columns = ["Writer", "Best score", "Nearest other writer"]
    return Contents(template="identify", columns=columns, findings=list(map(finding, results)))


def of_claims(results: Sequence[ClaimCheck], gallery: Gallery) -> Contents:
    distributions = Distributions(*gallery.distributions("writers"))
    enrolled = _pages_by_writer(gallery)
    wording: dict[str, tuple[Tone, str]] = {
        "supported": ("for", "supports"),
        "contradicted": ("against", "contradicts"),
        "inconclusive": ("open", "neither supports nor contradicts"),
    }

    def finding(result: ClaimCheck) -> Finding:
        tone, verb = wording[result.verdict]
        others = [one for one in result.candidates if one.writer != result.claimed]
        hands = [_hand("Claimed writer", result.claimed, result.score, enrolled)]
        hands += [_hand("Nearest other writer", c.writer, c.score, enrolled) for c in others[:1]]
        notes = _sentences([result.reason])
        if isinstance(result, DocumentClaimCheck):
            notes += _document_notes(result)
            hands = _document_hands(result, hands)
        return Finding(
            page=result,
            outcome=result.verdict.capitalize(),
            tone=tone,
            cells=(result.claimed, result.score, _next_best(others, None)),
            statement=f"The writing {verb} the claim that {result.claimed} wrote it.",
            reason=result.reason,
            notes=notes,
            scores=_scores([Candidate(f"{result.claimed} (claimed)", result.score), *others]),
            distributions=distributions,
            hands=hands,
            priority=-result.score,
        )

    columns = ["Claimed writer", "Score", "Nearest other writer"]
    unit = "script" if isinstance(results[0], DocumentClaimCheck) else "page"
    findings = list(map(finding, results))
    return Contents(template="claims", columns=columns, findings=findings, details=unit)


def of_verifications(results: Sequence[Verification], gallery: Gallery | None) -> Contents:
    distributions = Distributions(*gallery.distributions("pages")) if gallery else None

    def finding(result: Verification) -> Finding:
        ratio = result.log10_likelihood_ratio
        first, second = result.first_pages or [result.first], result.second_pages or [result.second]
        notes = [result.reference_in_words()]
        if is_pooled := len(first) > 1 or len(second) > 1:
            for side, pages in ("first", first), ("second", second):
                listed = pages_by_file((page.file or "pixels", page.page) for page in pages)
                notes.append(f"Pooled on the {side} side: {listed}.")
        compared = Hand(
            "Second side" if is_pooled else "Compared page",
            second,
            _MOST_PAGES_OF_A_SIDE,
            lambda explainer: explainer.pair_score,
            None if is_pooled else result.score,
            _OWN_SCORE,
        )
        beside = {
            "Also on the first side": first[1:],
            "Left out, in another hand": result.first_odd_pages + result.second_odd_pages,
        }
        return Finding(
            page=result.first,
            outcome=f"log\u2081\u2080 likelihood ratio {ratio:+.2f}",
            # Under ten to one either way is too weak to colour as a finding.
            tone="for" if ratio >= 1 else "against" if ratio <= -1 else "open",
            statement=result.statement,
            notes=notes + _sentences(result.caveats),
            scores=[("This pair", result.score)],
            distributions=distributions,
            hands=[compared, *(Hand(label, pages) for label, pages in beside.items() if pages)],
        )

    findings = list(map(finding, results))
    return Contents(template="verify", findings=findings, details=gallery is not None)


def of_groups(results: Sequence[GroupedPage], gallery: Gallery | None) -> Contents:
    enrolled = {} if gallery is None else _pages_by_writer(gallery)
    groups = defaultdict(list)
    for result in results:
        groups[result.group].append(result)

    # A gallery's own pages keep their writers, which may not be their groups'.
    shows_writers = any(page.writer not in (None, page.group) for page in results)

    findings = []
    for name, pages in groups.items():
        others = pages[1:]
        statement = "No other page of the pile seems to be in this hand."
        hands = []
        if others:
            statement = f"The {len(pages):,} pages of {name} seem to be in one hand."
            hands.append(
                Hand(
                    "Same group",
                    others,
                    _MOST_PAGES_OF_A_GROUP,
                    lambda e: e.group_score,
                    unlisted_score=_GROUP_SCORE,
                )
            )
        if any(page.writer == name for page in pages):
            statement += f" It matches that of {name}."
            hands.append(_hand("Enrolled writer", name, None, enrolled))
        rows = [
            Finding(
                page=page,
                outcome="In a group" if others else "Alone",
                tone="for" if others else "open",
                cells=(name, f"{len(pages):,}", page.confidence, page.next_group or "")
                + (page.writer or "",) * shows_writers,
            )
            for page in pages
        ]
        findings += [replace(rows[0], statement=statement, hands=hands, priority=len(pages))]
        findings += rows[1:]
    columns = ["Group or enrolled writer", "Pages in it", "Confidence", "Next-nearest group"]
    columns += ["Enrolled under"] * shows_writers
    shared = sum(len(pages) > 1 for pages in groups.values())
    return Contents(template="cluster", columns=columns, findings=findings, details=shared)


def _pages_by_writer(gallery: Gallery) -> dict[str | None, list[EnrolledPage]]:
    pages = defaultdict(list)
    for page in gallery.pages():
        pages[page.writer].append(page)
    return pages


def _hand(
    role: str, writer: str, score: float | None, enrolled: dict[str | None, list[EnrolledPage]]
) -> Hand:
    return Hand(
        f"{role}: {writer}",
        enrolled.get(writer, []),
        scoring=lambda explainer: explainer.writer_score(writer),
        score=score,
        unlisted_score=_OWN_SCORE,
    )


def _scores(candidates: Sequence[Candidate]) -> list[tuple[str, float]]:
    return [(one.writer, one.score) for one in candidates[:_MOST_CANDIDATES]]


def _next_best(candidates: Sequence[Candidate], named: str | None) -> str:
    return next((f"{c.writer} ({c.score:.3f})" for c in candidates if c.writer != named), "")


def _sentences(texts: Iterable[str | None]) -> list[str]:
    return [sentence(text) for text in texts if text]


def _document_hands(
    result: DocumentIdentification | DocumentClaimCheck, hands: list[Hand]
) -> list[Hand]:
    if len(result.pages) > 1:
        hands = [replace(hand, score=None) for hand in hands]
    odd = [
        PageResult(result.source, result.file, number, result.digest, result.crop, None)
        for number in result.odd_pages
    ]
    return [*hands[:1], Hand("Where the hand seems to change", odd)] if odd else hands


def _document_notes(result: DocumentIdentification | DocumentClaimCheck) -> list[str]:
    lists = {
        "Pages pooled into this answer": result.pages,
        "Blank pages passed over": result.blank_pages,
        "Pages whose hand seems to differ from the rest": result.odd_pages,
    }
    if isinstance(result, DocumentClaimCheck):
        lists["Pages that could not be read"] = result.failed_pages
    return [f"{what}: {', '.join(map(str, pages))}." for what, pages in lists.items() if pages]
