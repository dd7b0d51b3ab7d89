"""Every setting of the large English model."""

from typing import NamedTuple


class ParserSettings(NamedTuple):
    width: int = 384
    depth: int = 2  # of the LSTMs
    input_scale: float = 0.3
    skip: float = 0.5  # how much of the LSTMs' input is added to their output
    input_dropout: float = 0.25
    dropout: float = 0.2
    epochs: int = 11  # 17 did no better
    batch: int = 700  # words
    rate: float = 2.5e-3
    decay: float = 0.1
    # The documents that teach types alone, and their sentences.
    redocred: int = 250
    litbank: int = 40
    longest_typed: int = 45  # words
    typed_share: float = 0.0809  # as many in an epoch, for each of GUM's sentences


PARSER = ParserSettings()
HALF_PARSER = ParserSettings(epochs=7, typed_share=0.08)  # those that each see half of GUM


class Member(NamedTuple):
    """One network of the first pass. Its seed is its place among the members."""

    epochs: float
    repeats: dict[str, int]  # how often an epoch goes through each kind of lesson
    rate: float = 0.003
    dropout: float = 0.4


_OTHERS = {"litbank": 1, "tne": 1}
# Networks that are trained differently make different mistakes, which averaging cancels.
MEMBERS = (
    Member(2, {"found": 1, "given": 1, "gap": 3, **_OTHERS}),
    Member(2.5, {"found": 2, "given": 1, "gap": 5, **_OTHERS}),
    Member(4, {"found": 1, "gap": 2, **_OTHERS}, rate=0.002, dropout=0.35),
    Member(2, {"found": 2, "given": 1, "gap": 3, "renamed": 3, **_OTHERS}),
    Member(2, {"found": 1, "given": 1, "gap": 3, "renamed": 3, **_OTHERS}),
    Member(2.5, {"found": 1, "gap": 3, "renamed": 3, **_OTHERS}, rate=0.002),
)


class FirstPassSettings(NamedTuple):
    bits: int = 5  # significant ones, in each weight that is stored
    # The documents of the corpora that follow other conventions than GUM.
    litbank: int = 40
    tne: int = 700
    # The encoder knows these words better than a table that 130,000 words could fill.
    without: tuple[str, ...] = (
        *("text", "head", "core", "last_word"),
        *("speaker", "governor", "word_before", "word_after"),
    )
    paragraph_steps: tuple[int, ...] = (3, 5, 6)  # in dialogue, they tell whose turn it is
    # These were chosen on GUM's development split.
    temperature: float = 1.35
    threshold: float = -0.4
    correction_scale: float = 0.4


FIRST_PASS = FirstPassSettings()
