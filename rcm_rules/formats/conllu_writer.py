"""Writing CorefUD CoNLL-U, keeping every column and comment that a reader saw."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, islice
from typing import TextIO
from unicodedata import combining, normalize

from rcm_rules.core.document import Document, Record, Tokens
from rcm_rules.core.entity_types import category
from rcm_rules.core.heads import head_among
from rcm_rules.formats import brackets, words
from rcm_rules.formats.conllu import (
    FIELDS,
    GUESSED,
    HEADER,
    LINKS,
    NEWDOC,
    OWN_TYPE,
    TYPE_FIELDS,
    ConlluLayout,
    coreference,
)
from rcm_rules.formats.conllu_words import NO_RELATION, NO_TAG, ConlluWords
from rcm_rules.formats.losses import count_lost
from rcm_rules.formats.words import Placed

HOLDS = {"heads", "types", "gaps", "tokens", "tags", "syntax", "speakers"}

_OURS = ("Entity=", *LINKS)
_ANY_OF_OURS = re.compile("|".join(_OURS))
_RESERVED = re.compile(r"[-=|()\[\],:%\s]")
_LINE_BREAK = re.compile(r"\s+")


def write(records: Iterable[Record], stream: TextIO, losses: Counter[str]) -> None:
    used: set[str] = set()  # an eid names one entity in the whole file
    unused = (name for number in count(1) if (name := f"e{number}") not in used)
    header = None  # udapi takes one for the whole file, so the first document's holds
    for record in records:
        document, layout = record.document, record.layout
        if not isinstance(layout, ConlluLayout):
            layout = _lay_out(document, losses)
        ids = set(record.chains.entity.values()) if layout.fields.startswith("eid") else set()
        as_read = layout.chains is record.chains and layout.as_read == coreference(record)
        if as_read and header in (None, layout.fields) and not ids & used:
            lines, fields = layout.lines, layout.fields
        else:
            fields = header or FIELDS
            placed = brackets.nested(words.place(record, layout.words.tokens, losses), losses)
            names = list(islice(unused, len({item.entity for item in placed})))
            lines, ids = _annotated(layout, placed, names, fields), set(names)
            _add_members(lines, record, layout, placed, names)
            _count_rewriting(record, layout, fields, losses)
        used |= ids
        if document.mentions is not None:
            header = fields
        stream.write(_headed(lines, document.id, None if document.mentions is None else fields))


def _count_rewriting(
    record: Record, layout: ConlluLayout, fields: str, losses: Counter[str]
) -> None:
    # A response replaces the file's coreference on purpose, so nothing of that is a loss.
    if layout.chains is record.chains:
        losses.update(layout.left_behind())
    for key, names in ("heads", {"head"}), ("types", TYPE_FIELDS):
        if not set(fields.split("-")).intersection(names):
            count_lost(key, record, losses)


def _headed(lines: list[str], id: str, fields: str | None) -> str:
    lines = [line for line in lines if not (line[:1] == "#" and HEADER.match(line))]
    at = next((row for row, line in enumerate(lines) if NEWDOC.match(line)), None)
    head = [f"# newdoc id = {_one_line(id)}", *([f"# global.Entity = {fields}"] if fields else [])]
    if at is None:
        lines = [*head, *"\n".join(lines).lstrip().split("\n")]
    else:
        lines[at : at + 1] = head
    return "\n".join(lines).strip() + "\n\n"


def _annotated(
    layout: ConlluLayout, placed: list[Placed], names: list[str], fields: str
) -> list[str]:
    nodes = sorted(layout.words.rows + layout.words.empty_rows)
    further, types = fields.split("-")[1:], _entity_types(placed)
    cells = brackets.cells(
        span
        for item in placed
        for span in _spans(layout, nodes, item, names[item.entity], types[item.entity], further)
    )
    lines = list(layout.lines)
    for row, line in enumerate(lines):
        if row not in cells and (line[:1] == "#" or not _ANY_OF_OURS.search(line)):
            continue
        columns, _, misc = line.rpartition("\t")
        kept = [item for item in misc.split("|") if item != "_" and not item.startswith(_OURS)]
        if row in cells:
            at = sum(item.lower() < "entity" for item in kept)
            kept.insert(at, "Entity=" + "".join(cells[row]))
        lines[row] = f"{columns}\t{'|'.join(kept) or '_'}"
    return lines


def _add_members(
    lines: list[str], record: Record, layout: ConlluLayout, placed: list[Placed], names: list[str]
) -> None:
    """`SplitAnte=e1<e3,e2<e3` stands on the first word of the group's first mention."""
    first = {record.chains.entity.get(item.mention.id): item for item in reversed(placed)}
    links: dict[int, list[str]] = defaultdict(list)
    for group in record.chains.entities:
        members = [names[first[id].entity] for id in group.members if id in first]
        if len(members) > 1 and (item := first.get(group.id)):
            links[layout.words.rows[item.first]] += [
                f"{member}<{names[item.entity]}" for member in members
            ]
    for row, its in links.items():
        lines[row] += "|SplitAnte=" + ",".join(its)


