"""Seeded galleries and questions, as line-ups that any constants can then weigh.

Candidates come from the writer templates, also for a method that has a classifier of its own.
"""

from typing import NamedTuple

import numpy as np

from benchmarks.labelled import pick
from benchmarks.verdicts.collections import JUDGED
from hwfast.decisions.writings import Lineups, Profile, line_up
from hwfast.gallery.fitted import FittedGallery
from hwfast.gallery.naming import Question, case_of
from hwfast.matching.embeddings import places_by_writer
from hwfast.matching.templates import fit_templates

# For each kind of gallery: its writers, how often it is drawn, and the strangers' pages asked.
GALLERIES = {
    "1": (1, 120, 16),
    "3": (3, 48, 30),
    "12": (12, 24, 60),
    "40": (40, 8, 80),
    "twins": (40, 8, 80),
    "large": (None, 3, 200),
    "lone": (1, 32, 40),
}
REFERENCES = "fitting", "few", "foreign", "none"
_FOREIGN_WRITERS, _TWINS = 30, 10
_SAME_SCRIPT = {"arabic", "khatt", "ahawp"}

ROW = np.dtype(
    [
        ("collection", "U16"),
        ("kind", "U8"),
        ("writers", np.intp),
        ("role", "U9"),  # candidate, claim or pair
        ("is_member", bool),  # the questioned writer is enrolled
        ("is_same", bool),  # the two writings have one writer
    ]
)


class Trials(NamedTuple):
    rows: np.ndarray
    """A claim's row follows that of the same question's candidate."""
    lineups: Lineups


def make_trials(collections):
    batches = [
        batch
        for collection in collections.values()
        for maker in (_galleries, _references)
        for batch in maker(collection, collections)
    ]
    return joined(batches)


def joined(batches):
    rows, lineups = zip(*batches, strict=True)
    distances, blocks, profiles, is_present = zip(*lineups, strict=True)
    profile = Profile(*map(np.concatenate, zip(*profiles, strict=True)))
    tables = np.concatenate(distances), np.concatenate(blocks), profile, np.concatenate(is_present)
    return Trials(np.concatenate(rows), Lineups(*tables))


