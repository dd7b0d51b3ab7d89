"""The heaviest one-to-one matching of a sparse table's rows and columns."""

from collections import defaultdict
from collections.abc import Iterable

Cell = tuple[int, int]  # a row and a column
_SCALE = 1e9  # SciPy's sparse solver can loop for ever on fractions, so it gets whole numbers


def best_matching(cells: Iterable[Cell], weights: Iterable[float]) -> list[int]:
    """Indices of the heaviest set of cells that repeats no row or column. Weights are positive.

    SciPy takes as long to import as a corpus does to score, so it is asked only where there is
    doubt. A cell that outweighs its row's and its column's next best together is beyond doubt.
    """
    index = {cell: number for number, cell in enumerate(cells)}
    table, chosen = dict(zip(index, weights, strict=True)), []
    for _ in range(3):
        rows, columns = _two_best(table, 0), _two_best(table, 1)
        for (row, column), weight in table.items():
            if row not in rows or column not in columns:
                continue
            (a, best_in_row), (b, best_in_column) = rows[row], columns[column]
            if weight >= max(a + b, best_in_row, best_in_column):
                chosen.append((row, column))
                del rows[row], columns[column]
        table = {cell: w for cell, w in table.items() if cell[0] in rows and cell[1] in columns}
    return sorted(index[cell] for cell in chosen + (_solved(table) if table else []))


def _two_best(table: dict[Cell, float], axis: int) -> dict[int, list[float]]:
    lines: dict[int, list[float]] = defaultdict(lambda: [0])
    for cell, weight in table.items():
        lines[cell[axis]].append(weight)
    return {line: sorted(weights)[-2:] for line, weights in lines.items()}


def _solved(table: dict[Cell, float]) -> list[Cell]:
    import numpy as np
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, columns = np.array(list(table), np.int32).T
    # Every row must be matched, so each has a spare column that is worth next to nothing.
    spare = np.arange(rows.max() + 1, dtype=np.int32)
    weights = np.round([weight * _SCALE for weight in table.values()] + [0] * len(spare)) + 1
    places = np.append(rows, spare), np.append(columns, columns.max() + 1 + spare)
    found = min_weight_full_bipartite_matching(csr_array((weights, places)), maximize=True)
    return [cell for cell in zip(*np.array(found).tolist(), strict=True) if cell in table]
