"""Rules that mend the tagger's names by looking across the document."""

from collections import Counter

from rcm_rules.analysis.nymble.words import Chunk
from rcm_rules.core.document import Tokens
from rcm_rules.core.entity_types import category


def mend(tokens: Tokens, names: list[Chunk]) -> list[Chunk]:
    names = [name for name in names if any(map(str.isalnum, "".join(_words(tokens, name))))]
    types = _types(tokens, names)
    names = [name._replace(type=types[_words(tokens, name)]) for name in names]
    return sorted(names + _missed(tokens, names, types), key=lambda name: name.first)


def _words(tokens: Tokens, name: Chunk) -> tuple[str, ...]:
    return tuple(tokens.word[name.first : name.stop])


def _types(tokens: Tokens, names: list[Chunk]) -> dict[tuple[str, ...], str | None]:
    """One type a name: its commonest, or a person's if it is a part of that person's name."""
    votes = Counter((_words(tokens, name), name.type) for name in names)
    types = {words: label for (words, label), _ in reversed(votes.most_common())}
    for words, label in list(types.items()):
        if len(words) > 1 and category(label) == "person":
            types[words[-1:]] = label
    return types


def _missed(
    tokens: Tokens, names: list[Chunk], types: dict[tuple[str, ...], str | None]
) -> list[Chunk]:
    """The untagged repeats of names, the longest first. A lone word must look like a name."""
    free = [True] * len(tokens)
    for name in names:
        free[name.first : name.stop] = [False] * (name.stop - name.first)
    lengths: dict[str, set[int]] = {}
    for words in types:
        lengths.setdefault(words[0], set()).add(len(words))
    found = []
    for first, word in enumerate(tokens.word):
        for length in sorted(lengths.get(word, ()), reverse=True):
            words, stop = tuple(tokens.word[first : first + length]), first + length
            proper = length > 1 or (tokens.upos is not None and tokens.upos[first] == "PROPN")
            if proper and len(words) == length and words in types and all(free[first:stop]):
                free[first:stop] = [False] * length
                found.append(Chunk(first, stop, types[words]))
    return found
