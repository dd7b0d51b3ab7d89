"""Making the name the head of "captain Ina Voss", where the parser chose the title.

News is full of such phrases, and the parser's treebank holds few.
"""

import numpy as np

from rcm_rules.core.document import Tokens
from rcm_rules.languages.en.parser import Parse
from rcm_rules.languages.en.relations.lexicon import is_role

_OF_THE_TITLE = frozenset({"compound", "amod", "nmod:desc", "nmod"})
_DETERMINERS = frozenset({"det", "nmod:poss", "nummod"})


class Titles:
    """Changes the tokens' syntax and the parse's mentions in place. Trees stay trees."""

    def __init__(self, tokens: Tokens, parse: Parse, types: list[str]) -> None:
        assert tokens.lemma and tokens.upos and tokens.parent and tokens.deprel
        self.word, self.lemma, self.upos = tokens.word, tokens.lemma, tokens.upos
        self.parent, self.deprel, self.sentence = tokens.parent, tokens.deprel, tokens.sentence
        self.parse = parse
        self._type = [types[column] for column in parse.types.argmax(1).tolist()]
        self._bounds = np.searchsorted(tokens.sentence, np.arange(tokens.sentence[-1] + 2)).tolist()

    def mend(self) -> None:
        upos, sentence = self.upos, self.sentence
        for first in range(1, len(upos)):
            if upos[first] == "PROPN" and self._follows_title(first):
                stop, limit = first + 1, self._bounds[sentence[first] + 1]
                while stop < limit and upos[stop] == "PROPN" and self._type[stop] != "TIME":
                    stop += 1
                self._untitle(first - 1, range(first, stop))

    def _children(self, token: int) -> list[int]:
        sentence = self.sentence[token]
        words = range(self._bounds[sentence], self._bounds[sentence + 1])
        return [child for child in words if self.parent[child] == token]

    def _follows_title(self, name: int) -> bool:
        """Whether a name hangs from the description before it, as in "captain Ina Voss"."""
        noun = name - 1
        if self.parent[name] != noun or self.deprel[name] not in ("flat", "appos"):
            return False
        if self._type[name] == "TIME":  # "told police Tuesday"
            return False
        if is_role(self.lemma[noun]):
            return "PER" in (self._type[noun], self._type[name])  # unlike "Major League"
        return self.upos[noun] == "NOUN" and self.word[noun].islower()

    def _untitle(self, title: int, name: range) -> None:
        parent, deprel = self.parent, self.deprel
        for token in name[1:]:
            if parent[token] == title:
                parent[token], deprel[token] = name.start, "flat"
        if _DETERMINERS.isdisjoint(deprel[c] for c in self._children(title) if c < title):
            self._promote(title, name)
        elif self.upos[title] == "NOUN":  # "his wife Ina" is two mentions
            deprel[name.start] = "appos"

    def _promote(self, title: int, name: range) -> None:
        """Give the title's place in the tree, and its mention, to the name."""
        parent, deprel, parse, head = self.parent, self.deprel, self.parse, name.start
        for child in self._children(title):
            if child > head or (child < head and deprel[child] not in _OF_THE_TITLE):
                parent[child] = head
        parent[head], deprel[head] = parent[title], deprel[title]
        parent[title], deprel[title] = head, "nmod:desc"
        if parse.mentions[title, 0] < max(parse.mentions[head, 0], 0.5):
            edges = parse.pointers[title, 1:] - 1
            edges[1::2] = edges[1::2].clip(len(name) - 1)
            parse.pointers[head, 1:] = edges
            parse.mentions[head] = parse.mentions[title]
            parse.mentions[title] = 1, 0, 0
        parse.types[head] = (2 * parse.types[title] + parse.types[head]) / 3
