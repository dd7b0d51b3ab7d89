"""Small parsed documents, written by hand."""

import re

from rcm_rules.core.document import Document, Mention, Tokens
from rcm_rules.core.heads import with_heads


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
