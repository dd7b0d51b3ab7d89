"""Raw text through GiNZA: tokens, syntax and names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, groupby
from threading import Lock
from typing import Any

from rcm_rules.core.document import Span, Tokens
from rcm_rules.core.extras import require
from rcm_rules.core.heads import head_token, token_range
from rcm_rules.formats.knp.mentions import NamedEntity, Names
from rcm_rules.formats.words import sentence_ranges

# Sudachi takes 49,149 bytes, and normalising can make 33 bytes of one character.
LONGEST = 1000
_PIECE = re.compile(
    rf"(?=\S)(?:.{{1,{LONGEST}}}$|.{{1,{LONGEST - 1}}}[。！？]|.{{1,{LONGEST}}})", re.M
)
_BATCH = 3000  # characters at a time: GiNZA takes some 60 MB for each thousand
_TURN = Lock()  # Sudachi's tokeniser serves one thread at a time
_UNREADABLE = re.compile("[\0\r\ud800-\udfff]")
_IREX = {
    **dict.fromkeys(("GPE", "LOC", "FAC"), "LOCATION"),
    **dict.fromkeys(("PRODUCT", "WORK_OF_ART", "LAW"), "ARTIFACT"),
    **{"ORG": "ORGANIZATION"},
    **{type: type for type in ("PERSON", "DATE", "TIME", "MONEY", "PERCENT")},
}


@cache
def pipeline() -> Any:
    return require("ja_ginza", "ja", "Japanese").load()


def pieces(text: str) -> Iterator[Span]:
    """Each line; a long one is cut after a sentence, or failing that anywhere."""
    return (found.span() for found in _PIECE.finditer(text))


def parse(texts: Sequence[str]) -> list[tuple[Tokens, Names]]:
    cuts = [list(pieces(text)) for text in texts]
    parsed = _parsed(
        [
            _UNREADABLE.sub(" ", text[start:end])
            for text, spans in zip(texts, cuts, strict=True)
            for start, end in spans
        ]
    )
    with _TURN:
        return [_joined((start, next(parsed)) for start, _ in spans) for spans in cuts]


def _parsed(lines: list[str]) -> Iterator[Any]:
    ends = zip(accumulate(map(len, lines)), lines, strict=True)
    for _, batch in groupby(ends, lambda pair: pair[0] // _BATCH):
        yield from pipeline().pipe(line for _, line in batch)


def _joined(parsed: Iterable[tuple[int, Any]]) -> tuple[Tokens, Names]:
    """One document from its pieces, each with its offset. Spaces are no tokens."""
    ontonotes = require("ginza", "ja", "Japanese").ENE_ONTONOTES_MAPPING
    rows: list[tuple[Any, ...]] = []
    names: dict[int, NamedEntity] = {}
    sentence = -1
    for offset, piece in parsed:
        kept = [word for word in piece if word.text.strip()]
        place = {word.i: len(rows) + number for number, word in enumerate(kept)}
        for span in piece.sents:
            sentence += any(word.i in place for word in span)
            for word in (word for word in span if word.i in place):
                start = offset + word.idx
                parent = next((place[w.i] for w in word.ancestors if w.i in place), -1)
                tags = word.lemma_, word.pos_, word.tag_
                arc = parent, word.dep_.lower() if parent >= 0 else "root"
                rows.append((word.text, start, start + len(word), sentence, *tags, *arc))
        for entity in piece.ents:
            type = _IREX.get(ontonotes.get(entity.label_, ""))
            if (
                type
                and entity.start in place
                and entity.end - 1 in place
                and _is_name(entity, type)
            ):
                names[place[entity.end - 1]] = NamedEntity(place[entity.start], type)
    columns: list[Any] = [[row[column] for row in rows] for column in range(9)]
    tokens = replace(Tokens(*columns[:7]), parent=columns[7], deprel=columns[8])
    _raise_topics(tokens)
    return tokens, names


def _raise_topics(tokens: Tokens) -> None:
    """Hang a topic on the last of the clauses that share it, as the Kyoto corpora do."""
    parent, deprel = tokens.parent or [], tokens.deprel or []
    marked = {parent[i] for i, word in enumerate(tokens.word) if word == "は"}
    subjects = [i for i, label in enumerate(deprel) if label == "nsubj"]
    taken = {parent[i] for i in subjects}
    for topic in (i for i in subjects if i in marked):
        while deprel[parent[topic]] == "advcl" and parent[parent[topic]] not in taken:
            parent[topic] = parent[parent[topic]]


def _is_name(entity: Any, type: str) -> bool:
    """GiNZA also tags common nouns, such as those for a kind of product or a post."""
    return type != "ARTIFACT" or any(word.pos_ == "PROPN" for word in entity)


def parse_tokens(documents: Sequence[Tokens]) -> list[tuple[Tokens, Names]]:
    """The given words with GiNZA's syntax laid over them, however it cuts them itself."""
    written = [_written(tokens) for tokens in documents]
    results = []
    for given, (_, ours), (theirs, names) in zip(
        documents, written, parse([text for text, _ in written]), strict=True
    ):
        results.append(_laid_over(given, ours, theirs, names))
    return results


def _written(tokens: Tokens) -> tuple[str, Tokens]:
    """The words without spaces, one sentence a line, and their places in that text."""
    lines, starts, size = [], [], 0
    words = ["".join(_UNREADABLE.sub("", word).split()) or "_" for word in tokens.word]
    for sentence in sentence_ranges(tokens):
        for i in sentence:
            starts.append(size)
            size += len(words[i])
        lines.append("".join(words[sentence.start : sentence.stop]))
        size += 1
    ends = [start + len(word) for start, word in zip(starts, words, strict=True)]
    return "\n".join(lines), Tokens(words, starts, ends, tokens.sentence)


def _laid_over(given: Tokens, ours: Tokens, theirs: Tokens, names: Names) -> tuple[Tokens, Names]:
    assert theirs.parent is not None and theirs.deprel is not None
    tops = [head_token(theirs, *span) for span in zip(ours.start, ours.end, strict=True)]
    covers = [token_range(ours, *span) for span in zip(theirs.start, theirs.end, strict=True)]
    parent, deprel = [], []
    for i, top in enumerate(tops):
        shared = i + 1 < len(tops) and tops[i + 1] == top  # their one word is several of ours
        above = i + 1 if shared else covers[theirs.parent[top]][1] - 1
        root = not shared and (theirs.parent[top] < 0 or above == i)
        parent.append(-1 if root else above)
        deprel.append("root" if root else "compound" if shared else theirs.deprel[top])
    columns: dict[str, Any] = {
        name: getattr(given, name) or [getattr(theirs, name)[top] for top in tops]
        for name in ("lemma", "upos", "xpos")
    }
    syntax = (given.parent, given.deprel) if given.parent and given.deprel else (parent, deprel)
    moved = {
        covers[i][1] - 1: NamedEntity(covers[name.first][0], name.type) for i, name in names.items()
    }
    return replace(given, parent=syntax[0], deprel=syntax[1], **columns), moved
