"""CoNLL-2012: one token a line, with coreference in the last column."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TextIO

from rcm_rules.core.document import Document, Mention, Record, Tokens
from rcm_rules.formats import brackets, words
from rcm_rules.formats.brackets import Bracket
from rcm_rules.formats.numbering import Found, numbered
from rcm_rules.formats.source import Result, Source, attempt

HOLDS = {"tokens", "speakers", "tags"}

_BEGIN = re.compile(r"# ?begin document *(?:\((.*)\)|([^;\n]*)) *;? *(?:part +(\d{1,9}))?")
_END = re.compile(r"#\s*end document")
_CHUNK = re.compile(r"(\(?)([^()|\s]+)(\)?)\|?")
_EMPTY = ("-", "_", "*")
_FLAT_PARSE = ("(TOP*", "*)", "(TOP*)")
_WORD, _TAG, _SPEAKER, _ALL_COLUMNS = 3, 4, 9, 12
# Signs that a column holds numbers, brackets, the document's name or tags, the surest first.
_NOT_WORDS: list[Callable[[Sequence[str]], bool]] = [
    lambda cells: all(map(str.isdecimal, cells)),
    lambda cells: all(cell in _EMPTY or re.match(r"\(.|.+[)*]$", cell) for cell in cells),
    lambda cells: len(set(cells)) == 1,
    lambda cells: all(re.fullmatch(r"[A-Z\W_]+", cell) for cell in cells),
]


class ConllLayout(NamedTuple):
    """The lines as they were read, and which of them holds each token."""

    id: str
    lines: list[str]
    rows: list[int]
    tokens: Tokens

    def left_behind(self, format: str) -> dict[str, int]:
        rows = (_columns(self.lines[row]) for row in self.rows)
        # Past the tag lie the parse, the predicate, the speaker, names and arguments.
        cells = (c for row in rows for c in row[_TAG + 1 : _SPEAKER] + row[_SPEAKER + 1 : -1])
        filled = format != "conll" and any(c not in (*_EMPTY, *_FLAT_PARSE) for c in cells)
        return {"documents' parses, names and predicates": filled}


def read(source: Source) -> Iterator[Result]:
    index = 0
    for first, text in source.blocks(_BEGIN):
        lines = text.split("\n")
        if _BEGIN.match(text) or any(line.strip() and line[0] != "#" for line in lines):
            yield attempt(_document, source, first, lines, index)
            index += 1


def _columns(line: str) -> list[str]:
    return re.split(r" *\t[ \t]*", line.strip()) if "\t" in line.strip() else line.split()


def _document(source: Source, first: int, lines: list[str], index: int) -> Record:
    source.check("\n".join(lines), first)
    id = source.default_id(index)
    if begin := _BEGIN.match(lines[0]):
        id = (begin[1] or begin[2] or "").strip() or id
        id += f"_{int(begin[3])}" if int(begin[3] or 0) else ""
        if not any(map(_END.match, reversed(lines))):
            raise source.fault('the document has no "#end document"', first, "is it cut short?")
    sentences: list[list[list[str]]] = [[]]
    rows, table = [], []
    for row, line in enumerate(lines):
        if not line.strip():
            sentences.append([])
        elif line[0] != "#":
            columns = _columns(line)
            if len(columns) < 2:
                raise source.fault("a token needs a word and a coreference column", first + row)
            sentences[-1].append(columns)
            rows.append(row)
            table.append(columns)
    at = _word_column(source, table, [first + row for row in rows]) if table else 0
    text, tokens = words.joined([columns[at] for columns in its] for its in sentences)
    if tokens.word and not tokens.sentence[-1] and len(table[0]) <= _WORD:
        tokens.sentence = words.guess_sentences(tokens, text)  # the short form marks none
    _fill_columns(tokens, table)
    found = [
        Found(Mention("", tokens.start[b.first], tokens.end[b.last]), b.label, b.line)
        for b in _brackets(source, [c[-1] for c in table], [first + row for row in rows])
    ]
    document = Document(id, text, tokens, line=first)
    return numbered(document, found, source, ConllLayout(id, lines, rows, tokens))


def _word_column(source: Source, table: list[list[str]], lines: list[int]) -> int:
    """The column that is named, or that follows the word's number, or that alone has words."""
    width = min(map(len, table))
    if named := source.text_field:
        if not named.isdecimal() or not 0 < int(named[:9]) < width:
            message = f'--text-field is "{named}", but the words must be in column 1 to {width - 1}'
            raise source.fault(message, lines[list(map(len, table)).index(width)])
        return int(named) - 1
    if width > _WORD + 1 and all(row[_WORD - 1].isdecimal() for row in table):
        return _WORD
    columns = list(zip(*table, strict=False))[: width - 1]
    counters = [at for at, cells in enumerate(columns) if all(map(str.isdecimal, cells))]
    likely = list(range(counters[0] + 1 if counters else 0, width - 1)) or [width - 2]
    for is_other in _NOT_WORDS:
        likely = [at for at in likely if not is_other(columns[at])] or likely
    if len(likely) > 1 and likely[0] - 1 not in counters:
        found = " or ".join(f'column {at + 1} ("{columns[at][0][:20]}")' for at in likely[:4])
        hint = f"name the column, as in --text-field {likely[0] + 1}"
        raise source.fault(f"the words may be in {found}", lines[0], hint)
    return likely[0]


