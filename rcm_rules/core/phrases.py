"""Finding any of many phrases in a text, at a cost that does not grow with their number."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from rcm_rules.core.pieces import pieces


class PhraseIndex:
    def __init__(self, keys: Collection[tuple[str, ...]]) -> None:
        self.keys = keys
        self.longest: dict[str, int] = {}  # by first piece
        for key in keys:
            if key and len(key) > self.longest.get(key[0], 0):
                self.longest[key[0]] = len(key)

    @classmethod
    def of(cls, phrases: Iterable[str]) -> "PhraseIndex":
        return cls({tuple(pieces(phrase)) for phrase in phrases})

    def find(self, text: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The range of each phrase among a text's pieces, from the left and the longest first."""
        longest = self.longest
        for start in [i for i, piece in enumerate(text) if piece in longest]:
            for end in range(min(start + longest[text[start]], len(text)), start, -1):
                if tuple(text[start:end]) in self.keys:
                    yield start, end
