"""Sentence breaks that the segmenter missed, or made in the middle of a name."""

import numpy as np

from rcm_rules.core.document import Tokens
from rcm_rules.languages.en.knowledge import knowledge
from rcm_rules.languages.en.sentences import LONGEST_SENTENCE, Gap

_GREETINGS = frozenset({"dear", "hi", "hello", "hey", "thanks", "regards", "by", ":"})


def mend_breaks(tokens: Tokens, gaps: np.ndarray) -> list[int]:
    """The number of each word's sentence."""
    word, known = tokens.word, knowledge()
    opens = np.diff(tokens.sentence, prepend=-1) > 0
    for i in [i for i in range(2, len(word)) if word[i - 1] == "." and not opens[i]]:
        before = word[i - 2].lower()
        whole = (
            len(before) > 3 - (word[i] == '"') and before.isalpha()
        )  # so no abbreviation that we do not know
        quoted = word[i] == '"' and gaps[i + 1 : i + 2].tolist() == [Gap.NOTHING]
        capital = word[i + quoted].istitle()
        if gaps[i] and capital and whole and known.is_common(before):
            opens[i] = True
    for i in np.flatnonzero(opens & (gaps > Gap.SPACE) & (gaps < Gap.PARAGRAPH)).tolist():
        if i + 1 < len(word) and _runs_on(word, i, bool(opens[i - 1])):
            opens[i] = False
    sentence = opens.cumsum() - 1
    too_long = len(word) and np.bincount(sentence).max() > LONGEST_SENTENCE
    return tokens.sentence if too_long else sentence.tolist()


def _runs_on(word: list[str], i: int, alone: bool) -> bool:
    """Whether a line plainly goes on with word i. `alone`: its last word opened a sentence."""
    known, before, after = knowledge(), word[i - 1].lower(), word[i].lower()
    if word[i].islower():
        return before in known["function_words"] or (word[i - 1].istitle() and alone)
    if before in known["honorifics"]:
        return True
    if not (word[i - 1].istitle() and word[i].istitle()) or after in known["function_words"]:
        return False
    if (i > 1 and word[i - 2].lower() in _GREETINGS) or not word[i + 1].islower():
        return False
    if before not in known.given_names:
        return after in known["firm_endings"] or after in known["legal_forms"]
    surname = after in known["personal"] or not known.is_common(after)
    return surname and (alone or word[i - 2].islower())