def _fill_columns(tokens: Tokens, table: list[list[str]]) -> None:
    if all(len(columns) >= _ALL_COLUMNS for columns in table):
        tags = [columns[_TAG] for columns in table]
        tokens.xpos = tags if set(tags) - {"XX", *_EMPTY} else None
        speakers = ["" if columns[_SPEAKER] in _EMPTY else columns[_SPEAKER] for columns in table]
        tokens.speaker = speakers if any(speakers) else None


def _brackets(source: Source, cells: list[str], lines: list[int]) -> list[Bracket]:
    matcher = brackets.Matcher(source)
    for position, (cell, line) in enumerate(zip(cells, lines, strict=True)):
        if cell in _EMPTY:
            continue
        chunks = _CHUNK.findall(cell)
        whole = "".join(map("".join, chunks)) == cell.replace("|", "")
        if not whole or not all(opens or closes for opens, _, closes in chunks):
            hint = 'the last column holds "-" or brackets such as "(7", "7)" and "(7)"'
            raise source.fault(f'"{cell[:40]}" is not coreference', line, hint)
        # Openings come before closings whatever the written order, as in the reference scorer.
        for opens, label, closes in sorted(chunks, key=lambda chunk: not chunk[0]):
            if opens:
                matcher.open(Bracket(label, position, line))
            if closes:
                matcher.close(label, position, line)
    return matcher.finish()


def write(records: Iterable[Record], stream: TextIO, losses: Counter[str]) -> None:
    for record in records:
        document, layout = record.document, record.layout
        if not isinstance(layout, ConllLayout):
            layout = _lay_out(document, losses)
        placed = brackets.nested(words.place(record, layout.tokens, losses), losses)
        cells = brackets.cells((p.first, p.last, str(p.entity), str(p.entity)) for p in placed)
        lines = list(layout.lines)
        for position, row in enumerate(layout.rows):
            lines[row] = _with_cell(lines[row], "|".join(cells.get(position, "-")))
        if not (begin := _BEGIN.match(lines[0])):
            lines = [_begin(document.id), *lines, "#end document"]
        elif layout.id != document.id or not (begin[1] or begin[2] or "").strip():
            lines[0] = _begin(document.id)
        stream.write("\n".join(lines).rstrip() + "\n")


def _with_cell(line: str, cell: str) -> str:
    kept = line.rstrip()
    if line.endswith("\t") and kept.endswith("\t_"):  # LitBank leaves the last column empty
        return line + cell
    return kept.removesuffix(_columns(line)[-1]) + cell


def _begin(id: str) -> str:
    return f"#begin document ({' '.join(id.split())}); part 000"


def _cell(value: str) -> str:
    return "_".join(value.split()) or "-"


def _lay_out(document: Document, losses: Counter[str]) -> ConllLayout:
    tokens = words.tokens_for(document)
    words.count_respacing(document, " ".join(map(_cell, tokens.word)), losses)
    name = _cell(document.id.lstrip("# "))
    lines, rows = [_begin(document.id)], []
    for sentence in words.sentence_ranges(tokens):
        for number, i in enumerate(sentence):
            tag = _cell(tokens.xpos[i]) if tokens.xpos else "XX"
            speaker = _cell(tokens.speaker[i]) if tokens.speaker else "-"
            parse = "(TOP" * (i == sentence[0]) + "*" + ")" * (i == sentence[-1])
            rows.append(len(lines))
            word = _cell(tokens.word[i])
            lines.append(f"{name}\t0\t{number}\t{word}\t{tag}\t{parse}\t-\t-\t-\t{speaker}\t*\t-")
        lines.append("")
    return ConllLayout(document.id, [*lines, "#end document"], rows, tokens)
