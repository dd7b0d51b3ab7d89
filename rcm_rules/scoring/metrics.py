"""The numerators and denominators of each metric, for one document.

Every metric is a function of the entities' sizes and of how many mentions each key entity
shares with each response entity, so nothing here looks at a pair of mentions.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from rcm_rules.scoring.assignment import Cell, best_matching

Counts = tuple[float, float, float, float]  # recall's numerator and denominator, then precision's


def count(
    key: Sequence[int], response: Sequence[int], shared: Mapping[Cell, int]
) -> dict[str, Counts]:
    """`key` and `response` give each entity's size; `shared` holds no zeros.

    BLANC is built from "coreferent" and "distinct" links; "mentions" is mention detection.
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
    ceafm = _best_alignment(shared, list(shared.values()))
    ceafe = _best_alignment(
        shared, [2 * n / (key[k] + response[r]) for (k, r), n in shared.items()]
    )
    links, key_links, response_links = _pairs(shared.values()), _pairs(key), _pairs(response)
    apart = _pairs([common]) - _pairs(by_key.values()) - _pairs(by_response.values()) + links
    key_apart, response_apart = _pairs([in_key]) - key_links, _pairs([in_response]) - response_links
    return {
        "muc": (muc, in_key - len(key), muc, in_response - len(response)),
        "bcub": (bcub_recall, in_key, bcub_precision, in_response),
        "ceafm": (ceafm, in_key, ceafm, in_response),
        "ceafe": (ceafe, len(key), ceafe, len(response)),
        "lea": (lea_recall, in_key, lea_precision, in_response),
        "coreferent": (links, key_links, links, response_links),
        "distinct": (apart, key_apart, apart, response_apart),
        "mentions": (common, in_key, common, in_response),
    }


def _pairs(sizes: Iterable[int]) -> int:
    return sum(n * (n - 1) for n in sizes) // 2


def _best_alignment(cells: Iterable[Cell], similarity: Sequence[float]) -> float:
    return sum(similarity[i] for i in best_matching(cells, similarity))
