"""From labelled scans to one evaluation for each method."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Unpack

import numpy as np

from hwfast.batch import BatchOptions, Source, describe_pages
from hwfast.batch.sources import writer_name
from hwfast.evaluation.collection import Collection, EveryMethod, collect
from hwfast.evaluation.protocols import DEFAULT_FOLDS, Protocol, ProtocolName, Split, require_enough
from hwfast.evaluation.results import Evaluation, Query
from hwfast.evaluation.scoring import Scoring, find_suspects, score_retrieval, score_split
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
        protocol: "k-fold", "leave-one-out", "first-page" or "each-page". Or "retrieval", in which
            each page ranks all the others, the fit sees every page but no label, and a page that
            cannot be described counts as wrong.
        watch_pages, watch_splits: They pass the work on as it is done, for a progress bar. The
            second is also told the method and the number of splits.

    Raises:
        LabelError: There are not two writers, or none of them has two pages.
    """
    plan, chosen = Protocol(protocol, folds), make_methods(methods, options, preset)
    labels = list(writers)
    if any(label is None for label in labels):
        raise ValueError("writers must give a name for each of the sources")
    names = list(map(str, labels))
    # Retrieval holds a refusal against its method. Otherwise the page is left out for them all.
    describer = EveryMethod(chosen, keeps_refusals=protocol == "retrieval")
    outcomes = list(watch_pages(describe_pages(sources, describer, names, **batch)))
    evaluations = []
    for index, method in enumerate(chosen):
        collection = collect(outcomes, index)
        _, numbers = collection.number_writers()
        require_enough(numbers)
        splits = watch_splits(plan.splits(numbers), method, plan.count(numbers))
        if protocol == "retrieval":
            evaluations.append(_evaluate_retrieval(method, collection, splits, names))
        else:
            score = partial(score_split, method, collection.descriptions, numbers)
            evaluations.append(_evaluate(method, collection, str(plan), map(score, splits)))
    return evaluations


def _evaluate_retrieval(
    method: Method, collection: Collection, splits: Iterable[Split], labels: list[str]
) -> Evaluation:
    """Every page whose writer has another is a query, whether or not either could be described."""
    names, writers = collection.number_writers()
    failed = Counter(writer_name(labels[page.source]) for page in collection.failed)
    counts = np.array([failed[name] for name in names])
    score = partial(score_retrieval, method, collection.descriptions, writers, failed=counts)
    evaluation = _evaluate(method, collection, "retrieval", map(score, splits))
    sizes = failed + Counter(page.writer for page in collection.pages)
    queries = sum(size for size in sizes.values() if size > 1)
    return replace(evaluation, unanswered=queries - len(evaluation.queries))


def _evaluate(
    method: Method, collection: Collection, protocol: str, splits: Iterable[Iterable[Scoring]]
) -> Evaluation:
    names, writers = collection.number_writers()
    mapped = min(len(names), _MOST_MAPPED_WRITERS)
    sums, counts = np.zeros((mapped, mapped)), np.zeros((mapped, 1))
    queries, levels, different = [], [], []
    for split in splits:
        for index, scores, rank, precision in split:
            own = writers[index]
            others = np.delete(np.arange(len(names)), own)
            rival = others[scores[others].argmax()]
            queries.append(
                Query(
                    collection.pages[index],
                    rank,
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
