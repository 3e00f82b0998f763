"""Times `hwfast identify` with one job and with several, beside the OpenCV hinge rival's pool.

    python -m benchmarks.batch_jobs [FOLDER] [--pages N] [--jobs N] [--form FORM]... [--rounds N]

FOLDER holds <writer>/<images>; by default it is iam in HWFAST_DATA. A sample of its pages is saved
in each form and repeated. A book is one file of all the pages. Times are of whole processes,
start-up included, and the best of the rounds.
"""

import tempfile
from functools import partial
from pathlib import Path

import click

from benchmarks import piles
from benchmarks.identify import race, run_module

FORMS = [*piles.FORMS, "group4-book", "pdf-book"]
RIVAL_FORMS = ("png", "group4")
DIFFERENT_PAGES = 60
TARGET_A_JOB, TARGET_OVER_RIVAL = 0.9, 2


def make_batch(files, form, pages, scratch):
    if form.endswith("-book"):
        return piles.bind(
            files, pages, (kind := form[:-5]), scratch / f"book{piles.FORMS[kind][0]}"
        )
    return piles.repeat(piles.convert(files, form, scratch / form), pages, scratch / f"{form}-pile")


def verdict(ratio, target):
    return f"{ratio:5.2f}x, target {target:g}x {'met' if ratio >= target else 'MISSED'}"


@click.command(help=__doc__)
@piles.folder_argument
@click.option("--pages", type=click.IntRange(min=2), default=2000, show_default=True)
@click.option("--jobs", type=click.IntRange(min=2), default=2, show_default=True)
@click.option("--form", "forms", type=click.Choice(FORMS), multiple=True, default=FORMS)
@click.option("--rounds", type=click.IntRange(min=1), default=2, show_default=True)
def main(folder, pages, jobs, forms, rounds):
    with tempfile.TemporaryDirectory() as scratch:
        scans = piles.enrol_first_pages(folder, gallery := Path(scratch, "known.db"))
        files = [scan.file for scan in scans[:: 1 + len(scans) // DIFFERENT_PAGES]]
        for form in forms:
            batch = make_batch(files, form, pages, Path(scratch))
            identify = ["hwfast", "identify", batch, "--gallery", gallery, "--format", "jsonl"]
            commands = [[*identify, "--jobs", "1"], [*identify, "--jobs", str(jobs)]]
            if form in RIVAL_FORMS:
                commands.append(["benchmarks.rivals.hinge", batch, "--jobs", str(jobs)])
            seconds, outputs = race(rounds, *(partial(run_module, *one) for one in commands))
            assert outputs[0] == outputs[1], "the answers depend on the number of jobs"
            assert outputs[0].count('"candidates"') == pages

            alone, together, *rival = (1000 * total / pages for total in seconds)
            line = f"{form:12} 1 job {alone:6.2f} ms a page  {jobs} jobs {together:6.2f}"
            line += f"  {verdict(alone / together, TARGET_A_JOB * jobs)}"
            if rival:
                assert outputs[2] == f"{pages} pages\n"
                line += (
                    f"  hinge {rival[0]:6.2f}  {verdict(rival[0] / together, TARGET_OVER_RIVAL)}"
                )
            print(line, flush=True)


if __name__ == "__main__":
    main()
