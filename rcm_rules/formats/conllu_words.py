"""The words of a CoNLL-U document as columns, and the text that they spell."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import accumulate, compress, pairwise, repeat
from operator import itemgetter, not_

from rcm_rules.core.document import Tokens
from rcm_rules.core.errors import RcmError
from rcm_rules.formats.source import Source

# The format demands a tag and a tree. Where there are none, every word has these.
NO_TAG, NO_RELATION = "X", "dep"
_COLUMNS = 10
_ID, _FORM, _LEMMA, _UPOS, _XPOS, _FEATS, _HEAD, _DEPREL, _DEPS, _MISC = range(_COLUMNS)
_COMMENT = re.compile(r"#\s*(?:newpar\b|(speaker|addressee)\s*=\s*(.*))")
_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
_EMPTY_NODE = re.compile(r"\d+\.\d+")


@dataclass(slots=True)
class ConlluWords:
    """A row is an index into the document's lines."""

    tokens: Tokens
    rows: list[int] = field(default_factory=list)  # of each word
    empty_rows: list[int] = field(default_factory=list)  # of each empty node


class ConlluWordReader:
    """Works on whole columns and sentences, since corpora run to millions of words.

    A node is any line with columns: a word, a multiword token or an empty node.
    """

    def __init__(self, source: Source, first: int, lines: list[str]) -> None:
        self._source, self._first, self._lines = source, first, lines
        self._is_node = [line != "" and line[0] != "#" for line in lines]
        self._rows = list(compress(range(len(lines)), self._is_node))
        nodes = list(compress(lines, self._is_node))
        tabs = list(map(str.count, nodes, repeat("\t")))
        if tabs.count(_COLUMNS - 1) < len(tabs):
            node = next(node for node, count in enumerate(tabs) if count != _COLUMNS - 1)
            message = f"a word needs 10 columns between tabs, not {tabs[node] + 1}"
            raise self._fault(message, self._rows[node])
        self._cells = "\t".join(nodes).split("\t") if nodes else []
        if "" in (forms := self._cells[_FORM::_COLUMNS]):
            raise self._fault("the word is empty", self._rows[forms.index("")])
        self._is_word = list(map(str.isdecimal, self._cells[_ID::_COLUMNS]))
        self._ids = self._column(_ID)
        tokens = Tokens(self._column(_FORM), [], [], [])
        self.words = ConlluWords(tokens, list(compress(self._rows, self._is_word)))

    def _column(self, index: int) -> list[str]:
        return list(compress(self._cells[index::_COLUMNS], self._is_word))

    def _known(self, index: int) -> list[str] | None:
        column = self._column(index)
        return column if any(value != "_" for value in column) else None

    def _fault(self, message: str, row: int, hint: str | None = None) -> RcmError:
        return self._source.fault(message, self._first + row, hint)

    def entities(self) -> list[tuple[int, str]]:
        """The row and value of each Entity attribute."""
        return [
            (row, value.partition("|")[0])
            for row, misc in zip(self._rows, self._cells[_MISC::_COLUMNS], strict=True)
            if "Entity=" in misc and (value := f"|{misc}".partition("|Entity=")[2])
        ]

    def read(self) -> str:
        """Fill in `words`, and return the text."""
        tokens = self.words.tokens
        breaks, people = self._breaks()
        sentences = list(pairwise(breaks))
        self._check_numbering(sentences)
        for number, (start, stop) in enumerate(sentences):
            tokens.sentence += [number] * (stop - start)
        for role, names in people.items():
            column = [
                n for start, stop in sentences for n in [names.get(start, "")] * (stop - start)
            ]
            setattr(tokens, role, column if any(column) else None)
        tokens.lemma, tokens.upos, tokens.xpos = map(self._known, (_LEMMA, _UPOS, _XPOS))
        if set(tokens.upos or ()) == {NO_TAG} and tokens.lemma is None:
            tokens.upos = None
        if (feats := self._known(_FEATS)) or tokens.upos:
            tokens.feats = ["" if f == "_" else f for f in feats or "_" * len(tokens)]
        if heads := self._known(_HEAD):
            tokens.parent, tokens.deprel = self._parents(heads, sentences), self._known(_DEPREL)
            if tokens.upos is None and set(tokens.deprel or "_") <= {"root", NO_RELATION}:
                tokens.parent = tokens.deprel = None
        return self._text(breaks)

    def _breaks(self) -> tuple[dict[int, str], dict[str, dict[int, str]]]:
        """By a sentence's first word: the white space before it, its speaker and its addressee.

        The end of the document is the last break.
        """
        rows, lines = self.words.rows, self._lines
        breaks, paragraphs = {0: ""}, set()
        people: dict[str, dict[int, str]] = {}
        for row in compress(range(len(lines)), map(not_, self._is_node)):
            if not lines[row]:
                breaks[bisect_left(rows, row)] = " "
            elif found := _COMMENT.match(lines[row]):
                if found[1] is None:
                    paragraphs.add(bisect_left(rows, row))
                else:
                    people.setdefault(found[1], {})[bisect_left(rows, row)] = found[2]
        breaks |= dict.fromkeys(paragraphs & breaks.keys(), "\n\n")
        return breaks | {0: "", len(rows): ""}, people

    def _check_numbering(self, sentences: list[tuple[int, int]]) -> None:
        ids = self._ids
        numbers = list(map(str, range(1, max((b - a for a, b in sentences), default=0) + 1)))
        for start, stop in sentences:
            if ids[start:stop] != numbers[: stop - start]:
                word = next(w for w in range(start, stop) if ids[w] != numbers[w - start])
                hint = "a blank line must end each sentence" if ids[word] == "1" else None
                message = f'expected word {numbers[word - start]}, not "{ids[word][:20]}"'
                raise self._fault(message, self.words.rows[word], hint)

    def _text(self, breaks: dict[int, str]) -> str:
        tokens = self.words.tokens
        # Word i is at 2i + 1, between the white space before it and after it.
        pieces = [""] * (2 * len(tokens) + 1)
        pieces[1::2] = tokens.word
        pieces[2::2] = ["" if "SpaceAfter=No" in misc else " " for misc in self._column(_MISC)]
        shared = self._spell_multiword_tokens(pieces)
        for word, space in breaks.items():
            pieces[2 * word] = space
        edges = list(accumulate(map(len, pieces)))
        tokens.start, tokens.end = edges[:-1:2], edges[1::2]
        for word in shared:
            tokens.start[word] = tokens.start[word - 1]
        return "".join(pieces)

    def _spell_multiword_tokens(self, pieces: list[str]) -> list[int]:
        """Share each one out among its words: "del" gives "de" and "l" to de and el.

        Returns the words for which no letter was left.
        """
        shared, stop = [], 0
        others = compress(range(len(self._rows)), map(not_, self._is_word))
        for passed, node in enumerate(others):
            cells = self._cells[node * _COLUMNS : (node + 1) * _COLUMNS]
            if _EMPTY_NODE.fullmatch(cells[_ID]):
                self.words.empty_rows.append(self._rows[node])
                continue
            start, rest = node - passed, cells[_FORM]
            stop = self._stop(cells[_ID], start, stop, self._rows[node])
            for word in range(start, stop):
                later = stop - word - 1
                size = max(min(len(pieces[2 * word + 1]), len(rest) - later), 1)
                pieces[2 * word + 1], rest = (rest[:size], rest[size:]) if later else (rest, "")
                pieces[2 * word + 2] = "" if later or "SpaceAfter=No" in cells[_MISC] else " "
                if not pieces[2 * word + 1]:
                    shared.append(word)
        return shared

    def _stop(self, id: str, start: int, previous_stop: int, row: int) -> int:
        """The word after the multiword token whose first word is `start`."""
        if not (ends := _RANGE.fullmatch(id)):
            raise self._fault(f'"{id[:20]}" is not a word\'s number', row)
        stop = start + int(ends[2]) - int(ends[1]) + 1
        fits = previous_stop <= start < stop <= len(self._ids)
        if not fits or (self._ids[start], self._ids[stop - 1]) != ends.groups():
            raise self._fault(f'the multiword token "{id}" lacks its words', row)
        return stop

    def _parents(self, heads: list[str], sentences: list[tuple[int, int]]) -> list[int]:
        rows = self.words.rows
        parents: list[int] = []
        for start, stop in sentences:
            words = dict(zip(self._ids[start:stop], range(start, stop), strict=True))
            words["0"] = words["_"] = -1
            try:
                parents += map(words.__getitem__, heads[start:stop])
            except KeyError as error:
                row = rows[heads.index(head := error.args[0], start)]
                raise self._fault(f'the head "{head[:20]}" is not in the sentence', row) from None
        # Whatever walks up the tree would never come back from a cycle. Each round doubles the
        # steps taken from every word at once; the last item keeps those that are out at -1.
        ancestors = (*parents, -1)
        for _ in range(max(stop - start for start, stop in sentences).bit_length()):
            ancestors = itemgetter(*ancestors)(ancestors)
        if (word := max(ancestors)) >= 0:
            raise self._fault("the heads form a cycle", rows[word])
        return parents
