"""The methods by name, each loaded when it is first asked for."""

from dataclasses import fields
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hwfast.methods.base import Method

DEFAULT_METHOD = "contour"
METHOD_NAMES = (DEFAULT_METHOD, "word-lvq", "word-geometry", "fragments")


def make_method(name: str = DEFAULT_METHOD, /, **options: Any) -> "Method":
    """Set up a method. `word-lvq` is the class WordLvq of the module word_lvq, and so on."""
    if name not in METHOD_NAMES:
        raise ValueError(f"unknown method {name!r}; choose from {', '.join(METHOD_NAMES)}")
    module = import_module(f"hwfast.methods.{name.replace('-', '_')}")
    method: type[Method] = getattr(module, name.title().replace("-", ""))
    known = [field.name for field in fields(method)]
    for option in options:
        if option not in known:
            raise ValueError(f"{name} has no option {option!r}; it has {', '.join(known)}")
    return method(**options)
