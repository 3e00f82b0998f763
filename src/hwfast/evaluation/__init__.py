"""Measures how well methods identify the writers of labelled pages."""

from hwfast.evaluation.evaluating import evaluate
from hwfast.evaluation.results import Evaluation, LabelledPage, Query, Suspect

__all__ = ["Evaluation", "LabelledPage", "Query", "Suspect", "evaluate"]
