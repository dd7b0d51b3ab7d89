"""Every writer against its reader: what a format holds comes back, and the rest is counted."""

import logging
import tempfile
from collections import defaultdict
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rcm_rules import formats
from rcm_rules.core.document import KINDS, Chains, Document, Mention, Record, Relation
from rcm_rules.formats import table
from rcm_rules.formats.losses import CONTENTS

WORDS = [
    "Ina",
    "her",
    "Münz",
    "😀",
    "港",
    "’s",
    ".",
    "(",
    ")",
    "#",
    "_",
    "-",
    "|",
    '"',
    "&amp;",
    "1",
]
GAPS = [" ", " ", " ", "", "  ", "\n", "\r\n", "\n\n", "\t", "\u2028"]
ROUND_TRIPS = [name for name in table.names("writer") if name in table.names("reader")]


@st.composite
def records(draw):
    words = draw(st.lists(st.sampled_from(WORDS), min_size=3, max_size=12))
    pieces = [piece for word in words for piece in (word, draw(st.sampled_from(GAPS)))]
    edges = list(accumulate(map(len, pieces), initial=0))
    ends = st.integers(0, len(words) - 1)
    runs = st.lists(st.tuples(ends, ends).map(sorted).map(tuple), min_size=3, unique=True)
    mentions, chains = [], Chains()
    for id, (first, last) in zip(["Pronoun", "A", "B", "x", "y", "z"], draw(runs), strict=False):
        head = draw(st.integers(first, last))
        mention = Mention(id, edges[2 * first], edges[2 * last + 1])
        mention.head = draw(st.sampled_from([None, (edges[2 * head], edges[2 * head + 1])]))
        mention.kind = draw(st.sampled_from([None, *KINDS]))
        mention.type = draw(st.sampled_from([None, "PER", "work-of-art"]))
        mentions.append(mention)
        chains.entity[id] = draw(st.sampled_from(["e-1", "e 2", "(3)"]))
    ids = st.sampled_from([mention.id for mention in mentions])
    relation = st.builds(Relation, st.just("EMP-ORG"), ids, ids, st.sampled_from([None, "Staff"]))
    relations = draw(st.lists(relation, max_size=3, unique_by=lambda r: (r.arg1, r.arg2)))
    extra = draw(st.sampled_from([{}, {"url": "http://example.org"}]))
    return Record(Document("d", "".join(pieces), None, mentions, relations, extra=extra), chains)


def contents(record):
    """Each kind of content, in offsets that skip white space, which some formats change."""
    document = record.document
    solid = list(accumulate((not c.isspace() for c in document.text), initial=0))
    at = {m.id: (solid[m.start], solid[m.end]) for m in document.mentions}
    chains = defaultdict(set)
    for id, span in at.items():
        chains[record.chains.entity[id]].add(span)
    return {
        "text": "".join(document.text.split()),
        "chains": set(map(frozenset, chains.values())),
        "heads": {at[m.id]: solid[m.head[1]] for m in document.mentions if m.head},
        "kinds": {at[m.id]: m.kind for m in document.mentions},
        "types": {at[m.id]: m.type for m in document.mentions},
        "relations": {(r.label, at[r.arg1], at[r.arg2]) for r in document.relations or ()},
        "document keys": {k: v for k, v in document.extra.items() if k != "dataset"},
    }


def renamed(record, id):
    return Record(replace(record.document, id=id), record.chains)


def as_gap_asks(record):
    """GAP holds a pronoun, two names, and whether each name is the pronoun's referent."""
    mentions = record.document.mentions[:3]
    mentions = [replace(m, kind="name" if m.id in "AB" else "pronoun") for m in mentions]
    entity = record.chains.entity
    entity = {m.id: "it" if entity[m.id] == entity["Pronoun"] else m.id for m in mentions}
    return Record(replace(record.document, mentions=mentions, relations=[]), Chains(entity))


@pytest.mark.parametrize("format", ROUND_TRIPS)
@settings(max_examples=35)
@given(record=records())
def test_what_is_written_reads_back_or_is_counted(format, record):
    record = as_gap_asks(record) if format == "gap" else record
    with tempfile.TemporaryDirectory() as folder:
        losses = formats.convert(
            [record, renamed(record, "second one")], Path(folder, "out"), format
        )
        # The format is left to be told from the content.
        back, second = formats.read(Path(folder, "out"))
    assert (back.document.id, second.document.id) == ("d", "second one")
    wanted, found = contents(record), contents(back)
    assert contents(second) == found
    assert found["text"] == wanted["text"]
    assert (back.document.text == record.document.text) != ("documents' exact spacing" in losses)
    if crossing := losses["mentions that cross another of their entity"]:
        assert len(back.document.mentions) == len(record.document.mentions) - crossing // 2
        return
    assert found["chains"] == wanted["chains"]
    for key in wanted.keys() & CONTENTS.keys():
        if key in table.load(format, "writer").HOLDS:
            assert found[key] == wanted[key]
        else:
            assert (found[key] != wanted[key]) == (CONTENTS[key][0] in losses)


def udapi_chains(path):
    udapi = pytest.importorskip("udapi")
    entities = udapi.Document(str(path)).coref_entities
    return sorted(sorted("".join(w.form for w in m.words) for m in e.mentions) for e in entities)


@settings(max_examples=25)
@given(record=records())
def test_udapi_finds_the_same_chains_in_conllu(record):
    with tempfile.TemporaryDirectory() as folder:
        formats.write([record, renamed(record, "nw/wsj 1")], path := Path(folder, "out.conllu"))
        wanted = [contents(record) for record in formats.read(path)]
        assert udapi_chains(path) == sorted(
            sorted(one["text"][start:end] for start, end in chain)
            for one in wanted
            for chain in one["chains"]
        )


@pytest.mark.parametrize("order", [1, -1])
def test_udapi_reads_files_with_different_headers_as_one(corpora, samples, tmp_path, caplog, order):
    inputs = [samples / "corefud.conllu", samples / "corefud.conllu", corpora / "samples/conllu"]
    inputs.append(min((corpora / "en/gum/dev").iterdir()))
    records = list(formats.read(inputs[::order]))
    formats.convert(records, path := tmp_path / "all.conllu")
    with caplog.at_level(logging.WARNING):
        assert len(udapi_chains(path)) == sum(len(set(r.chains.entity.values())) for r in records)
    assert not caplog.records
