"""Measures how well methods identify the writers of labelled pages."""

import lazy_loader

from hwfast.evaluation.evaluating import evaluate
from hwfast.evaluation.results import Evaluation, LabelledPage, Query, Suspect

__all__ = ["Evaluation", "LabelledPage", "Query", "Suspect", "evaluate"]
__getattr__ = lazy_loader.attach(__name__, ["plots"])[0]  # it needs an extra
