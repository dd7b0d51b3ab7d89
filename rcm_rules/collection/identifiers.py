"""Global ids. An entity keeps the id that it had, and a new one's comes from its members."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from rcm_rules.collection.database import Change, Member


def digest_id(*parts: str) -> str:
    text = "\0".join(parts).encode(errors="surrogatepass")
    return "g" + hashlib.blake2b(text, digest_size=8).hexdigest()


def stable_ids(
    members: Sequence[Member],
    entity: Sequence[int],
    known: Mapping[int, str],
    before: Iterable[Member],
) -> tuple[dict[int, str], list[Change]]:
    """By entity, its id; and what became of the ids that `before` had.

    Each of `members` brings an id of its own, and a new entity takes the least, or else one made
    from its `known` id. So ids do not depend on the order of the documents.
    """
    shares, names, age = _shares(members, entity, before)
    ids: dict[int, str] = {}
    taken: set[str] = set()
    # An id stays with most of its members. Of two in one entity, the one with more members stays.
    for old, its in sorted(shares, key=lambda pair: (-shares[pair], age[pair[0]], pair)):
        if its not in ids and old not in taken:
            ids[its] = old
            taken.add(old)
    fresh: dict[int, str] = {}
    for member, its in zip(members, entity, strict=True):
        if its not in ids:
            fresh[its] = min(member.global_id, fresh.get(its, member.global_id))
    for its, id in fresh.items():
        id = digest_id(known[its]) if its in known else id
        while id in taken or id in names:
            id = digest_id(id)
        ids[its] = id
        taken.add(id)
    return ids, _changes(shares, names, ids)


def _shares(
    members: Sequence[Member], entity: Sequence[int], before: Iterable[Member]
) -> tuple[Counter[tuple[str, int]], dict[str, str], dict[str, int]]:
    """How many members of each old id each entity has; each old id's name and first document."""
    by_name: dict[tuple[int, str], list[tuple[str, int]]] = defaultdict(list)
    shares: Counter[tuple[str, int]] = Counter()
    names: dict[str, str] = {}
    age: dict[str, int] = {}
    for old in before:
        if not names:  # a new collection needs no index
            for member, its in zip(members, entity, strict=True):
                by_name[member.document, member.name].append((member.entity, its))
        names.setdefault(old.global_id, old.name)
        age.setdefault(old.global_id, old.document)
        if found := by_name.get((old.document, old.name)):
            shares[old.global_id, dict(found).get(old.entity, found[0][1])] += 1
    return shares, names, age


def _changes(
    shares: Counter[tuple[str, int]], names: dict[str, str], ids: dict[int, str]
) -> list[Change]:
    heirs: dict[str, list[str]] = defaultdict(list)
    for (old, its), _ in shares.most_common():
        heirs[old].append(ids[its])
    changes = []
    for old, name in names.items():
        others = [id for id in heirs.get(old, ()) if id != old]
        if old not in heirs:
            changes.append(Change("removed", old, name))
        elif old not in heirs[old]:
            changes.append(Change("merged", old, name, others.pop(0)))
        changes += [Change("split", old, name, id) for id in others]
    return changes
