"""Universal NER, the Weibo corpus and the model-labelled texts, as documents."""

import re
from collections.abc import Iterable
from pathlib import Path

from rcm_rules.core.document import Chains, Document, Mention, Record

TEXTS = Path(__file__).parent
_TYPES = {"p": "PER", "o": "ORG", "l": "LOC"}


def uner(corpora: Path, split: str) -> list[Document]:
    """A document for each sentence, with its names."""
    documents = []
    for block in _blocks(corpora / "zh" / "uner" / f"{split}.iob2"):
        text = next(line for line in block if line.startswith("# text = "))[len("# text = ") :]
        rows = [line.split("\t")[1:3] for line in block if not line.startswith("#")]
        documents.append(_tagged(f"uner-{len(documents)}", text, rows))
    return documents


def weibo(corpora: Path, split: str) -> list[Document]:
    """A document for each message, with its names and nominals."""
    documents = []
    for block in _blocks(corpora / "zh" / "weibo" / f"{split}.bio"):
        # Each character is followed by its position in its word.
        rows = [[line[0], line.split("\t")[-1]] for line in block]
        documents.append(_tagged(f"weibo-{len(documents)}", "".join(c for c, _ in rows), rows))
    return documents


def _blocks(path: Path) -> list[list[str]]:
    return [block.split("\n") for block in path.read_text("utf-8").strip().split("\n\n")]


def _tagged(identifier: str, text: str, rows: Iterable[list[str]]) -> Document:
    mentions: list[Mention] = []
    end = 0
    for word, tag in rows:
        start = text.index(word, end)
        end = start + len(word)
        if tag.startswith("B") or (tag.startswith("I") and not mentions):
            kind = "nominal" if tag.endswith("NOM") else "name"
            label = tag[2:5].replace("GPE", "LOC")
            mentions.append(Mention(f"m{len(mentions)}", start, end, None, kind, label))
        if tag != "O":
            mentions[-1].end, mentions[-1].head = end, (mentions[-1].start, end)
    return Document(identifier, text, mentions=mentions)


def chains(part: str) -> list[Record]:
    """The "training" or "evaluation" texts, with the mentions that are in chains."""
    records = []
    for identifier, text, brackets in _marked(part):
        numbered = sorted(each for each in brackets if each[3])
        mentions = [Mention(f"m{n}", start, end) for n, (start, end, _, _) in enumerate(numbered)]
        entity = {f"m{n}": f"e{each[3]}" for n, each in enumerate(numbered)}
        records.append(Record(Document(identifier, text, mentions=mentions), Chains(entity)))
    return records


def names(part: str) -> list[Document]:
    """The same texts with their names."""
    documents = []
    for identifier, text, brackets in _marked(part):
        mentions = [
            Mention(f"m{n}", start, end, (start, end), "name", _TYPES[letter])
            for n, (start, end, letter, _) in enumerate(brackets)
            if letter
        ]
        documents.append(Document(identifier, text, mentions=mentions))
    return documents


def _marked(part: str) -> Iterable[tuple[str, str, list[tuple[int, int, str, str]]]]:
    """Each text's id, its plain text, and each bracket's span, type letter and number."""
    for path in sorted(TEXTS.glob(f"{part}*.txt")):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            text, opened, brackets = "", [], []
            for piece in re.findall(r"\[[pol]?|\]\d*|[^][]+", line):
                if piece[0] == "[":
                    opened.append((len(text), piece[1:]))
                elif piece[0] == "]":
                    start, letter = opened.pop()
                    brackets.append((start, len(text), letter, piece[1:]))
                else:
                    text += piece
            yield f"{path.stem}-{number}", text, brackets
