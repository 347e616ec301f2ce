"""One problem on one device, as the suite describes it to Python."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Job:
    op: str
    type: str
    result_type: str
    shape: list[int]
    axis: int | None
    ddof: int
    outputs: int
    offsets_type: str  # empty but for segments
    gpu: int | None  # None on the host

    @property
    def output_shape(self) -> tuple[int, ...]:
        if self.axis is None:
            return (self.outputs,) if self.offsets_type else ()
        return (*self.shape[: self.axis], *self.shape[self.axis + 1 :])

    @property
    def needs_64_bits(self) -> bool:
        types = {self.type, self.offsets_type}
        return not types.isdisjoint({"i64", "u64", "f64", "c128"}) or math.prod(self.shape) >= 2**31
