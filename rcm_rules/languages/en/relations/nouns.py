"""Relations that are typed by their noun: "the mayor of Lyon" is NOUN/mayor (it, Lyon)."""

from collections.abc import Iterator

from rcm_rules.core.document import Document, Relation
from rcm_rules.core.heads import head_token
from rcm_rules.languages.en.relations.parse import IndexedParse


def noun_relations(document: Document, parse: IndexedParse) -> Iterator[Relation]:
    longest_first = sorted(document.mentions or (), key=lambda m: m.start - m.end)
    at = {head_token(parse.tokens, *(m.head or (m.start, m.end))): m for m in longest_first}
    for token, partner in sorted(at.items()):
        noun, deprel = parse.parent[token], parse.deprel[token]
        if noun not in at or at[noun].kind != "nominal" or parse.upos[noun] != "NOUN":
            continue
        case = parse.child(token, "case")
        after_of = deprel == "nmod" and case is not None and parse.lemma[case] == "of"
        named = deprel in ("compound", "amod") and partner.kind == "name"
        if after_of or named or deprel == "nmod:poss":
            yield Relation("NOUN", at[noun].id, partner.id, parse.lemma[noun])