def _galleries(pages, collections):
    count = len(set(pages.writers))
    for kind, (size, draws, strangers) in GALLERIES.items():
        size = size or count * 4 // 5
        if size > count - 2 or (kind == "large" and size < 56):
            continue
        for draw in range(draws if pages.name in JUDGED else -(-draws // 3)):
            random = np.random.default_rng([size, draw, kind == "lone"])
            chosen = _choose(pages, size, draw % 4 == 3, random)
            asked = _asked(pages, chosen, strangers, random)
            enrolled = [pick(pages.known.descriptions, own) for own in chosen.values()]
            if kind == "lone":
                enrolled += _foreign(pages, collections, random)
            elif kind == "twins":
                asked, twins = _with_twins(pages, chosen, asked)
                enrolled += twins
            if len(asked):
                yield _ask(pages, kind, enrolled, list(chosen), asked, random)


def _ask(pages, kind, enrolled, names, asked, random):
    fitted = _enrol(pages.method, enrolled)
    rows, cases = [], []
    for page, row in zip(asked, fitted.nearness(pick(pages.descriptions, asked)), strict=True):
        own = names.index(pages.writers[page]) if pages.writers[page] in names else None
        roles = {"candidate": int(row.argmax())}
        if own is not None or random.random() < 0.3:
            roles["claim"] = int(random.integers(len(names))) if own is None else own
        for role, writer in roles.items():
            cases.append(case_of(fitted, Question(pages.writings[page], row, row), writer)[0])
            rows.append((pages.name, kind, len(enrolled), role, own is not None, writer == own))
    return Trials(np.array(rows, ROW), line_up(cases))


def _references(pages, collections):
    """Pairs of pages by writers who are not in the reference."""
    half, known = len(set(pages.writers)) // 2, pages.known
    for kind in REFERENCES:
        for draw in range(12 if pages.name in JUDGED else 3):
            random = np.random.default_rng([draw, REFERENCES.index(kind)])
            size = {"fitting": half, "few": min(2 << draw % 3, half)}.get(kind, 0)
            chosen = _choose(pages, size, True, random)
            enrolled = [pick(known.descriptions, own) for own in chosen.values()]
            enrolled += _foreign(pages, collections, random) if kind == "foreign" else []
            fitted = _enrol(pages.method, enrolled)
            first, second = _pairs(pages, chosen, random)
            nearness = fitted.nearness(pick(pages.descriptions, first))
            nearness += fitted.nearness(pick(known.descriptions, second))
            cases = [
                [pages.writings[a], known.writings[b], *fitted.enrolled.nearest(row).values()]
                for a, b, row in zip(first, second, nearness, strict=True)
            ]
            is_same = pages.writers[first] == known.writers[second]
            rows = [(pages.name, kind, len(enrolled), "pair", same, same) for same in is_same]
            yield Trials(np.array(rows, ROW), line_up(cases))


def _choose(pages, count, several, random):
    """Writers, and the pages that each enrols."""
    writers = random.permutation(np.unique(pages.writers))
    offered = ((writer, pages.known.to_enrol(writer, several, random)) for writer in writers)
    return dict([(writer, own) for writer, own in offered if len(own)][:count])


def _foreign(pages, collections, random):
    others = [
        name
        for name in JUDGED
        if len(set(collections[name].writers)) >= _FOREIGN_WRITERS
        and name != pages.known.name
        and not {name, pages.name} <= _SAME_SCRIPT
    ]
    other = collections[random.choice(others)]
    chosen = _choose(other, _FOREIGN_WRITERS, False, random)
    return [pick(other.descriptions, own) for own in chosen.values()]


def _with_twins(pages, chosen, asked):
    """Enrol ten writers again with another page. Their own pages are then not asked."""
    spare = {pages.writers[page]: page for page in asked if pages.writers[page] in chosen}
    twins = dict(list(spare.items())[:_TWINS])
    rest = asked[~np.isin(pages.writers[asked], list(twins))]
    return rest, [[pages.descriptions[page]] for page in twins.values()]


def _asked(pages, chosen, strangers, random):
    used = {(writer, name) for writer, own in chosen.items() for name in pages.known.names[own]}
    is_free = np.array([one not in used for one in zip(pages.writers, pages.names, strict=True)])
    if pages.is_enrolled is not None:
        is_free &= ~pages.is_enrolled
    is_member = np.isin(pages.writers, list(chosen))
    members, others = (_few_each(pages, is_free & kind, random) for kind in (is_member, ~is_member))
    return np.concatenate([members[:120], others[:strangers]])


def _pairs(pages, chosen, random):
    sides = [_few_each(p, ~np.isin(p.writers, list(chosen)), random) for p in (pages, pages.known)]
    first, second = map(np.ravel, np.meshgrid(*sides))
    is_same = pages.writers[first] == pages.known.writers[second]
    is_pair = ~is_same | (pages.names[first] != pages.known.names[second])
    chosen = [
        random.permutation(np.flatnonzero(is_pair & kind))[:most]
        for kind, most in ((is_same, 60), (~is_same, 120))
    ]
    return first[np.concatenate(chosen)], second[np.concatenate(chosen)]


def _few_each(pages, is_wanted, random):
    """In random order, and so few of each writer's that no prolific one decides."""
    found = random.permutation(np.flatnonzero(is_wanted))
    return found[places_by_writer(pages.writers[found]) < 4]


def _enrol(method, enrolled):
    fitted = FittedGallery(method, [str(n) for n in range(len(enrolled))], enrolled.__getitem__)
    if enrolled:
        writers = np.repeat(np.arange(len(enrolled)), list(map(len, enrolled)))
        pages = method.embeddings([page for own in enrolled for page in own])
        fitted.parts["ranking"] = fit_templates(pages, writers)
    return fitted
