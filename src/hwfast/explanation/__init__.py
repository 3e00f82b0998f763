"""Why two samples of writing were found alike or unlike."""

from hwfast.explanation.explaining import Explanation, explain
from hwfast.explanation.forms import Form
from hwfast.explanation.measures import Measure, Spread
from hwfast.explanation.rereading import Missing
from hwfast.explanation.samples import Cutting
from hwfast.explanation.shares import Shares

__all__ = ["Cutting", "Explanation", "Form", "Measure", "Missing", "Shares", "Spread", "explain"]
