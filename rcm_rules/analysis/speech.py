"""Quotations and who speaks them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from rcm_rules.analysis.lexicon import Lexicon
from rcm_rules.core.document import Tokens


@dataclass
class Speech:
    quotation: list[int]  # by token: the quotation that it stands in, or -1
    speakers: list[int]  # by quotation: the token that heads its speaker, or -1


def find_speech(tokens: Tokens, paragraph: Sequence[int], lexicon: Lexicon) -> Speech:
    """`paragraph` numbers each token's paragraph."""
    spans = _quotations(tokens, paragraph, lexicon)
    quotation = [-1] * len(tokens)
    for number, (first, last) in enumerate(spans):
        quotation[first : last + 1] = [number] * (last + 1 - first)
    reporters = _reporters(tokens, quotation, lexicon) if spans else []
    speakers: list[int] = []
    for number, (first, last) in enumerate(spans):
        low = bisect_left(tokens.sentence, tokens.sentence[first])
        high = bisect_right(tokens.sentence, tokens.sentence[last])
        near = reporters[bisect_left(reporters, low) : bisect_left(reporters, high)][:20]
        opening = bisect_left(paragraph, paragraph[first])
        before = bisect_left(reporters, first) - 1
        if near:
            speakers.append(min(near, key=lambda token: max(first - token, token - last)))
        elif number and spans[number - 1][1] == first - 1 and _left_open(tokens, spans[number - 1]):
            speakers.append(speakers[-1])
        elif before >= 0 and reporters[before] >= max(opening, first - 40):
            speakers.append(reporters[before])
        else:
            speakers.append(-1)
    return Speech(quotation, speakers)


def _left_open(tokens: Tokens, span: tuple[int, int]) -> bool:
    """A quotation of several paragraphs closes only in the last."""
    return tokens.word[span[1]] in ".?!"


def _quotations(
    tokens: Tokens, paragraph: Sequence[int], lexicon: Lexicon
) -> list[tuple[int, int]]:
    marks = {*lexicon.quotes, *lexicon.quotes.values()}
    spans = []
    opened = -1
    for i in [i for i, word in enumerate(tokens.word) if word in marks] + [len(tokens)]:
        if opened >= 0 and (i == len(tokens) or paragraph[i] != paragraph[opened]):
            spans.append((opened, bisect_right(paragraph, paragraph[opened]) - 1))
            opened = -1
        if i == len(tokens):
            break
        word = tokens.word[i]
        # A straight mark opens only when it leans on the next word: 12" is a length.
        trails = i > 0 and tokens.end[i - 1] == tokens.start[i]
        leads = i + 1 < len(tokens) and tokens.end[i] == tokens.start[i + 1]
        straight = lexicon.quotes.get(word) == word
        if opened >= 0 and word == lexicon.quotes[tokens.word[opened]]:
            if straight and leads and not trails:
                spans.append((opened, i - 1))
                opened = i
            else:
                spans.append((opened, i))
                opened = -1
        elif opened < 0 and word in lexicon.quotes and not (straight and trails and not leads):
            opened = i
    return spans


def _reporters(tokens: Tokens, quotation: Sequence[int], lexicon: Lexicon) -> list[int]:
    """The subjects of verbs of saying outside quotations."""
    parent, deprel, lemma = tokens.parent, tokens.deprel, tokens.lemma
    if parent is None or deprel is None or lemma is None:
        return []
    saying = {i for i, word in enumerate(lemma) if word in lexicon.speech_verbs}
    # In "she turned and said", the subject hangs from the first verb.
    saying |= {parent[i] for i in saying if deprel[i] in ("conj", "advcl") and quotation[i] < 0}
    return [
        i
        for i, label in enumerate(deprel)
        if label == "nsubj" and parent[i] in saying and quotation[i] < 0
    ]
