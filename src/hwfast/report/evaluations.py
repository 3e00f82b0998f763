"""Puts evaluations into words."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nsmallest

from hwfast.evaluation.results import Evaluation, LabelledPage, Query
from hwfast.report.charts import Distributions, MatchCurve, ScoreChart, match_curve
from hwfast.report.contents import Contents, Finding, Hand

_CLOSE_CALLS = 2  # right answers of each method that get a sheet


@dataclass(frozen=True)
class _Summary:
    evaluation: Evaluation
    scores: ScoreChart
    curve: MatchCurve


def of_evaluations(evaluations: Sequence[Evaluation]) -> Contents:
    summaries = []
    findings: list[Finding] = []
    for evaluation in evaluations:
        distributions = Distributions(evaluation.same_scores, evaluation.different_scores)
        curve = match_curve(evaluation.match_curve)
        summaries.append(_Summary(evaluation, distributions.chart(), curve))
        findings += _findings(evaluation, distributions)
    return Contents(
        template="evaluate",
        columns=["Method", "Label", "Its rank", "Nearest other writer"],
        findings=sorted(findings, key=lambda finding: finding.tone == "for"),
        details=summaries,
    )


def _findings(evaluation: Evaluation, distributions: Distributions) -> Iterator[Finding]:
    method = evaluation.method.name
    by_writer = defaultdict(list)
    for page in evaluation.pages:
        by_writer[page.writer].append(page)

    def hands(page: LabelledPage, other: str) -> list[Hand]:
        own = [one for one in by_writer[page.writer] if one != page]
        return [Hand(f"Label: {page.writer}", own), Hand(f"Other: {other}", by_writer[other])]

    def scores(query: Query) -> list[tuple[str, float]]:
        return [(f"{query.page.writer} (label)", query.score), (query.rival, query.rival_score)]

    queries = {query.page: query for query in evaluation.queries}
    suspects = {suspect.page for suspect in evaluation.suspects}
    for page, likely_writer, reason in evaluation.suspects:
        yield Finding(
            page=page,
            outcome="Label in doubt",
            tone="against",
            cells=(method, page.writer, "", likely_writer),
            statement=f"The page is labelled {page.writer}, but {reason}.",
            scores=scores(queries[page]) if page in queries else (),
            distributions=distributions,
            hands=hands(page, likely_writer),
        )

    def lead(query: Query) -> float:
        return query.score - query.rival_score

    close_calls = nsmallest(_CLOSE_CALLS, (q for q in evaluation.queries if q.rank == 1), key=lead)
    for query in evaluation.queries:
        label, right = query.page.writer, query.rank == 1
        statement = None
        if not right and query.page not in suspects:
            statement = f"{method} put {query.rival} first, and the label {label} at {query.rank}."
        elif query in close_calls:
            statement = f"{method} put the label {label} first, by one of its narrowest leads."
        yield Finding(
            page=query.page,
            outcome="Right" if right else "Wrong",
            tone="for" if right else "open",
            cells=(method, label, query.rank, query.rival),
            statement=statement,
            scores=scores(query),
            distributions=distributions,
            hands=hands(query.page, query.rival) if statement else (),
            priority=-lead(query),
        )
