"""What the name tagger sees of each character: its neighbours, its word and the words around."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rcm_rules.analysis.nymble.words import hashed, shape
from rcm_rules.core.document import Tokens
from rcm_rules.languages.zh.vectors import vectors
from rcm_rules.languages.zh.vocabulary import is_transliterated, noun_class, vocabulary
from rcm_rules.languages.zh.words import in_dictionary

OWN = 6  # the first features, which describe only the character and its word
_MIX = np.uint32(0x9E3779B1)


class Characters(NamedTuple):
    """A row for each character of some words."""

    keys: np.ndarray  # hashed features
    meaning: np.ndarray  # the vectors of the character and of its word
    lengths: np.ndarray  # of the sentences


@lru_cache(maxsize=1 << 16)
def _of_character(character: str) -> tuple[int, int]:
    known = vocabulary()
    lists = character in known.surnames, character in known.transliteration
    return hashed(character), hashed(f"{shape(character)} {lists}")


@lru_cache(maxsize=1 << 16)
def _of_word(word: str, tag: str) -> tuple[int, ...]:
    known = vocabulary()
    listed = f"{noun_class(word)} {word in known.countries} {word in known.lexicon.speech_verbs}"
    form = f"{tag} {min(len(word), 4)} {in_dictionary(word)} {word[0] in known.surnames}"
    return tuple(map(hashed, (word, tag, word[-1], listed, f"{form} {is_transliterated(word)}")))


def _near(column: np.ndarray, sentence: np.ndarray, step: int) -> np.ndarray:
    """Each row's neighbour, or zero beyond its sentence."""
    rows = np.arange(len(column)) + step
    clipped = rows.clip(0, len(column) - 1)
    near: np.ndarray = column[clipped]
    near[(rows != clipped) | (sentence[clipped] != sentence)] = 0
    return near


def characters(tokens: Tokens) -> Characters:
    assert tokens.lemma and tokens.xpos
    text, sizes = "".join(tokens.lemma), np.array([len(word) for word in tokens.lemma])
    owner, sentence = np.repeat(np.arange(len(sizes)), sizes), np.array(tokens.sentence)
    index = np.arange(len(text)) - (sizes.cumsum() - sizes)[owner]
    place = ((index == 0) + 2 * (index == sizes[owner] - 1)).astype(np.uint32)
    own = np.array(list(map(_of_character, text)), np.uint32)
    words = np.array(list(map(_of_word, tokens.lemma, tokens.xpos)), np.uint32)
    steps = range(-2, 4)
    c, kind = ({n: _near(column, sentence[owner], n) for n in steps} for column in own.T)
    word, tag, last, listed, form = (
        {n: _near(column, sentence, n)[owner] for n in steps} for column in words.T
    )
    templates = [
        *([view[0]] for view in (c, kind, last, tag)),
        *([view[0], place] for view in (form, listed)),
        *([c[n]] for n in (-2, -1, 1, 2)),
        *([c[n], c[n + 1]] for n in range(-2, 2)),
        [c[0], place],
        [kind[-1], kind[0], kind[1]],
        [kind[0], kind[1], kind[2], place],
        [kind[0], listed[-1], place],
        [kind[0], listed[1], form[0], place],
        *([view[n], place] for view in (word, last) for n in (-1, 0, 1)),
        *([view[n], place] for view in (form, listed) for n in (-1, 1)),
        *([view[2], place] for view in (last, listed)),
        *([tag[n], tag[n + 1], place] for n in (-2, -1, 0, 1)),
        [tag[-1], tag[0], tag[1], place],
        [tag[0], listed[1], listed[2], place],
        [tag[0], tag[1], listed[2], listed[3], place],
        [tag[0], word[1], place],
        [tag[0], word[-1], place],
        [tag[0], last[0], place],
    ]
    keys = np.empty((len(templates), len(text)), np.uint32)
    for number, (key, parts) in enumerate(zip(keys, templates, strict=True)):
        key[:] = number
        for part in parts:
            key[:] = ((key ^ key >> 15) + np.uint32(1)) * _MIX + part
    meaning = np.hstack([vectors(text), vectors(tokens.lemma)[owner]])
    return Characters(keys.T, meaning, np.unique(sentence[owner], return_counts=True)[1])
