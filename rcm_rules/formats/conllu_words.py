"""The words of a CoNLL-U document as columns, and the text that they spell."""

import re
from dataclasses import dataclass, field
from itertools import compress, pairwise

from rcm_rules.document import Span, Tokens
from rcm_rules.errors import RcmError
from rcm_rules.formats.source import Source

_COLUMNS = 10
_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPREL, _DEPS, _MISC = range(_COLUMNS)
_COMMENT = re.compile(r"#\s*(?:newpar\b|speaker\s*=\s*(.*))")
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
_EMPTY_NODE = re.compile(r"\d+\.\d+")


@dataclass(slots=True)
class Words:
    """A row is an index into the document's lines."""

    tokens: Tokens
    rows: list[int] = field(default_factory=list)  # of each word
    empty_rows: list[int] = field(default_factory=list)  # of each empty node


class WordReader:
    """Works on whole columns where it can, since corpora run to millions of words."""

    def __init__(self, source: Source, first: int, lines: list[str]) -> None:
        self._source, self._first, self._lines = source, first, lines
        self._rows = [row for row, line in enumerate(lines) if line and line[0] != "#"]
        nodes = [lines[row] for row in self._rows]
        for row, line in zip(self._rows, nodes, strict=True):
            if (tabs := line.count("\t")) != _COLUMNS - 1:
                raise self._fault(f"a word needs 10 columns between tabs, not {tabs + 1}", row)
        self._cells = "\t".join(nodes).split("\t") if nodes else []
        self._ids, self._forms = self._column(_ID), self._column(_FORM)
        if "" in self._forms:
            raise self._fault("the word is empty", self._rows[self._forms.index("")])
        self._is_word = [True] * len(nodes)
        self._speakers: list[str] = []
        self.words = Words(Tokens([], [], [], []))

    def _column(self, index: int) -> list[str]:
        return self._cells[index::_COLUMNS]

    def _fault(self, message: str, row: int, hint: str | None = None) -> RcmError:
        return self._source.fault(message, self._first + row, hint)

    def entities(self) -> list[tuple[int, str]]:
        """The row and value of each Entity attribute."""
        return [
            (row, value.partition("|")[0])
            for row, misc in zip(self._rows, self._column(_MISC), strict=True)
            if "Entity=" in misc and (value := f"|{misc}".partition("|Entity=")[2])
        ]

    def read(self) -> str:
        """Fill in `words`, and return the text."""
        rows, tokens = self._rows, self.words.tokens
        gaps = ["" if "SpaceAfter=No" in misc else " " for misc in self._column(_MISC)]
        starts = [
            i
            for i, (above, row) in enumerate(pairwise([-2, *rows]))
            if row - above > 1 and (i == 0 or "" in self._lines[above + 1 : row])
        ]
        text: list[str] = []
        size = 0
        for start, stop in pairwise([*starts, len(rows)]):
            above = self._lines[rows[start - 1] + 1 if start else 0 : rows[start]]
            comments = [found[1] for line in above if (found := _COMMENT.match(line))]
            if text:
                text.append("\n\n" if None in comments else " ")
                size += len(text[-1])
            text.append(self._sentence(range(start, stop), gaps, size))
            size += len(text[-1])
            count = len(tokens.start) - len(tokens.sentence)
            tokens.sentence += [tokens.sentence[-1] + 1 if tokens.sentence else 0] * count
            self._speakers += [next(filter(None, comments), "")] * count
        self._fill_columns()
        return "".join(text)

    def _sentence(self, nodes: range, gaps: list[str], offset: int) -> str:
        ids, forms, tokens = self._ids, self._forms, self.words.tokens
        text, gap, number = "", "", 1
        shares: list[Span] = []  # what is left of a multiword token, last word first
        for node in nodes:
            is_word = ids[node] == str(number)
            if is_word and shares:
                start, end = shares.pop()
            elif is_word or not _EMPTY_NODE.fullmatch(ids[node]):
                text += gap + forms[node]
                gap, end = gaps[node], offset + len(text)
                start = end - len(forms[node])
                if not is_word:
                    shares = self._shares(range(node, nodes.stop), number, start)[::-1]
            else:
                self.words.empty_rows.append(self._rows[node])
            if is_word:
                tokens.start.append(start)
                tokens.end.append(end)
                number += 1
            else:
                self._is_word[node] = False
        return text

    def _shares(self, nodes: range, number: int, start: int) -> list[Span]:
        """A part of a multiword token for each word: "del" gives "de" and "l" to de and el."""
        id, row = self._ids[nodes[0]], self._rows[nodes[0]]
        if not (ids := _RANGE.fullmatch(id)) or int(ids[1]) != number:
            hint = "a blank line must end each sentence" if id == "1" else None
            raise self._fault(f'expected word {number}, not "{id[:20]}"', row, hint)
        count = int(ids[2]) - number + 1
        forms = [self._forms[n] for n in nodes[1 : 1 + 2 * count] if self._ids[n].isdigit()]
        if not 0 < count <= len(forms):
            raise self._fault(f'the multiword token "{id}" lacks its words', row)
        end = start + len(self._forms[nodes[0]])
        if count > end - start:
            return [(start, end)] * count
        edges = [start]
        for left, form in zip(range(count - 1, 0, -1), forms, strict=False):
            edges.append(min(edges[-1] + len(form), end - left))
        return list(pairwise([*edges, end]))

    def _known(self, index: int) -> list[str] | None:
        column = list(compress(self._column(index), self._is_word))
        return column if any(value != "_" for value in column) else None

    def _fill_columns(self) -> None:
        tokens = self.words.tokens
        self.words.rows = list(compress(self._rows, self._is_word))
        tokens.word = list(compress(self._forms, self._is_word))
        tokens.lemma, tokens.upos, tokens.xpos = map(self._known, (_LEMMA, _UPOS, _XPOS))
        if (feats := self._known(_FEATS)) or tokens.upos:
            tokens.feats = ["" if f == "_" else f for f in feats or "_" * len(tokens)]
        if heads := self._known(_HEAD):
            tokens.parent, tokens.deprel = self._parents(heads), self._known(_DEPREL)
        tokens.speaker = self._speakers if any(self._speakers) else None

    def _parents(self, heads: list[str]) -> list[int]:
        sentences, rows = self.words.tokens.sentence, self.words.rows
        parents = [-1] * len(heads)
        for word, id in enumerate(compress(self._ids, self._is_word)):
            if (head := heads[word]) not in ("0", "_"):
                parent = word + int(head) - int(id) if head.isdecimal() and len(head) < 9 else -1
                if not 0 <= parent < len(heads) or sentences[parent] != sentences[word]:
                    raise self._fault(f'the head "{head[:20]}" is not in the sentence', rows[word])
                parents[word] = parent
        # Whatever walks up the tree would never come back from a cycle.
        reached_from = [-1] * len(parents) + [-2]
        for start in range(len(parents)):
            word = start
            while reached_from[word] == -1:
                reached_from[word], word = start, parents[word]
            if reached_from[word] == start:
                raise self._fault("the heads form a cycle", rows[word])
        return parents
