"""The functions and constants of `hwfast.h`, under their own names, for ctypes, Numba and Cython.

Each function is a ctypes function, which releases the GIL and which Numba can call. Every pointer
is a `c_void_p`. Cython code says `from hwfast.capi cimport ...` and needs nothing to link with.
All of them call the code that is loaded already, in the extension module.
"""

import ctypes
import re
from pathlib import Path
from typing import Any

from hwfast import _core

_SCALARS = {
    "void": None,
    "int": ctypes.c_int,
    "hwfast_status": ctypes.c_int,
    "int32_t": ctypes.c_int32,
    "uint64_t": ctypes.c_uint64,
    "size_t": ctypes.c_size_t,
    "ptrdiff_t": ctypes.c_ssize_t,
    "double": ctypes.c_double,
    "const char*": ctypes.c_char_p,
}

_library = ctypes.CDLL(_core.__file__)
_new_capsule = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
)(("PyCapsule_New", ctypes.pythonapi))


def get_include() -> str:
    """The folder that holds `hwfast.h`."""
    return str(Path(__file__).parent)


def _ctype(c_type: str) -> Any:
    return ctypes.c_void_p if c_type.endswith("*") and c_type not in _SCALARS else _SCALARS[c_type]


def _as_cython_spells(c_type: str) -> str:
    return re.sub(r"const (\w+)", r"\1 const", c_type).replace("*", " *", 1)


def _function(result: str, name: str, parameters: str) -> Any:
    types = re.findall(r"(\w[\w ]*?\**) \w+(?:,|$)", parameters)
    function: Any = _library[name]
    function.restype, function.argtypes = _ctype(result), [_ctype(c_type) for c_type in types]
    # A capsule keeps no copy of its name, which Cython checks against the .pxd.
    arguments = ", ".join(map(_as_cython_spells, types)) or "void"
    gap = "" if result.endswith("*") else " "
    function.signature = f"{_as_cython_spells(result)}{gap}({arguments})".encode()
    return function


# Read from the header, so that these types cannot drift from the library's.
_header = Path(get_include(), "hwfast.h").read_text(encoding="ascii")
_constants = {name: int(value) for name, value in re.findall(r"(HWFAST_\w+) = (\d+)", _header)}
_functions = {
    name: _function(result, name, parameters)
    for result, name, parameters in re.findall(
        r"^(\w[\w ]*\*?) (hwfast_\w+)\(([^)]*)\);", _header, re.MULTILINE
    )
}
_members: dict[str, Any] = _constants | _functions

__all__ = list(_members)
__pyx_capi__ = {
    name: _new_capsule(function, function.signature, None) for name, function in _functions.items()
}


def __getattr__(name: str) -> Any:
    if name not in _members:
        raise AttributeError(f"hwfast.h has no {name!r}")
    return _members[name]


def __dir__() -> list[str]:
    return __all__