def _entity_types(placed: list[Placed]) -> dict[int, str]:
    """CorefUD gives an entity one type from its own list: here that of most mentions."""
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for item in placed:
        if label := item.mention.type:
            broad = label if label in ("number", "other") else category(label)
            votes[item.entity]["other" if broad == "unknown" else broad] += 1
    return defaultdict(
        str, {entity: max(its, key=its.__getitem__) for entity, its in votes.items()}
    )


def _spans(
    layout: ConlluLayout, nodes: list[int], item: Placed, entity: str, type: str, fields: list[str]
) -> Iterator[tuple[int, int, str, str]]:
    tokens, mention = layout.words.tokens, item.mention
    runs = [words.covering(tokens, *part) for part in words.parts(mention)]
    edges = [edge for first, last in runs for edge in (first, last + 0.5)]
    if edges != sorted(edges):  # parts that share a token, or have none
        runs = [(item.first, item.last)]
    rows = [(layout.words.rows[first], layout.words.rows[last]) for first, last in runs]
    own = [row for a, b in rows for row in nodes[bisect_left(nodes, a) : bisect_right(nodes, b)]]
    head = _head_word(tokens, *mention.head) if mention.head else None
    other = [f"{OWN_TYPE}:{_escaped(mention.type or '')}"] * ((mention.type or "") != type)
    if head is None or layout.words.rows[head] not in own:
        head = head_among(tokens, runs[0][0], runs[0][1] + 1)
        other += [f"head:{GUESSED}"] * (not tokens.parent)
    values = dict.fromkeys(TYPE_FIELDS, type if "other" in fields else _escaped(mention.type or ""))
    values |= {"head": str(own.index(layout.words.rows[head]) + 1), "other": ",".join(other)}
    for number, (first, last) in enumerate(rows, 1):
        label = f"{entity}[{number}/{len(rows)}]" if len(rows) > 1 else entity
        opening = "-".join([label, *(values.get(name, "") for name in fields)])
        yield first, last, opening.rstrip("-"), label


def _escaped(label: str) -> str:
    return _RESERVED.sub(lambda found: "".join(f"%{b:02X}" for b in found[0].encode()), label)


def _head_word(tokens: Tokens, start: int, end: int) -> int | None:
    """A name's head is the whole name, but CorefUD wants the one word that governs it."""
    first, last = words.covering(tokens, start, end)
    if first > last:
        return None
    parent = tokens.parent
    governors = (i for i in range(first, last + 1) if parent and not first <= parent[i] <= last)
    return next(governors, last)


def _one_line(text: str) -> str:
    return normalize("NFC", _LINE_BREAK.sub(" ", text).strip())


def _lay_out(document: Document, losses: Counter[str]) -> ConlluLayout:
    tokens = words.tokens_for(document)
    layout, text = ConlluLayout([], ConlluWords(tokens)), ""
    name = re.sub(r"[\s/]+", "_", document.id)  # a slash in a sent_id starts the name of a zone
    for number, sentence in enumerate(words.sentence_ranges(tokens), 1):
        if words.starts_paragraph(tokens, document.text, sentence[0]):
            layout.lines.append("# newpar")
            text += "\n\n"
        elif text:
            text += " "
        tight = {i for i in sentence[:-1] if _is_tight(tokens, i)}
        surface = "".join(_form(tokens, i) + " " * (i not in tight) for i in sentence).rstrip()
        text += surface
        layout.lines.append(f"# sent_id = {name}-{number}")
        for role, names in ("speaker", tokens.speaker), ("addressee", tokens.addressee):
            if names and names[sentence[0]]:
                layout.lines.append(f"# {role} = {_one_line(names[sentence[0]])}")
        layout.lines.append(f"# text = {surface}")
        for i, columns in zip(sentence, _columns(tokens, sentence), strict=True):
            layout.words.rows.append(len(layout.lines))
            layout.lines.append("\t".join([*columns, "SpaceAfter=No" if i in tight else "_"]))
        layout.lines.append("")
    words.count_respacing(document, text, losses)
    return layout


def _is_tight(tokens: Tokens, index: int) -> bool:
    """Whether no space follows the word. An accent that stands alone must not join it."""
    return tokens.end[index] == tokens.start[index + 1] and not combining(tokens.word[index + 1][0])


def _form(tokens: Tokens, index: int) -> str:
    return _one_line(tokens.word[index]) or "_"


def _columns(tokens: Tokens, sentence: range) -> Iterator[list[str]]:
    root = None
    for i in sentence:
        tags = (tokens.lemma, tokens.upos, tokens.xpos, tokens.feats, tokens.deprel)
        lemma, upos, xpos, feats, deprel = (_one_line(c[i]) or "_" if c else "_" for c in tags)
        if tokens.parent and tokens.parent[i] in sentence:
            head = tokens.parent[i] - sentence[0] + 1
        elif root is None:
            head, root, deprel = 0, i, "root"
        else:  # sentences that a mention joined share the first one's root
            head, deprel = root - sentence[0] + 1, "parataxis" if tokens.parent else NO_RELATION
        upos, deprel = NO_TAG if upos == "_" else upos, NO_RELATION if deprel == "_" else deprel
        number, xpos = str(i - sentence[0] + 1), xpos.replace(" ", "_")
        yield [number, _form(tokens, i), lemma, upos, xpos, feats, str(head), deprel, "_"]
