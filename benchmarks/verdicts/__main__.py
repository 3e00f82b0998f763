"""All the verdicts at the default settings: `python -m benchmarks.verdicts`.

Each collection is judged by constants that were fitted on the others. `--write` fits every method
on all collections instead, and saves the constants in the package.
"""

import argparse
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks import hands
from benchmarks.labelled import add_folder_options
from benchmarks.verdicts import tables
from benchmarks.verdicts.collections import read_collections
from benchmarks.verdicts.fitting import as_source, fit_calibration
from benchmarks.verdicts.trials import Trials, joined, make_trials
from hwfast.decisions.writings import Lineups
from hwfast.methods import DEFAULT_METHOD, METHOD_NAMES, calibrations, make_method


def judge(arguments):
    method = make_method(arguments.method)
    collections = read_collections(arguments, method)
    trials = make_trials(collections)

    @cache
    def without(base):
        if arguments.shipped:
            return method.calibration
        own = [name for name, one in collections.items() if one.known.name == base]
        return fit_calibration(trials, ~np.isin(trials.rows["collection"], own))

    def calibration_for(name):
        return without(collections[name].known.name)

    judged = {name: tables.Judged(trials, name, calibration_for(name)) for name in collections}
    tables.print_naming(judged)
    tables.print_ratios(judged)
    tables.print_groups(collections, calibration_for)
    if arguments.splices:
        print()
        hands.print_rows(arguments.data, arguments.splices)


def write(arguments):
    fitted, samples = {}, []
    for name in METHOD_NAMES:
        trials = make_trials(read_collections(arguments, make_method(name)))
        fitted[name] = fit_calibration(trials, True)
        print(name, fitted[name], flush=True)
        samples.append(_scale_free(trials))
    any_method = fit_calibration(joined(samples), True, has_scale=False)
    Path(calibrations.__file__).write_text(as_source(fitted, any_method))
    subprocess.run([sys.executable, "-m", "ruff", "format", calibrations.__file__], check=True)


def _scale_free(trials):
    """A third of the trials, with one block and no traits, as an unknown method would give."""
    rows, (distances, blocks, profiles, is_present) = trials
    some = slice(None, None, 3)
    profiles = profiles.at(some)
    plain = profiles._replace(
        noise=profiles.noise.sum(axis=2, keepdims=True), traits=profiles.traits[..., :0]
    )
    blocks = blocks[some].sum(axis=3, keepdims=True)
    return Trials(rows[some], Lineups(distances[some].copy(), blocks, plain, is_present[some]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_folder_options(parser)
    parser.add_argument("--method", default=DEFAULT_METHOD, choices=METHOD_NAMES)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the descriptions")
    parser.add_argument("--shipped", action="store_true", help="judge the package's own constants")
    parser.add_argument("--splices", type=int, default=40, help="for hands on a page; 0 skips them")
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    (write if arguments.write else judge)(arguments)


main()
