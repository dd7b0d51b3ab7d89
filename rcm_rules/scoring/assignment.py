"""The heaviest one-to-one matching, by shortest augmenting paths over the cells that exist.

SciPy has this, but importing it takes longer than scoring a corpus does.
"""

from collections import defaultdict
from collections.abc import Iterable
from heapq import heappop, heappush

Cell = tuple[int, int]  # a row and a column, neither negative
_Claim = tuple[int, float, int]  # on a column: the row, the cost and the cell's index


def best_matching(cells: Iterable[Cell], weights: Iterable[float]) -> list[int]:
    """Indices of the heaviest set of cells that repeats no row or column. Weights are positive."""
    claims: dict[int, list[tuple[int, _Claim]]] = {}
    for index, ((row, column), weight) in enumerate(zip(cells, weights, strict=True)):
        if row not in claims:
            claims[row] = [(~row, (row, 0, -1))]  # a spare column, for staying unmatched
        claims[row].append((column, (row, -weight, index)))
    holder: dict[int, _Claim] = {}
    price: dict[int, float] = defaultdict(float)
    for row in claims:
        _augment(row, claims, holder, price)
    return sorted(index for _, _, index in holder.values() if index >= 0)


def _augment(
    row: int,
    claims: dict[int, list[tuple[int, _Claim]]],
    holder: dict[int, _Claim],
    price: dict[int, float],
) -> None:
    """Give the row a column, moving others along the cheapest path to one that is free."""
    waiting: list[tuple[float, bool, int, _Claim, int | None]] = []
    reached: dict[int, tuple[float, _Claim, int | None]] = {}
    base, column = 0.0, None
    while True:
        for other, claim in claims[row]:
            if other not in reached:
                # Of equally near columns a free one comes first, which ends the search.
                nearness = base + claim[1] - price[other], other in holder
                heappush(waiting, (*nearness, other, claim, column))
        while column is None or column in reached:
            distance, _, column, claim, previous = heappop(waiting)
        reached[column] = distance, claim, previous
        if column not in holder:
            break
        row, cost, _ = holder[column]
        base = distance - cost + price[column]
    for other, (nearer, _, _) in reached.items():
        price[other] += nearer - distance
    while column is not None:
        _, holder[column], column = reached[column]
