"""Japanese mentions. Each is a noun with what is compounded before it, as a KNP base phrase is."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from rcm_rules.core.document import Mention, Tokens
from rcm_rules.core.files import read_yaml
from rcm_rules.core.resources import RULES
from rcm_rules.formats.knp.phrases import NOMINAL, stem_start

_PROPER = ("PERSON", "ORGANIZATION", "LOCATION", "ARTIFACT")
_TYPE_OF_TAG = {"人名": "PERSON", "組織名": "ORGANIZATION", "地名": "LOCATION"}


class NamedEntity(NamedTuple):
    """A named entity, date or amount, with its type in the IREX scheme."""

    first: int
    type: str


Names = Mapping[int, NamedEntity]  # by the last token


def noun_heads(tokens: Tokens, names: Names) -> Iterable[int]:
    """The nouns that head a mention. Inside a compound, a number or part of a name does not."""
    assert tokens.upos and tokens.deprel
    inner = {i for last, name in names.items() for i in range(name.first, last)}
    for i, (upos, deprel) in enumerate(zip(tokens.upos, tokens.deprel, strict=True)):
        if upos not in NOMINAL or deprel == "fixed":
            continue
        suffixed = i + 1 < len(tokens) and stem_start(tokens, i + 1) <= i
        if deprel not in ("compound", "nummod") or not (upos == "NUM" or i in inner or suffixed):
            yield i


def mention_at(tokens: Tokens, head: int, names: Names, id: str = "") -> Mention:
    assert tokens.upos and tokens.parent and tokens.deprel
    name = names.get(head)
    stem = stem_start(tokens, head)
    first = min(stem, name.first if name else stem)
    while first and first <= tokens.parent[first - 1] <= head:
        if tokens.deprel[first - 1] not in ("compound", "nummod", "det"):
            break
        if tokens.upos[first - 1] == "PUNCT":
            break
        first -= 1
    kind = "pronoun" if tokens.upos[head] == "PRON" else "nominal"
    if tokens.upos[head] == "PROPN" or (name and name.type in _PROPER):
        kind, stem = "name", name.first if name else first
    end = tokens.end[head]
    type = name.type if name else type_of(tokens, head)
    return Mention(id, tokens.start[first], end, (tokens.start[stem], end), kind, type)


def type_of(tokens: Tokens, head: int) -> str | None:
    """From the dictionary's tag for a name, or else from how the noun ends."""
    tag, word = tokens.xpos[head] if tokens.xpos else "", tokens.word[head]
    tagged = (type for part, type in _TYPE_OF_TAG.items() if part in tag)
    return next(tagged, None) or _listed().get(word[-2:]) or _listed().get(word[-1:])


@cache
def _listed() -> dict[str, str]:
    types = read_yaml(RULES / "ja" / "lexicon.yaml")["types"]
    return {ending: type for type, endings in types.items() for ending in endings.split()}
