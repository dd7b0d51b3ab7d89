"""A user's list of known entities, and finding an entity in it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from rcm_rules.core.document import Span
from rcm_rules.core.phrases import PhraseIndex
from rcm_rules.engine.names import name_parts, parts_in, spelling

_BREAK = re.compile(r"[,;:!?()\[\]\"“”，。、；]|(?<=\w{4})\.\s|\n\s*\n")


class KnownEntity(NamedTuple):
    id: str
    type: str | None
    aliases: tuple[str, ...]

    def may_be_written(self, words: str) -> bool:
        """A text may add capitals to an alias, but not drop them: "apple" is not Apple."""
        ours = _bare(words)
        spellings = (_bare(alias) for alias in self.aliases if _key(alias) == _key(words))
        return any(all(map(_keeps_capitals, its[:1], ours)) for its in spellings)


class KnownEntities:
    """An index by alias. In doubt it gives no id, as a wrong one corrupts a graph."""

    def __init__(self, entities: Iterable[KnownEntity]) -> None:
        self._by_alias: dict[tuple[str, ...], list[KnownEntity]] = defaultdict(list)
        self.types: dict[str, str | None] = {}  # by id
        for entity in entities:
            self.types[entity.id] = entity.type
            for key in {_key(alias) for alias in entity.aliases} - {()}:
                self._by_alias[key].append(entity)

    @classmethod
    def load(cls, path: str | Path) -> "KnownEntities":
        """Read a .csv, .tsv, .jsonl or .yaml file with the fields id, type and aliases."""
        from rcm_rules.engine.known_files import read_known

        return cls(read_known(Path(path)))

    @cached_property
    def _index(self) -> PhraseIndex:
        return PhraseIndex(self._by_alias)

    def aliases_in(self, text: str) -> Iterator[tuple[Span, list[KnownEntity]]]:
        """Each alias with its entries, from the left and as long as it can be."""
        (parts, spans), reached = parts_in(text), 0
        for first, stop in self._index.find(parts):
            start, end = spans[first][0], spans[stop - 1][1]
            entries = self._by_alias[tuple(parts[first:stop])]
            if stop - first > 1 and (breaks := set(_BREAK.findall(text, start, end))):
                # "Ina, Voss" is two names, unless the list has it so.
                entries = [e for e in entries if breaks <= set(_BREAK.findall("|".join(e.aliases)))]
            if first >= reached and entries:
                reached = stop
                yield (start, end), entries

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
                if types_agree(entry.type, type)
                and (proper or _same_case(name, entry))
                and not any(other_bearer(name, full, entry) for full in names)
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


def _keeps_capitals(listed: str, written: str) -> bool:
    if listed.isupper() and len(listed) > 1:
        return written.isupper()
    return listed == listed.lower() or written != written.lower()


def _same_case(name: str, entry: KnownEntity) -> bool:
    return any(_bare(alias) == _bare(name) for alias in entry.aliases)


def other_bearer(short: str, full: str, entry: KnownEntity) -> bool:
    """Whether the text's "Voss" is "Olle Voss" while the list's is "Ina Voss"."""
    shared, ours = name_parts(short), name_parts(full)
    if not shared < ours:
        return False
    theirs = [parts for parts in map(name_parts, entry.aliases) if shared < parts]
    return bool(theirs) and not any(parts <= ours or ours <= parts for parts in theirs)


def types_agree(listed: str | None, found: str | None) -> bool:
    from rcm_rules.core.entity_types import category

    if not listed or not found or listed.casefold() == found.casefold():
        return True
    ours, theirs = category(found), category(listed)
    if ours == theirs:
        return ours != "unknown"
    # A type of the user's own, such as "supplier", says nothing about one of the analyser's.
    return "unknown" in (ours, theirs)
