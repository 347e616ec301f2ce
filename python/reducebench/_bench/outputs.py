"""What a function returned, as the outputs that the suite judges."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .faults import Fault
from .job import Job
from .libraries import on_host

_RESULT_TYPES = {"i32": "i4", "u32": "u4", "i64": "i8", "u64": "u8", "f32": "f4", "f64": "f8"}
_NARROWER_THAN = {
    "f32": {"float16": "f16", "bfloat16": "bf16"},
    "f64": {"float16": "f16", "bfloat16": "bf16", "float32": "f32"},
}


def as_array(result: Any) -> NDArray[Any]:
    if result is None:
        raise Fault("mismatch", "it returns None, and must return the outputs")
    if isinstance(result, tuple):
        raise Fault("mismatch", "it returns a tuple, and must return only the outputs")
    try:
        return on_host(result)
    except ValueError as error:
        raise Fault("mismatch", f"what it returns makes no array: {error}") from error


def narrow_type(outputs: NDArray[Any], job: Job) -> str:
    """Empty unless their float type has fewer digits than the operator's."""
    if job.type[0] == "c":
        return ""
    return _NARROWER_THAN.get(job.result_type, {}).get(outputs.dtype.name, "")


def in_result_type(outputs: NDArray[Any], job: Job) -> NDArray[Any]:
    # A kernel needs somewhere to store even one number.
    if outputs.shape != job.output_shape and (outputs.shape, job.output_shape) != ((1,), ()):
        raise Fault(
            "mismatch",
            f"given the shape {tuple(job.shape)} it returns the shape {outputs.shape}, "
            f"where {job.output_shape} is right",
        )
    if outputs.dtype.kind not in "iuf" and outputs.dtype.name != "bfloat16":
        raise Fault("mismatch", f"it returns {outputs.dtype}, where {job.result_type} is right")
    converted = np.ascontiguousarray(outputs, _RESULT_TYPES[job.result_type])
    if (
        converted.dtype.kind != "f"
        and outputs.dtype.kind not in "iu"
        and np.any(converted != outputs)
    ):
        raise Fault("mismatch", f"it returns {outputs.dtype} numbers that are no {job.result_type}")
    return converted
