"""A mention table after some of its mentions have changed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rcm_rules.analysis.language import Language
from rcm_rules.core.columns import pack
from rcm_rules.core.document import Document, Mention
from rcm_rules.core.zeros import ZERO
from rcm_rules.tables.mentions import MentionTable


def redescribed(
    table: MentionTable,
    changed: Mapping[int, list[Mention]],
    analysed: Sequence[Document],
    language: Language,
) -> MentionTable:
    """With other mentions in some documents. `analysed` still has the states of their words."""
    if not changed:
        return table
    places = sorted(changed)
    fresh = MentionTable.of([replace(analysed[i], mentions=changed[i]) for i in places], language)
    codes = table.vocabulary.encode(fresh.vocabulary.strings)
    fresh.columns["document"] = np.array(places)[fresh["document"]]
    kept = np.flatnonzero(~np.isin(table["document"], places))
    order = np.argsort(np.append(table["document"][kept], fresh["document"]), kind="stable")

    def merged(old: np.ndarray, new: np.ndarray) -> np.ndarray:
        parts = [part for part in (old[kept], new) if len(part)]  # an empty one has no width
        return np.concatenate(parts)[order] if parts else new

    columns = {
        name: merged(table[name], codes[new] if language.columns.get(name) is str else new)
        for name, new in fresh.columns.items()
    }
    documents, mentions = list(table.documents), [table.mentions[row] for row in kept]
    mentions += fresh.mentions
    for place, document in zip(places, fresh.documents, strict=True):
        documents[place] = document
    return replace(
        table,
        documents=documents,
        mentions=[mentions[row] for row in order.tolist()],
        columns=columns,
        vectors=merged(table.vectors, fresh.vectors),
        states=merged(table.states, fresh.states),
        memo={},
    )


def without(table: MentionTable, rows: Sequence[int], language: Language) -> MentionTable:
    """Without some rows. The rest need not be described again."""
    if not len(rows):
        return table
    gone = {id(table.mentions[row]) for row in rows}
    kept = np.delete(np.arange(len(table)), rows)
    mentions = [table.mentions[row] for row in kept.tolist()]
    columns = {name: column[kept] for name, column in table.columns.items()}
    place = np.full(len(table), -1)
    place[kept] = np.arange(len(kept))
    for name in language.pointers:
        target = place[kept + columns[name]]
        columns[name] = np.where(target < 0, 0, target - place[kept]).astype(np.int32)
    if table["referring"][rows].any():
        columns["depth"] = _depths(mentions, columns["document"], columns["referring"])
    return replace(
        table,
        documents=[
            replace(d, mentions=[m for m in d.mentions or () if id(m) not in gone])
            for d in table.documents
        ],
        mentions=mentions,
        columns=columns,
        vectors=table.vectors[kept],
        states=table.states[kept],
        memo={},
    )


def _depths(mentions: list[Mention], document: np.ndarray, referring: np.ndarray) -> np.ndarray:
    """How many earlier mentions are still open where each one starts."""
    start, end = np.array([(m.start, m.end) for m in mentions], np.int64).reshape(-1, 2).T
    closed = np.searchsorted(
        np.sort(pack(document, end)[referring]), pack(document, start), "right"
    )
    return (np.cumsum(referring) - referring - closed).astype(np.int32)


def movable(table: MentionTable) -> np.ndarray:
    """By row: the user gave neither the mention nor a relation of it."""
    found = np.array([document.found for document in table.documents], bool)
    free = (found[table["document"]] | (table["stands_for"] != 0)) & ~table.equals("kind", ZERO)
    for document, rows in zip(table.documents, table.rows(), strict=True):
        if used := {arg for r in document.relations or () for arg in (r.arg1, r.arg2)}:
            free[rows] &= [table.mentions[row].id not in used for row in rows]
    return free
