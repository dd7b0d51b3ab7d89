"""Small parsed documents, written by hand."""

import re

from rcm_rules import load
from rcm_rules.core.document import Document, Mention, Tokens
from rcm_rules.core.heads import with_heads
from rcm_rules.engine.stages.staging import mention_table

ENGINE = load().engine


def tagged(document):
    """Each relation as (arg1, subtype, arg2); a modifier shows as "=" and what it stands for."""
    table = mention_table([document], ENGINE.model, ENGINE.compiler)
    name = {m.id: f"={m.stands_for}" if m.stands_for else m.id for m in table.mentions}
    ace = [r for r in table.tagged[0] if r.type not in ("NOUN", "FACT")]
    return {(name[r.arg1], r.subtype or r.type, name[r.arg2]) for r in ace}


def parsed(tree, **mentions):
    """Words are FORM/UPOS/HEAD/DEPREL[/LEMMA], with heads from 1; mentions are TYPE="text|text"."""
    rows = [word.split("/") for word in tree.split()]
    text = " ".join(row[0] for row in rows)
    spans = [match.span() for match in re.finditer(r"\S+", text)]
    tokens = Tokens(
        word=[row[0] for row in rows],
        start=[start for start, _ in spans],
        end=[end for _, end in spans],
        sentence=[0] * len(rows),
        lemma=[row[4] if len(row) > 4 else row[0] for row in rows],
        upos=[row[1] for row in rows],
        xpos=["VBN" if row[0].endswith("ed") else "X" for row in rows],
        parent=[int(row[2]) - 1 for row in rows],
        deprel=[row[3] for row in rows],
    )
    found = [
        Mention(phrase, *re.search(rf"\b{re.escape(phrase)}(?!\w)", text).span(), type=label)
        for label, phrases in mentions.items()
        for phrase in phrases.split("|")
    ]
    return with_heads(Document("test", text, tokens, found))
