"""The labelled writing that verdicts are fitted on and judged by."""

import pickle
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

import numpy as np

import hwfast
from benchmarks.accuracy import CUTTINGS
from benchmarks.labelled import Labelled, hard_queries, pick
from hwfast.decisions.writings import writings_of
from hwfast.methods import Method
from hwfast.synthetic import write_page

JUDGED = "iam", "arabic", "csafe", "wills", "medieval", "manuscripts", "khatt"
OLD = "wills", "medieval", "manuscripts"
HARDER_IAM = "one_line", "two_words", "thick_pen", "half_resolution"
FURTHER = *HARDER_IAM, "ahawp", "and", "notebooks", "synthetic"
"""They teach the model about short and changed writing, with less say than the others."""

_WRITERS_OF_AND = 400
_MOST_CUTTINGS, _MOST_PAGES = 8, 3


@dataclass
class Collection:
    name: str
    method: object
    writers: np.ndarray
    names: np.ndarray
    descriptions: list
    base: "Collection | None" = None
    """Where its writers' known pages come from, if it has only harder copies of them."""

    @property
    def known(self):
        return self.base or self

    @cached_property
    def writings(self):
        return writings_of(self.method.embeddings(self.descriptions))

    @cached_property
    def is_enrolled(self):
        """For cuttings, which are the known ones by the set's protocol; otherwise None."""
        rule = CUTTINGS.get(self.name)
        return rule and np.array([rule(name) for name in self.names])

    def to_enrol(self, writer, several, random):
        """Some of a writer's pages: one, or several but never all."""
        own = random.permutation(np.flatnonzero(self.writers == writer))
        if self.is_enrolled is not None:
            return own[self.is_enrolled[own]][:_MOST_CUTTINGS]
        return own[: np.clip(len(own) - 1, 1, _MOST_PAGES) if several else 1]


def _embedded(method):
    """The method, for pages whose embedding and contrasts have been worked out once."""
    steps = {"summarise": itemgetter(0), "contrasts": itemgetter(1), "name": method.name}
    steps |= {"fit": Method.fit, "score": Method.score}
    return type("Embedded", (type(method),), steps)()


def read_collections(arguments, method):
    found = {}
    for name in *JUDGED, *FURTHER:
        stored = arguments.cache / f"{method.name}-{name}.pickle" if arguments.cache else None
        if stored and stored.exists():
            writers, names, descriptions = pickle.loads(stored.read_bytes())
        else:
            writers, names, descriptions = described = _describe(arguments, name, method)
            if stored:
                stored.parent.mkdir(parents=True, exist_ok=True)
                stored.write_bytes(pickle.dumps(described))
        # A file that a set has twice would be scored against itself.
        firsts = {one.tobytes(): n for n, one in enumerate(descriptions) if one is not None}
        kept = sorted(firsts.values())
        base = found["iam"] if name in HARDER_IAM else None
        pages = [(method.summarise(one), method.contrasts(one)) for one in pick(descriptions, kept)]
        found[name] = Collection(name, _embedded(method), writers[kept], names[kept], pages, base)
    return found


def _describe(arguments, name, method):
    if name == "synthetic":
        pages = [(writer, page) for writer in range(100, 160) for page in range(3)]
        drawn = (write_page(*one, lines=(3, 5, 8)[sum(one) % 3]) for one in pages)
        writers, names = np.array([(str(w), f"{w}-{page}") for w, page in pages]).T
        return writers, names, [method.describe(hwfast.Page(page)) for page in drawn]
    pages = Labelled.of(
        hard_queries(arguments, name) if name in HARDER_IAM else arguments.data / name
    )
    kept = np.flatnonzero(np.isin(pages.writers, np.unique(pages.writers)[:_WRITERS_OF_AND]))
    pages = Labelled(pick(pages.files, kept), pages.writers[kept], pages.names[kept])
    return pages.writers, pages.names, pages.describe(method)
