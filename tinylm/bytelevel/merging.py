"""Apply learned merges to one word."""

from collections.abc import Mapping
from heapq import heapify, heappop, heappush
from itertools import pairwise


def merge(symbols: str, ranks: Mapping[str, int]) -> list[str]:
    """Join the neighbours whose merge, such as "a b", was learned first, leftmost first, until none has one.

    A queue of candidates keeps a long word from being searched again after every merge.
    """
    size = len(symbols)
    pieces = [*symbols, ""]  # each lies where it starts; "" is a place that was absorbed, or either end
    before = list(range(-1, size))
    rank_of = ranks.get
    queue = [
        (rank, start)
        for start, pair in enumerate(map(" ".join, pairwise(symbols)))
        if (rank := rank_of(pair)) is not None
    ]
    heapify(queue)
    while queue:
        rank, start = heappop(queue)
        left = pieces[start]
        middle = start + len(left)
        right = pieces[middle]
        if rank_of(f"{left} {right}") != rank:  # one of the two has been merged since
            continue
        joined = pieces[start] = left + right
        pieces[middle] = ""
        previous, following = before[start], start + len(joined)
        before[following] = start
        if (found := rank_of(f"{pieces[previous]} {joined}")) is not None:
            heappush(queue, (found, previous))
        if (found := rank_of(f"{joined} {pieces[following]}")) is not None:
            heappush(queue, (found, start))
    return [piece for piece in pieces if piece]
