"""The logsumexp of each row, in Triton. It has one bug: docs/triton-tutorial.md finds it."""

import torch
import triton
import triton.language as tl


@triton.jit
def logsumexp_kernel(x, out, cols, BLOCK: tl.constexpr):
    row = tl.program_id(0).to(tl.int64)
    peak = -float("inf")
    total = 0.0
    for block in range(cols // BLOCK):
        at = block * BLOCK + tl.arange(0, BLOCK)
        values = tl.load(x + row * cols + at, mask=at < cols, other=-float("inf")).to(tl.float32)
        higher = tl.maximum(peak, tl.max(values))
        total = total * tl.exp(peak - higher) + tl.sum(tl.exp(values - higher))
        peak = higher
    tl.store(out + row, peak + tl.log(total))


def row_logsumexp(x):
    rows, cols = x.shape
    out = torch.empty(rows, dtype=x.dtype, device=x.device)
    logsumexp_kernel[(rows,)](x, out, cols, BLOCK=2048)
    return out
