"""Who speaks each mention, and to whom: by given speakers, labels such as "Nina:", and quotes."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from rcm_rules.analysis.speech import find_speech
from rcm_rules.languages.en.cues.passage import Passage

_LONGEST_TAG = 30  # words before a quotation in which its speaker is looked for


class Attribution(NamedTuple):
    speaker: int  # rows
    hearer: int | None


def voices(passage: Passage) -> None:
    speakers = passage.tokens.speaker
    if speakers and any(speakers):
        _turns(passage, speakers, passage.tokens.addressee)
    elif labelled := _labelled(passage):
        _turns(passage, labelled, None)
    quotation = _quotations(passage)
    if max(quotation) < 0:
        return
    spans, at = {}, 0
    for number, run in groupby(quotation):
        spans[number], at = (at, (stop := at + len(list(run))) - 1), stop
    spans.pop(-1, None)
    said = _attributions(passage, spans)
    for i, row in enumerate(passage.rows):
        if (number := quotation[row.head_token]) >= 0:
            passage["said_by"][i] = passage["said_to"][i] = 0
            passage["voice"][i] = "?"
            if found := said.get(number):
                passage["voice"][i], passage["speaks"][found.speaker] = f"#{found.speaker}", True
                passage["attributed"][i] = True
                passage.point("said_by", i, found.speaker)
                passage.point("said_to", i, found.hearer)


def _key(name: str) -> str:
    return " ".join(name.lower().replace("_", " ").split())


def _turns(passage: Passage, speakers: list[str], addressees: list[str] | None) -> None:
    keys = {name: _key(name) for name in {*speakers, *(addressees or ())}}
    wanted = set(keys.values())
    named = {
        i: _key(r.text) for i, r in enumerate(passage.rows) if r.kind != "pronoun" and r.referring
    }
    named = {i: key for i, key in named.items() if key in wanted}
    latest = {key: i for i, key in reversed(named.items())}
    for i, row in enumerate(passage.rows):
        voice = passage["voice"][i] = keys[speakers[row.head_token]]
        if i in named:
            latest[named[i]] = i
            passage["is_label"][i] = named[i] == voice
        passage.point("said_by", i, latest.get(voice))
        if addressees:
            passage.point("said_to", i, latest.get(keys[addressees[row.head_token]]))


def _labelled(passage: Passage) -> list[str]:
    """By token, the speaker that a label at the start of a sentence names."""
    tokens, rows, labels = passage.tokens, passage.rows, []
    for i, row in enumerate(rows):
        if row.word_after == ":" and row.position == 0 and row.kind == "name" and row.length < 5:
            personal = row.category == "person" or passage["nature"][i] == "person"
            if personal or not passage.known.is_common(row.lemma):
                labels.append(row)
    speakers = [""] * len(tokens) if labels else []
    paragraph = passage.syntax.paragraph
    stops = [*(row.first for row in labels[1:]), len(tokens)]
    dialogue = len({row.text for row in labels}) > 1
    for row, stop in zip(labels, stops, strict=False):
        for token in range(row.first, stop):
            if not dialogue and paragraph[token] != row.paragraph:
                break
            speakers[token] = row.text
    return speakers


def _quotations(passage: Passage) -> list[int]:
    """By token, its quotation or -1. Single marks count where a text has no double ones."""
    tokens, syntax = passage.tokens, passage.syntax
    marks = [i for i, word in enumerate(passage.word) if word in ("'", "‘", "’")]
    if syntax.speech.speakers or len(marks) < 2:
        return syntax.speech.quotation
    words = list(tokens.word)
    for i in marks:
        trails = i > 0 and tokens.end[i - 1] == tokens.start[i]
        leads = i + 1 < len(words) and tokens.end[i] == tokens.start[i + 1]
        if words[i] == "‘" or (not trails and (leads or syntax.tag[i] == "``")):
            words[i] = "“"
        elif syntax.tag[i] != "POS" or not passage.at(i - 1).isalnum():
            words[i] = "”"
    return find_speech(replace(tokens, word=words), syntax.paragraph, syntax.lexicon).quotation


def _attributions(passage: Passage, spans: dict[int, tuple[int, int]]) -> dict[int, Attribution]:
    said: dict[int, Attribution] = {}
    sentence, paragraph = passage.tokens.sentence, passage.syntax.paragraph
    for number, (first, last) in spans.items():
        floor = spans[number - 1][1] if number - 1 in spans else -1
        found = _tag_after(passage, last) or _tag_before(passage, first, floor)
        if not found and number - 1 in said:
            # A speech goes on after its tag, and in a new paragraph if it was not closed.
            near = paragraph[floor] == paragraph[first] and sentence[first] - sentence[floor] < 2
            tagged = passage.rows[said[number - 1].speaker].first > floor
            answer = passage.at(floor - 1) == "?" and paragraph[-1] == 0  # no paragraphs to tell by
            if (near and tagged and not answer) or (
                first == floor + 1 and passage.word[floor] in ".?!"
            ):
                found = said[number - 1]
        alone = (
            floor < 0
            or sentence[first] - sentence[floor] > 1
            or paragraph[floor] != paragraph[first]
        )
        if not found and alone and len(passage.syntax.speech.speakers) == len(spans):
            token = passage.syntax.speech.speakers[number]
            if token >= 0 and (speaker := passage.whole(token)) is not None:
                found = Attribution(speaker, None)
        if found:
            said[number] = found
    return said


def _tag_after(passage: Passage, last: int) -> Attribution | None:
    """As in '"Go," said Ina' and '"Go," Ina told Olle'."""
    mark, first = passage.at(last - 1), last + 1 + (passage.at(last + 1) == ",")
    comma = "," in (mark, passage.at(last + 1))
    if not (comma or mark in ("?", "!", "—", "--", "...")) or first + 1 >= len(passage.word):
        return None
    if passage.syntax.paragraph[first] != passage.syntax.paragraph[last]:
        return None
    speaker = passage.starting.get(first + 1)
    if speaker is not None and _says(passage, first, mark == ","):
        return Attribution(speaker, _hearer(passage, passage.rows[speaker].last))
    if (speaker := passage.starting.get(first)) is None:
        return None
    row = passage.rows[speaker]
    verb = row.parent_token if row.role == "subject" else row.last
    if not row.head_token < verb < len(passage.word) or not _says(passage, verb, mark == ","):
        return None
    # '"Go," Ina said, "now."' is one speech, but in '"Why?" Ina said, "Because."' there are two.
    if not comma and passage.at(verb + 1) in (",", ":") and passage.at(verb + 2) in ('"', "“"):
        return None
    return Attribution(speaker, _hearer(passage, verb + 1))


def _tag_before(passage: Passage, first: int, floor: int) -> Attribution | None:
    """As in 'Ina told Olle, "Go"'. `floor` is the end of the quotation before."""
    sentence, opening = passage.tokens.sentence, first - 1
    if opening < 0 or (sentence[opening] != sentence[first] and passage.at(opening) not in ":,"):
        return None
    for verb in range(opening, max(floor, first - _LONGEST_TAG), -1):
        if sentence[verb] != sentence[opening]:
            break
        if _says(passage, verb, False) and passage.lemma[verb] != "call":
            subject = passage.syntax.subject.get(verb, passage.syntax.subject_above(verb))
            speaker = passage.whole(subject)
            if speaker is None or not floor < subject or passage.deprel[subject] == "nsubj:pass":
                return None
            return Attribution(speaker, _hearer(passage, verb + 1))
    return None


def _says(passage: Passage, token: int, any_verb: bool) -> bool:
    verbal = passage.syntax.upos[token] == "VERB"
    if passage.lemma[token] in passage.known["speech_verbs"]:
        return verbal or any_verb
    return any_verb and passage.syntax.tag[token] in ("VBD", "VBZ", "VBN") and verbal


def _hearer(passage: Passage, token: int) -> int | None:
    direct = passage.lemma[token - 1] in ("tell", "ask", "warn", "assure", "remind", "promise")
    if passage.at(token) != "to" and not direct:
        return None
    return passage.starting.get(token + (passage.at(token) == "to"))
