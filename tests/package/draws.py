"""Hypothesis strategies for arrays in every layout, and for their axes."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as nps


def shapes(least=0):
    return nps.array_shapes(min_dims=0, max_dims=4, min_side=least, max_side=5)


@st.composite
def laid_out(draw, x):
    """The same elements: transposed, reversed, spaced out, unaligned or byte-swapped in memory."""
    order = draw(st.permutations(range(x.ndim)))
    steps = [draw(st.sampled_from([1, 1, -1, 2, -3])) for _ in order]
    shape = [x.shape[k] * abs(step) for k, step in zip(order, steps, strict=True)]
    oddity = draw(st.sampled_from([None, None, None, "unaligned", "swapped"]))
    dtype = x.dtype.newbyteorder() if oddity == "swapped" and x.dtype.kind != "V" else x.dtype
    skip = int(oddity == "unaligned")
    memory = np.full(int(np.prod(shape)) * dtype.itemsize + skip, 0x7F, np.uint8)
    spread = np.ndarray(shape, dtype, memory, skip)
    view = spread[(*(slice(None, None, step) for step in steps), ...)].transpose(np.argsort(order))
    view[...] = x
    view.flags.writeable = draw(st.booleans())
    return view


@st.composite
def arrays(draw, dtype, shape, elements=None):
    """Some of its axes may be broadcast."""
    stored = tuple(min(side, 1) if draw(st.integers(0, 5)) == 5 else side for side in shape)
    x = draw(laid_out(draw(nps.arrays(dtype, stored, elements=elements, fill=st.nothing()))))
    return x if stored == shape else np.broadcast_to(x, shape)


def axes(rank, tuples=True):
    choices = [st.none()]
    if rank > 0:
        choices.append(st.integers(-rank, rank - 1))
    if tuples:
        choices.append(nps.valid_tuple_axes(rank))
    return st.one_of(choices)


def offsets(n):
    return st.lists(st.integers(0, n), min_size=1, max_size=8).map(sorted)


def by_output(x, axis):
    """A row of elements for each output."""
    reduced = (
        range(x.ndim) if axis is None else sorted(np.atleast_1d(axis).astype(int) % max(x.ndim, 1))
    )
    kept = [k for k in range(x.ndim) if k not in reduced]
    length = int(np.prod([x.shape[k] for k in reduced]))
    return x.transpose(*kept, *reduced).reshape(int(np.prod([x.shape[k] for k in kept])), length)
