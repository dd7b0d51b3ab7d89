"""A user's list of known entities, and finding an entity in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from rcm_rules.engine.names import name_parts, spelling


class KnownEntity(NamedTuple):
    id: str
    type: str | None
    aliases: tuple[str, ...]


class KnownEntities:
    """An index by alias. In doubt it gives no id, as a wrong one corrupts a graph."""

    def __init__(self, entities: Iterable[KnownEntity]) -> None:
        self._by_alias: dict[tuple[str, ...], list[KnownEntity]] = defaultdict(list)
        for entity in entities:
            for key in {_key(alias) for alias in entity.aliases} - {()}:
                self._by_alias[key].append(entity)

    @classmethod
    def load(cls, path: str | Path) -> "KnownEntities":
        """Read a .csv, .tsv, .jsonl or .yaml file with the fields id, type and aliases."""
        from rcm_rules.engine.known_files import read_known

        return cls(read_known(Path(path)))

    def identify(
        self, names: Sequence[str], type: str | None, *, proper: bool = True
    ) -> str | None:
        """The id of the one entry that fits the type and all the names that the list has.

        A description such as "apple" must match in case too, and so is not the firm Apple.
        """
        matches = {name: found for name in names if (found := self._by_alias.get(_key(name)))}
        if not matches:
            return None
        ids = [
            {
                entry.id
                for entry in entries
                if _types_agree(entry.type, type)
                and (proper or _same_case(name, entry))
                and not any(_other_bearer(name, full, entry) for full in names)
            }
            for name, entries in matches.items()
        ]
        agreed = set.intersection(*ids)
        return agreed.pop() if len(agreed) == 1 else None


def _key(name: str) -> tuple[str, ...]:
    return _bare(name.casefold())


def _bare(name: str) -> tuple[str, ...]:
    parts = spelling(name)
    return parts[1:] if len(parts) > 1 and parts[0].lower() in ("the", "a", "an") else parts


def _same_case(name: str, entry: KnownEntity) -> bool:
    return any(_bare(alias) == _bare(name) for alias in entry.aliases)


def _other_bearer(short: str, full: str, entry: KnownEntity) -> bool:
    """Whether the text's "Voss" is "Olle Voss" while the list's is "Ina Voss"."""
    shared, ours = name_parts(short), name_parts(full)
    if not shared < ours:
        return False
    theirs = [parts for parts in map(name_parts, entry.aliases) if shared < parts]
    return bool(theirs) and not any(parts <= ours or ours <= parts for parts in theirs)


def _types_agree(listed: str | None, found: str | None) -> bool:
    from rcm_rules.core.entity_types import category

    if not listed or not found or listed.casefold() == found.casefold():
        return True
    ours, theirs = category(found), category(listed)
    if ours == theirs:
        return ours != "unknown"
    # A type of the user's own, such as "supplier", says nothing about one of the analyser's.
    return "unknown" in (ours, theirs)
