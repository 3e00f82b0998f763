"""From labelled scans to one evaluation for each method."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from hwfast.batch import Source, describe_pages, each_source
from hwfast.evaluation.collection import Collection, EveryMethod, collect
from hwfast.evaluation.protocols import DEFAULT_FOLDS, Protocol, ProtocolName, require_enough
from hwfast.evaluation.results import Evaluation, Query
from hwfast.evaluation.scoring import rank_of, score_split
from hwfast.evaluation.suspects import find_suspects
from hwfast.methods import DEFAULT_METHOD, make_method
from hwfast.methods.base import Description, Method
from hwfast.scans import ReadOptions

_MOST_MAPPED_WRITERS = 500
_DIFFERENT_SCORES_A_QUERY = 30


def evaluate(
    sources: Iterable[Source],
    writers: Iterable[object],
    methods: str | Method | Iterable[str | Method] = DEFAULT_METHOD,
    *,
    protocol: ProtocolName = "k-fold",
    folds: int = DEFAULT_FOLDS,
    jobs: int | None = None,
    read: ReadOptions | None = None,
    scheduler: Any = None,
) -> list[Evaluation]:
    """Evaluate each method on the same pages, fitting nothing on a page that is being scored.

    Args:
        sources: Paths, arrays or Pages. The protocols take each writer's pages in this order.
        writers: One name for each source.
        methods: Names, or what `hwfast.methods.make_method` returns.
        protocol: "k-fold", "leave-one-out", "first-page" or "each-page".

    Raises:
        LabelError: There are not two writers, or none of them has two pages.
    """
    plan = Protocol(protocol, folds)
    listed = [methods] if isinstance(methods, str | Method) else methods
    chosen = tuple(one if isinstance(one, Method) else make_method(one) for one in listed)
    scans, names = list(each_source(sources)), list(writers)
    if not chosen:
        raise ValueError("there is no method to evaluate")
    if len(names) != len(scans) or any(name is None for name in names):
        raise ValueError(f"writers must give a name for each of the {len(scans)} sources")
    outcomes = describe_pages(scans, EveryMethod(chosen), jobs=jobs, read=read, scheduler=scheduler)
    collection = collect(outcomes, [str(name) for name in names])
    return [
        evaluate_described(method, collection.descriptions(index), collection, plan)
        for index, method in enumerate(chosen)
    ]


def evaluate_described(
    method: Method,
    descriptions: Sequence[Description],
    collection: Collection,
    protocol: Protocol,
    show_splits_done: Callable[[int], object] = lambda done: None,
) -> Evaluation:
    names, writers = collection.number_writers()
    require_enough(writers)
    summaries = np.stack([method.summarise(description) for description in descriptions])
    mapped = min(len(names), _MOST_MAPPED_WRITERS)
    sums, counts = np.zeros((mapped, mapped)), np.zeros((mapped, 1))
    queries, levels, different = [], [], []
    for done, split in enumerate(protocol.splits(writers)):
        show_splits_done(done)
        for index, scores, precision in score_split(
            method, descriptions, summaries, writers, split
        ):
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
        str(protocol),
        names,
        collection.pages,
        sorted(queries, key=lambda query: query.page.source),
        collection.conflicts + find_suspects(queries, levels),
        np.concatenate(different),
        (sums / np.where(counts > 0, counts, np.nan)).astype(np.float32),
        collection.copies,
        collection.failed,
    )
