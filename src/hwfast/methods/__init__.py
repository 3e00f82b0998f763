"""The methods by name, each loaded when it is first asked for."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from typing import Any, TypeAlias

import lazy_loader

from hwfast.methods.base import Method

__all__ = ["DEFAULT_METHOD", "METHOD_NAMES", "Method", "make_method", "make_methods"]

DEFAULT_METHOD = "allograph"
METHOD_NAMES = (DEFAULT_METHOD, "contour", "word-lvq", "word-geometry", "fragments")
__getattr__ = lazy_loader.attach(__name__, [name.replace("-", "_") for name in METHOD_NAMES])[0]

MethodChoice: TypeAlias = str | Method | type[Method]
"""A name, or a Method or its class."""
Options: TypeAlias = Mapping[str, Any] | None


def make_method(
    method: MethodChoice = DEFAULT_METHOD, /, options: Options = None, **more: Any
) -> Method:
    """Set up a method. Options given beside `preset` override the preset's.

    >>> make_method("fragments", preset="paper", window=40).patterns
    False
    """
    if isinstance(method, str):
        method = _built_in(method)
    kind = method if isinstance(method, type) else type(method)
    if not issubclass(kind, Method):
        raise TypeError(f"a method is a name or a hwfast.methods.Method, not {method!r}")
    if kind.name in METHOD_NAMES and kind is not _built_in(kind.name):
        raise ValueError(f"{kind.__name__} needs a name of its own; {kind.name} is taken")
    chosen = {**(options or {}), **more}
    if (preset := chosen.pop("preset", None) or (options or {}).get("preset")) is not None:
        if preset not in kind.presets:
            offered = ", ".join(kind.presets) or "none"
            raise ValueError(f"{kind.name} has no preset {preset!r}; it has {offered}")
        chosen = {**kind.presets[preset], **chosen}
    known = [field.name for field in fields(kind)]
    for option in chosen:
        if option not in known:
            raise ValueError(f"{kind.name} has no option {option!r}; it has {', '.join(known)}")
    if isinstance(method, type):
        return method(**chosen)
    return replace(method, **chosen) if chosen else method


def make_methods(
    methods: MethodChoice | Iterable[MethodChoice],
    options: Options = None,
    preset: str | None = None,
) -> tuple[Method, ...]:
    """Set up several. An option or preset goes to all that have it, and METHOD.NAME to one."""
    listed = [methods] if isinstance(methods, str | Method | type) else methods
    plain = list(map(make_method, listed))
    if not plain:
        raise ValueError("no method is given")
    options = {**(options or {}), **({"preset": preset} if preset else {})}
    chosen: list[dict[str, Any]] = [{} for _ in plain]
    # An option for one method comes last, to override the same option for all.
    for key in sorted(options, key=lambda key: "." in key):
        owner, _, option = key.rpartition(".")
        meant = [i for i, one in enumerate(plain) if owner.replace("_", "-") in ("", one.name)]
        if not meant:
            raise ValueError(f"{key} is for no chosen method")
        for taker in [i for i in meant if _takes(plain[i], option)] or meant:
            chosen[taker][option] = options[key]
    return tuple(map(make_method, plain, chosen))


def _takes(method: Method, option: str) -> bool:
    if option == "preset":
        return bool(method.presets)
    return any(field.name == option for field in fields(method))


def _built_in(name: str) -> type[Method]:
    """`word-lvq` is the class WordLvq of the module word_lvq, and so on."""
    if name not in METHOD_NAMES:
        raise ValueError(f"unknown method {name!r}; choose from {', '.join(METHOD_NAMES)}")
    module = __getattr__(name.replace("-", "_"))
    kind: type[Method] = getattr(module, name.title().replace("-", ""))
    return kind
