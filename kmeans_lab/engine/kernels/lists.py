"""Turn masks, with one bit for each lane, into a list of places.

A loop that adds to a list as it goes must wait for each result, to know where the next belongs.
So the slow loops write masks, and the lists are made afterwards.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kmeans_lab.engine.kernels.compiler import LEAN
from kmeans_lab.engine.kernels.lanes import LANES, count_bits, load, store
from kmeans_lab.validation import Labels

# Eight places for each byte, those of its set bits first: 0b101 gives 0, 2 and six that go unused.
_ORDERS = [sorted(range(8), key=lambda bit: -(byte >> bit & 1)) for byte in range(256)]
PLACES = np.append(_ORDERS, [0] * LANES).astype(np.int32)


@njit(**LEAN)
def list_bits(masks: NDArray, places: Labels) -> int:
    """List the places of the set bits, and count them. The list needs LANES places to spare."""
    count = 0
    for index in range(len(masks)):
        mask = masks[index]
        if mask:
            for lane in range(0, LANES, 8):
                byte = np.uint8(mask >> lane)
                store(places, count, load(PLACES, 8 * byte) + (index * LANES + lane))
                count += count_bits(byte)
    return count


@njit(**LEAN)
def pop_bit(mask: int) -> tuple[int, int]:
    """The place of the lowest set bit, and the mask without it."""
    return count_bits(~mask & (mask - 1)), mask & (mask - 1)
