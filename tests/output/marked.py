"""Resolved records from marked text: `[the [Lyon]2 mayor]1`, with <heads> where they matter."""

import re

from rcm_rules.core.document import Chains, Document, Mention, Record

PRONOUNS = re.compile(
    r"(?i)i|me|my|you|we|s?he|him|his|hers?|its?|they|them|theirs?|who|\w+sel(f|ves)|他|她|其|自己|彼女?|その"
)


def resolved(marked, types=None):
    """A mention is a name if its head starts with a capital or it is written [*so]."""
    text, stack, mentions, entity = "", [], [], {}
    for piece in re.findall(r"\[\*?|\]\d+|[<>]|[^][<>]+", marked):
        if piece[0] == "[":
            stack.append([len(text), piece == "[*", []])
        elif piece in "<>":
            stack[-1][2].append(len(text))
        elif piece[0] == "]":
            start, name, head = stack.pop()
            name = name or text[head[0] if head else start + text[start:].rfind(" ") + 1].isupper()
            kind = "pronoun" if PRONOUNS.fullmatch(text[start:]) else "name" if name else "nominal"
            last_word = start + text[start:].rfind(" ") + 1
            head = tuple(head) or (start if name else last_word, len(text))
            mention = Mention(f"m{len(mentions)}", start, len(text), head, kind)
            mention.type = (types or {}).get(piece[1:])
            mentions.append(mention)
            entity[mention.id] = f"e{piece[1:]}"
        else:
            text += piece
    return Record(Document("d", text, mentions=mentions), Chains(entity))
