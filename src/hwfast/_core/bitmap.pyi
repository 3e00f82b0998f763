from typing import Any, final, type_check_only

from numpy.typing import ArrayLike, DTypeLike, NDArray

# Stands for the metaclass that pybind11 gives every class.
@type_check_only
class BoundClass(type): ...

@final
class Bitmap(metaclass=BoundClass):
    def __init__(self, ink: ArrayLike) -> None: ...
    @property
    def shape(self) -> tuple[int, int]: ...
    def count(self) -> int: ...
    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[Any]: ...
