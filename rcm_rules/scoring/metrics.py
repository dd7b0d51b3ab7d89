"""The numerators and denominators of each metric, for one document.

Every metric is a function of the entities' sizes and of how many mentions each key entity
shares with each response entity, so nothing here looks at a pair of mentions.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

# BLANC is built from the two kinds of link; "mentions" is mention detection.
ROWS = ("muc", "bcub", "ceafm", "ceafe", "lea", "coreferent", "distinct", "mentions")

Cell = tuple[int, int]  # a key entity and a response entity


def count(key: Sequence[int], response: Sequence[int], shared: Mapping[Cell, int]) -> np.ndarray:
    """For each of ROWS: recall's numerator and denominator, then precision's.

    `key` and `response` give each entity's size; `shared` holds no zeros.
    """
    in_key, in_response = sum(key), sum(response)
    by_key, by_response = Counter[int](), Counter[int]()
    bcub_recall = bcub_precision = lea_recall = lea_precision = 0.0
    for (k, r), n in shared.items():
        by_key[k] += n
        by_response[r] += n
        bcub_recall += n * n / key[k]
        bcub_precision += n * n / response[r]
        if n > 1:
            lea_recall += n * (n - 1) / (key[k] - 1)
            lea_precision += n * (n - 1) / (response[r] - 1)
        elif key[k] == response[r] == 1:  # in LEA a singleton has one link, to itself
            lea_recall += 1
            lea_precision += 1

    common = by_key.total()
    muc = common - len(shared)
    ceafm = ceafe = 0.0
    for cells in _components(shared, len(key)):
        ceafm += _best_alignment(cells, [shared[cell] for cell in cells])
        ceafe += _best_alignment(
            cells, [2 * shared[k, r] / (key[k] + response[r]) for k, r in cells]
        )
    links, key_links, response_links = _pairs(shared.values()), _pairs(key), _pairs(response)
    apart = _pairs([common]) - _pairs(by_key.values()) - _pairs(by_response.values()) + links
    rows = [
        (muc, in_key - len(key), muc, in_response - len(response)),
        (bcub_recall, in_key, bcub_precision, in_response),
        (ceafm, in_key, ceafm, in_response),
        (ceafe, len(key), ceafe, len(response)),
        (lea_recall, in_key, lea_precision, in_response),
        (links, key_links, links, response_links),
        (apart, _pairs([in_key]) - key_links, apart, _pairs([in_response]) - response_links),
        (common, in_key, common, in_response),
    ]
    return np.array(rows, dtype=float)


def _pairs(sizes: Iterable[int]) -> int:
    return sum(n * (n - 1) for n in sizes) // 2


def _components(cells: Collection[Cell], key_entities: int) -> Iterable[list[Cell]]:
    """The cells in groups that share no entity, so that CEAF can align each group alone."""
    parent = list(range(key_entities))

    def root(k: int) -> int:
        while parent[k] != k:
            parent[k] = parent[parent[k]]
            k = parent[k]
        return k

    first: dict[int, int] = {}
    for k, r in cells:
        parent[root(k)] = root(first.setdefault(r, k))
    groups = defaultdict(list)
    for cell in cells:
        groups[root(cell[0])].append(cell)
    return groups.values()


def _best_alignment(cells: list[Cell], similarity: Sequence[float]) -> float:
    return sum(similarity[i] for i in best_matching(cells, similarity))


def best_matching(cells: Sequence[Cell], weights: Sequence[float]) -> list[int]:
    """Indices of the heaviest set of cells that repeats no row or column. Weights are positive."""
    if len(cells) == 1:
        return [0]
    rows: dict[int, int] = {}
    columns: dict[int, int] = {}
    index = {
        (rows.setdefault(row, len(rows)), columns.setdefault(column, len(columns))): i
        for i, (row, column) in enumerate(cells)
    }
    if len(rows) == 1 or len(columns) == 1:
        return [max(range(len(cells)), key=weights.__getitem__)]
    solve = _solve_dense if len(rows) * len(columns) < 40_000 else _solve_sparse
    chosen = solve(np.array(list(index)), np.array(weights), (len(rows), len(columns)))
    return [index[cell] for cell in zip(*chosen, strict=True) if cell in index]


def _solve_dense(cells: np.ndarray, weights: np.ndarray, shape: Cell) -> Sequence[np.ndarray]:
    from scipy.optimize import linear_sum_assignment

    matrix = np.zeros(shape)
    matrix[cells[:, 0], cells[:, 1]] = weights
    return linear_sum_assignment(matrix, maximize=True)


def _solve_sparse(cells: np.ndarray, weights: np.ndarray, shape: Cell) -> Sequence[np.ndarray]:
    """For a book, where a few wrong links join thousands of entities into one component."""
    from scipy.sparse import csr_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # The solver matches every row, so each gets a spare column worth nothing. Whole numbers keep
    # it from cycling on rounding errors; the 1 on all weights keeps the spare ones stored.
    matrix = csr_array((np.round(weights * 2**30) + 1, cells.T.astype(np.int32)), shape=shape)
    padded = hstack([matrix, eye_array(shape[0])], format="csr")
    return min_weight_full_bipartite_matching(padded, maximize=True)
