"""hwfast verify --claims"""

from collections import Counter
from typing import Literal, NoReturn, get_args

from hwfast.cli.rows import Rows
from hwfast.cli.running import Run, candidate_records, candidate_text, page_lists, place
from hwfast.cli.tally import Tally
from hwfast.gallery import ClaimCheck, DocumentClaimCheck, Gallery
from hwfast.results import Verdict
from hwfast.scans import label_scans
from hwfast.text import sentence

_PAGE_LISTS = ("pages", "blank_pages", "odd_pages", "failed_pages")
_VERDICTS = (
    "A verdict weighs the writing against the claimed writer's and the nearest others. It shows"
    " where an examiner should look, and proves nothing alone: a change of pen, posture or years"
    " can contradict a true claim."
)


def check_claims(
    run: Run,
    gallery: Gallery,
    scans: tuple[str, ...],
    claims: str,
    rate: float,
    per: Literal["page", "document"],
) -> NoReturn:
    claimed = label_scans(scans, claims)
    verdicts = Counter(dict.fromkeys(get_args(Verdict), 0))

    def write(rows: Rows, result: ClaimCheck) -> None:
        verdicts[result.verdict] += 1
        _write(run.format, rows, result)

    def summary(tally: Tally) -> str:
        counts = {**verdicts, "blank": tally.blank, "failed": tally.failed}
        return f"{', '.join(f'{count:,} {name}' for name, count in counts.items())}."

    lists = _PAGE_LISTS if per == "document" else ()
    columns = ["nearest", "nearest_score", "undecided"]
    if run.format == "table":
        columns = [*lists[:1], "other_hands", "reason", "nearest"]
    run.answer_pages(
        "Checking",
        [scan.file for scan in claimed],
        lambda batch: gallery.iter_check_claims(claimed, false_accept_rate=rate, per=per, **batch),
        ["claimed", "verdict", "score", *columns],
        write,
        gallery,
        other_inputs=[claims],
        settings={"claims": claims, "false_accept_rate": rate, "per": per},
        after_turn=["reason", *lists, "other_hands"],
        summary=summary,
    )


def _write(form: str, rows: Rows, result: ClaimCheck) -> None:
    row = place(result) | {"claimed": result.claimed, "verdict": result.verdict}
    row["score"] = result.score
    nearest = result.candidates[0]
    if form == "jsonl":
        row["candidates"] = candidate_records(result.candidates)
    elif form == "csv":
        row |= {"nearest": nearest.writer, "nearest_score": nearest.score}
    else:
        row["nearest"] = candidate_text([nearest])
    if result.undecided and form != "table":  # a table has it as the reason
        row["undecided"] = result.undecided
        rows.note(sentence(result.undecided))
    row["reason"] = rows.cite(result.reason)
    if isinstance(result, DocumentClaimCheck):
        row |= page_lists(form, result, _PAGE_LISTS)
    row["other_hands"] = result.other_hands
    rows.note(_VERDICTS)
    rows.write(row)
