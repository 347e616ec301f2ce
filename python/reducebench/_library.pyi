"""The C++ library. docs/library.md describes its types."""

from collections.abc import Sequence
from enum import Enum

class Op(Enum):  # type: ignore[misc]
    """Its members are the operators, by the names that `--op` takes."""

class Type(Enum):  # type: ignore[misc]
    """Its members are the element types, by the names that `--type` takes."""

class View:
    """The memory of a NumPy array or a DLPack capsule."""

    def __init__(self, array: object, /) -> None: ...
    @property
    def strides(self) -> tuple[int, ...]: ...
    @property
    def is_contiguous(self) -> bool: ...

class Queue:
    @staticmethod
    def open(device: str, /) -> Queue: ...
    @staticmethod
    def cuda(gpu: int, stream: int, /) -> Queue: ...
    def wait(self) -> None: ...

class Geometry:
    @staticmethod
    def over(shape: Sequence[int], axes: Sequence[int], strides: Sequence[int], /) -> Geometry: ...
    @staticmethod
    def segments(n: int, count: int, offsets: Type, /) -> Geometry: ...

class Plan:
    def __init__(
        self,
        queue: Queue,
        op: Op,
        type: Type,
        geometry: Geometry,
        result: Type,
        strategy: str,
        ddof: int,
        partial: bool,
        /,
    ) -> None: ...
    def enqueue(
        self, queue: Queue, offsets: View | None, out: View, x: View, y: View | None = None
    ) -> None: ...

def check_offsets(offsets: View, type: Type, n: int, /) -> None: ...
def partial_cells(op: Op, type: Type, /) -> int: ...
def finish(queue: Queue, op: Op, type: Type, total: View, out: View, ddof: int, /) -> None: ...
