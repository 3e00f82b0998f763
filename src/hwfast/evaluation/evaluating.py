"""From labelled scans to one evaluation for each method."""

from collections.abc import Callable, Iterable, Iterator
from typing import Unpack

import numpy as np

from hwfast.batch import BatchOptions, Source, describe_pages
from hwfast.evaluation.collection import Collection, EveryMethod, collect
from hwfast.evaluation.protocols import DEFAULT_FOLDS, Protocol, ProtocolName, Split, require_enough
from hwfast.evaluation.results import Evaluation, Query
from hwfast.evaluation.scoring import find_suspects, rank_of, score_split
from hwfast.gallery.fitted import Pages
from hwfast.methods import DEFAULT_METHOD, Method, MethodChoice, Options, make_methods
from hwfast.results import Outcome

_MOST_MAPPED_WRITERS = 500
_DIFFERENT_SCORES_A_QUERY = 30


def evaluate(
    sources: Iterable[Source],
    writers: Iterable[object],
    methods: MethodChoice | Iterable[MethodChoice] = DEFAULT_METHOD,
    *,
    options: Options = None,
    preset: str | None = None,
    protocol: ProtocolName = "k-fold",
    folds: int = DEFAULT_FOLDS,
    watch_pages: Callable[[Iterator[Outcome]], Iterator[Outcome]] = iter,
    watch_splits: Callable[[Iterator[Split], Method, int], Iterator[Split]] = lambda splits, *_: (
        splits
    ),
    **batch: Unpack[BatchOptions],
) -> list[Evaluation]:
    """Evaluate each method on the same pages, fitting nothing on a page that is being scored.

    Args:
        sources: Paths, arrays or Pages. The protocols take each writer's pages in this order.
        writers: One name for each source.
        methods: Names, or `hwfast.methods.Method`s.
        options, preset: Each goes to every method that has it, and "METHOD.NAME" to one.
        protocol: "k-fold", "leave-one-out", "first-page" or "each-page".
        watch_pages, watch_splits: They pass the work on as it is done, for a progress bar. The
            second is also told the method and the number of splits.

    Raises:
        LabelError: There are not two writers, or none of them has two pages.
    """
    plan, chosen = Protocol(protocol, folds), make_methods(methods, options, preset)
    labels = list(writers)
    if any(label is None for label in labels):
        raise ValueError("writers must give a name for each of the sources")
    outcomes = describe_pages(sources, EveryMethod(chosen), list(map(str, labels)), **batch)
    collection = collect(watch_pages(outcomes))
    _, numbers = collection.number_writers()
    require_enough(numbers)
    evaluations = []
    for index, method in enumerate(chosen):
        splits = watch_splits(plan.splits(numbers), method, plan.count(numbers))
        pages = collection.descriptions(index)
        evaluations.append(_evaluate(method, pages, collection, str(plan), splits))
    return evaluations


def _evaluate(
    method: Method, pages: Pages, collection: Collection, protocol: str, splits: Iterable[Split]
) -> Evaluation:
    names, writers = collection.number_writers()
    mapped = min(len(names), _MOST_MAPPED_WRITERS)
    sums, counts = np.zeros((mapped, mapped)), np.zeros((mapped, 1))
    queries, levels, different = [], [], []
    for split in splits:
        for index, scores, precision in score_split(method, pages, writers, split):
            own = writers[index]
            others = np.delete(np.arange(len(names)), own)
            rival = others[scores[others].argmax()]
            queries.append(
                Query(
                    collection.pages[index],
                    rank_of(scores, own),
                    float(scores[own]),
                    names[rival],
                    float(scores[rival]),
                    precision,
                )
            )
            levels.append(float(np.median(scores)))
            stride = 1 + len(others) // _DIFFERENT_SCORES_A_QUERY
            different.append(scores[others[len(queries) % stride :: stride]])
            if own < mapped:
                sums[own] += scores[:mapped]
                counts[own] += 1
    return Evaluation(
        method,
        protocol,
        names,
        collection.pages,
        sorted(queries, key=lambda query: query.page.source),
        collection.conflicts + find_suspects(queries, levels),
        np.concatenate(different),
        (sums / np.where(counts > 0, counts, np.nan)).astype(np.float32),
        collection.copies,
        collection.failed,
    )
