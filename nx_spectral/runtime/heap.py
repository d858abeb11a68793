"""A priority queue of nodes for kernels. Among equal keys, the newest tends to come first."""

from typing import NamedTuple

import numpy as np

from .arrays import Array
from .jit import helper


class Heap(NamedTuple):
    """A binary max-heap on places 1 to `nodes[0]`."""

    nodes: Array
    keys: Array
    place: Array  # of each node; 0 if it is not queued


def new_heap(n: int) -> Heap:
    return Heap(np.zeros(n + 1, np.int32), np.empty(n + 1), np.zeros(n, np.int32))


@helper
def is_empty(heap: Heap) -> bool:
    return heap.nodes[0] == 0


@helper
def top_key(heap: Heap) -> float:
    return -np.inf if is_empty(heap) else heap.keys[1]


@helper
def set_key(heap: Heap, node: int, key: float) -> None:
    """Queue `node`, or change its key."""
    if not heap.place[node]:
        heap.nodes[0] += 1
        heap.place[node] = heap.nodes[0]
    _settle(heap, heap.place[node], node, key)


@helper
def pop(heap: Heap) -> tuple[int, float]:
    top, key, last = heap.nodes[1], heap.keys[1], heap.nodes[0]
    heap.nodes[0] -= 1
    if last > 1:
        _settle(heap, 1, heap.nodes[last], heap.keys[last])
    heap.place[top] = 0
    return top, key


@helper
def clear(heap: Heap) -> None:
    for place in range(1, heap.nodes[0] + 1):
        heap.place[heap.nodes[place]] = 0
    heap.nodes[0] = 0


@helper
def _settle(heap: Heap, place: int, node: int, key: float) -> None:
    """Move the gap at `place` up or down to where `key` belongs, and put `node` there."""
    nodes, keys = heap.nodes, heap.keys
    while place > 1 and keys[place // 2] <= key:
        nodes[place], keys[place] = nodes[place // 2], keys[place // 2]
        heap.place[nodes[place]] = place
        place //= 2
    while 2 * place <= nodes[0]:
        child = 2 * place
        if child < nodes[0] and keys[child + 1] > keys[child]:
            child += 1
        if keys[child] <= key:
            break
        nodes[place], keys[place] = nodes[child], keys[child]
        heap.place[nodes[place]] = place
        place = child
    nodes[place], keys[place], heap.place[node] = node, key, place
