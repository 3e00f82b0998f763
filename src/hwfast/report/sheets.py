"""Chooses the findings that get a sheet of their own, and gathers each sheet's pictures."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image

from hwfast.explanation import Explanation
from hwfast.explanation.explaining import Explainer
from hwfast.explanation.rereading import Scored
from hwfast.explanation.samples import Sample
from hwfast.report.charts import ScoreChart
from hwfast.report.contents import Finding, Hand
from hwfast.report.exhibits import Exhibit, Exhibits
from hwfast.report.score_map import ScoreMap, draw_map
from hwfast.report.word_pairs import alike_words

_WORD_PAIRS = 6
_MOST_MISSING = 2  # of one hand's pages, beyond those shown; the rest are only counted


@dataclass(frozen=True)
class ShownHand:
    hand: Hand
    exhibits: list[Exhibit]
    not_shown: int
    holds_the_page: bool
    """Whether the page in question is itself one of the hand's."""
    why: Explanation
    map: ScoreMap | None
    word_pairs: list[tuple[Image.Image, Image.Image]]
    """Where there is no map: a word of the page in question, and this hand's most like it."""


@dataclass(frozen=True)
class Sheet:
    finding: Finding
    exhibit: Exhibit
    hands: list[ShownHand]
    chart: ScoreChart | None


def choose_sheets(findings: Sequence[Finding], most: int | None) -> list[int]:
    """Indices, in order: adverse findings come first, and then the other outcomes take turns."""
    turns: Counter[str] = Counter()
    queue = []
    for index, finding in sorted(enumerate(findings), key=lambda entry: -entry[1].priority):
        if finding.statement is not None:
            turns[finding.outcome] += 1
            queue.append((finding.tone != "against", turns[finding.outcome], index))
    return sorted(index for *_, index in sorted(queue)[:most])


def make_sheet(finding: Finding, exhibits: Exhibits, explainer: Explainer) -> Sheet:
    exhibit = exhibits.of(finding.page)
    hands = [_show_hand(hand, finding.page, exhibits, explainer) for hand in finding.hands]
    distributions = finding.distributions
    chart = distributions.chart(finding.scores) if distributions and finding.scores else None
    return Sheet(finding, exhibit, hands, chart)


def _show_hand(hand: Hand, page: Scored, exhibits: Exhibits, explainer: Explainer) -> ShownHand:
    listed, shown = [], []
    for known in hand.pages[: hand.shown + _MOST_MISSING]:
        listed.append(exhibits.of(known))
        shown += [] if listed[-1].missing else [known]
        if len(shown) == hand.shown:
            break
    why = explainer.explain(page, hand.pages, hand.scoring and hand.scoring(explainer))
    score_map, pairs = None, []
    if isinstance(own := exhibits.samples.of(page), Sample):
        if why.shares is not None and len(why.shares.points):
            score_map = draw_map(own, why.shares, why.agreeing + why.differing)
        else:
            others = [one for one in map(exhibits.samples.of, shown) if isinstance(one, Sample)]
            pairs = alike_words(own, others, _WORD_PAIRS)
    scan = exhibits.samples.digest(page), page.page, page.crop
    holds_it = bool(scan[0]) and any((one.digest, one.page, one.crop) == scan for one in hand.pages)
    return ShownHand(hand, listed, len(hand.pages) - len(listed), holds_it, why, score_map, pairs)
