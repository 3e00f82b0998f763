"""Each experiment takes Documents, the form of the method, and a folder for plots."""

from dataclasses import replace

import numpy as np

from benchmarks.papers.folds import FOLDS, print_table
from hwfast.evaluation import evaluate
from hwfast.methods import make_method

CLUSTERS = (40, 50, 60, 70)
KEPT = range(10, 71, 10)
COSTS = (1, 10, 50, 100, 200, 300, 500)
SHAPES = (20, 30, 50)
# What the authors report on their own data.
REPORTED = {"word-lvq": "93.3", "word-geometry": "94.66", "fragments": "lost"}


def set_up(name, form):
    return make_method(name, preset="paper" if form == "paper" else None)


def accuracy(documents, _form, _plots):
    def row(name):
        default = set_up(name, "default")
        methods = set_up(name, "paper"), replace(default, **default.PAPER), default
        return name, REPORTED[name], *(documents.cross_validate(one).mean() for one in methods)

    print_table(
        "Top-1 in percent",
        ["method", "authors, on their data", "as published", "PAPER alone", "default"],
        map(row, REPORTED),
    )


def dey(documents, form, plots):
    method = set_up("word-lvq", form)
    pages = documents.described(method)

    def run(clusters, kept):
        """Accuracies by fold, by epoch (each, if all clusters are kept), and training or test."""
        variant = replace(method, clusters=clusters, kept=kept)
        folds = []
        for parts in pages.folds():
            models = list(variant.fit_epochs(parts[0].descriptions, parts[0].writers))
            models = models if kept == clusters else models[-1:]
            folds.append([[part.accuracy(variant, model) for part in parts] for model in models])
        return np.array(folds)

    runs = {(k, q): run(k, q) for k in CLUSTERS for q in KEPT if q <= k}
    parts = "training", "test"
    for word, pool in ("mean", np.mean), ("best", np.max):
        for side, part in enumerate(parts):
            print_table(
                f"word-lvq ({form}): {part} accuracy, {word} of the folds",
                ["q", *(f"K = {k}" for k in CLUSTERS)],
                (
                    [q, *(pool(runs[k, q][:, -1, side]) if q <= k else "" for k in CLUSTERS)]
                    for q in KEPT
                ),
            )
    curves = {k: runs[k, k].mean(axis=0) for k in CLUSTERS}
    print_table(
        f"word-lvq ({form}): accuracy by epoch, with q = K",
        ["epoch", *(f"{part}, K = {k}" for k in CLUSTERS for part in parts)],
        ([epoch, *row] for epoch, row in enumerate(np.hstack(list(curves.values())))),
    )
    if plots:
        from matplotlib.figure import Figure

        figure = Figure(figsize=(12, 3.2), layout="constrained")
        for axes, k in zip(figure.subplots(1, len(CLUSTERS), sharey=True), CLUSTERS, strict=True):
            axes.plot(curves[k], marker=".", label=parts)
            axes.set(title=f"q = K = {k}", xlabel="epoch")
        figure.axes[0].set_ylabel("accuracy, %")
        figure.axes[0].legend()
        figure.savefig(plots / "word-lvq-epochs.png")


def romero(documents, form, _plots):
    method = set_up("word-geometry", form)

    def run(**options):
        folds = documents.cross_validate(replace(method, **options))
        return folds.mean(), folds.std()

    print_table(
        f"word-geometry ({form}): networks, with the deviation over the folds",
        ["networks", "mean", "deviation"],
        ([count, *run(networks=count)] for count in (1, 10)),
    )
    print_table(
        f"word-geometry ({form}): one-versus-all SVMs",
        ["cost", "linear", "deviation", "RBF", "deviation"],
        (
            [cost, *run(classifier="linear-svm", cost=cost), *run(classifier="rbf-svm", cost=cost)]
            for cost in COSTS
        ),
    )


def hasija(documents, form, plots):
    method = set_up("fragments", form)

    def rows():
        for window in 30, 40:
            for measure in "correlation", "euclidean":
                variants = (
                    replace(method, window=window, measure=measure, shapes=k) for k in SHAPES
                )
                yield window, measure, *(documents.cross_validate(one).mean() for one in variants)

    print_table(
        f"fragments ({form}): test accuracy",
        ["window", "measure", *(f"K = {k}" for k in SHAPES)],
        rows(),
    )
    if plots:
        from hwfast.evaluation.plots import plot_similarity

        names = [f"{one:03}" for one in documents.writers]
        [evaluation] = evaluate(documents.sources, names, method, folds=FOLDS)
        plot_similarity(evaluation).savefig(plots / "fragments-similarity.png")


EXPERIMENTS = {one.__name__: one for one in (accuracy, dey, romero, hasija)}
