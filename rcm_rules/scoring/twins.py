"""Which response mention stands for which key mention."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from rcm_rules.core.document import Document, EmptyNode, Mention, Span, Tokens
from rcm_rules.core.heads import head_token, token_range
from rcm_rules.scoring.assignment import best_matching


@dataclass(slots=True, eq=False)
class ScoredMention:
    """A mention, with its offsets in the key's text."""

    mention: Mention
    span: Span
    parts: tuple[Span, ...]  # several if it is discontinuous, and none if it has no words
    head: Span | None  # as declared
    entity: Hashable  # None in a key that does not know it
    node: EmptyNode | None = None  # its head, if that is an empty node

    @property
    def extent(self) -> Hashable:
        return self.parts or (self.node and (self.node.sentence, self.node.id))


Twins = dict[ScoredMention, ScoredMention]


def match_mentions(
    document: Document, key: list[ScoredMention], response: list[ScoredMention], match: str
) -> Twins:
    """As in the CorefUD scorer: empty nodes by dependencies, then equal spans, then equal heads."""
    tokens = document.tokens
    empty = ([item for item in side if item.node] for side in (key, response))
    twins = _assigned(*empty, group=lambda item: item.node and item.node.sentence, weigh=_alike)
    taken = set(twins.values())
    free: dict[Hashable, list[ScoredMention]] = defaultdict(list)
    for item in key:
        free[item.extent] += [item] * (item not in taken)
    for item in response:
        for other in free.get(item.extent, ()) if item not in twins else ():
            if other not in taken and (match == "exact" or not _heads_differ(other, item)):
                twins[item] = other
                taken.add(other)
                break
    if match == "head":
        twins |= _assigned(
            [item for item in key if item not in taken],
            [item for item in response if item not in twins],
            group=lambda item: _head(tokens, item),
            weigh=lambda ours, theirs: _overlap(tokens, ours, theirs),
        )
    return {item: twins[item] for item in response if item in twins}


def _assigned(
    key: list[ScoredMention],
    response: list[ScoredMention],
    *,
    group: Callable[[ScoredMention], Hashable],
    weigh: Callable[[ScoredMention, ScoredMention], float],
) -> Twins:
    """The heaviest pairing within each group. Of equal weights, the earlier mention wins."""
    if not key or not response:
        return {}
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for r in sorted(range(len(response)), key=lambda r: response[r].span):
        groups[group(response[r])].append(r)
    weights = {
        (k, r): weight + 1e-5 / rank
        for k, ours in enumerate(key)
        for rank, r in enumerate(groups.get(group(ours), ()), 1)
        if (weight := weigh(ours, response[r]))
    }
    cells = list(weights)
    return {response[cells[i][1]]: key[cells[i][0]] for i in best_matching(cells, weights.values())}


def _alike(key: ScoredMention, response: ScoredMention) -> float:
    """Of two empty nodes. The same parent and relation counts ten times the parent alone."""
    assert key.node and response.node
    ours, theirs = key.node.dependencies, response.node.dependencies
    return 10 * _f1({*ours}, {*theirs}) + _f1({d[0] for d in ours}, {d[0] for d in theirs})


def _f1(key: set[Hashable], response: set[Hashable]) -> float:
    return 2 * len(key & response) / (len(key) + len(response) or 1)


def _heads_differ(key: ScoredMention, response: ScoredMention) -> bool:
    """Only if both declare one. A name's head is the whole name, so any of its words agrees."""
    if key.node and response.node:
        return key.node.id != response.node.id
    if not (key.head or key.node) or not (response.head or response.node):
        return False
    ours, theirs = key.head or (0, 0), response.head or (0, 0)
    return max(ours[0], theirs[0]) >= min(ours[1], theirs[1])


def _overlap(tokens: Tokens | None, key: ScoredMention, response: ScoredMention) -> float:
    """The share of the key mention's words, or else of its characters, that the response has."""
    ours, theirs = (
        {at for part in item.parts for at in range(*token_range(tokens, *part) if tokens else part)}
        | ({item.node.id} if item.node else set())
        for item in (key, response)
    )
    return max(len(ours & theirs), 0.5) / (len(ours) or 1)


def _head(tokens: Tokens | None, item: ScoredMention) -> Hashable:
    """Where the mention's head word ends, by the key's tree or tags if it has them."""
    if item.node:
        return item.node.sentence, item.node.id
    span = item.head or item.span
    if tokens and (tokens.parent or tokens.upos):
        return tokens.end[head_token(tokens, *span)]
    return span[1]
