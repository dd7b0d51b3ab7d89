"""Who says what in a transcript: lines that start with "Name:", with or without times."""

import re
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from rcm_rules.core.document import Span, Turn
from rcm_rules.formats.prose.view import BREAK, Piece, Prose, word_set

_CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
_DATE = r"\d{1,4}[-./]\d\d?[-./]\d{1,4},?[ T]"
_TIME = rf"[\[(]?(?:{_DATE})?{_CLOCK}(?: ?(?:[-–]|-->) ?{_CLOCK})?[\])]?"
_WORD = r"[^\W_][\w\u0300-\u036f'’.&-]{0,30}+"
_ASIDE = r"(?: ?(?:\([^()\n]{1,120}\)|\[[^\[\]\n]{1,120}\]))"  # a party, a role, "(laughing)"
_ROLE = r"(?: [-–—]{1,2} (?:[A-Z][\w&.,]{0,30}+ ?){1,8}| to [Ee]veryone)"
_LABEL = re.compile(
    rf"[ \t]{{0,16}}(?:(?:[-–]|>>) ?)?(?:(?P<before>{_TIME})(?:[ \t]+[-–|])?\s{{1,9}}(?:From )?)?"
    rf"(?P<bracket>[\[<])?(?P<name>(?!\d){_WORD}(?:,? {_WORD}){{0,8}}?)(?(bracket)[\]>])"
    rf"(?:(?:[ \t]*(?P<after>{_TIME}))?{_ROLE}?{_ASIDE}{{0,2}}(?: ?:(?=\s|\Z)|：)"
    rf"(?:[ \t]+(?P<later>[\[(]{_CLOCK}[\])]))?"
    rf"|(?:[ \t]+[-–|])?[ \t]+(?P<alone>{_TIME})(?=[ \t]*\r?\n)"
    r"|(?(before)(?(bracket)(?= )|(?<=\w)(?P<below>)(?=[ \t]*\r?\n[^\n]*[^\W\d]))|(?!)))\s*"
)
_QUESTION_OR_ANSWER = re.compile(r"^[ \t]*([QA])\.[ \t]+", re.MULTILINE)  # as in a deposition
_SENTENCE_END = re.compile(r"[.?!] +(?=[^:?!\n]{1,60}: )")
_COLON = re.compile(r"[:：]")
_BARE_TIME = re.compile(rf"^[ \t]*(?:{_TIME}[ \t]*\r?$|\[{_CLOCK}\])", re.MULTILINE)
_PARTICLES = word_set("""
    al and bin da de del della den der di du el for ibn la le of the van von
""")
# Words that head a line of a form, an abstract or a manual.
_HEADINGS = word_set("""
    abstract act action address after agenda aim aims analysis appendix arguments article
    attendees background bcc before caption category caution cc chapter comment conclusion
    conclusions cons cost credit date day default description design disclaimer discussion
    duration edit email error example examples exercise fig figure finally findings first from
    goal headline hint image important information ingredients input introduction issue item
    keywords lesson location method methods name nb news note notes objective objectives opinion
    option output page part participants phase phone photo place present price problem pros ps
    purpose re reason reference references result results returns review rule scene second
    section sent significance solution source status step subject summary table tel third time
    tip title tl to topic total transcript type update usage variant version warning week
""")
_SELF = re.compile(r"\bI\b(?![/.-])|\b(?:[Mm]e|[Mm]y)\b(?![/_-])|[我私僕]")
_TALK = re.compile(r"\b(?i:we|our|you|your)\b|[?？你您]")
_BLANK_LINE = re.compile(r"\n\s*\n")
_BLOCK_END = re.compile(r"\n\s*\n|(?<=[.!?。！？”\"])\r?\n")
_UNSPACED = re.compile(r"[\u3040-\u9fff]")
_NO_NAME = re.compile(r".{9}|.*[说說道问問答喊叫我他她的はが]")  # "她笑着说：" reports speech
_PREAMBLE = 600  # characters before the first label; with more, a narrator quotes an exchange
_TITLE = re.compile(r"(?:Mrs?|Ms|Dr|Prof|Hon)\b|.*\b(?:Chair\w*|Speaker|MP|AM)\b", re.IGNORECASE)


class Label(NamedTuple):
    span: Span  # with its time, its colon and the space after it
    name: Span
    timed: bool


def read(prose: Prose, *, certain: bool = False) -> Prose:
    """The prose with its turns. Unless it is `certain`, it must look like a transcript."""
    text = prose.text
    labels = [label for label in _labels(text, certain) if not prose.holds_code(*label.name)]
    if not labels or not (certain or _is_talk(text, labels)):
        return prose
    changes: list[Piece] = []
    for (start, end), name, _ in labels:
        changes += [(start, name[0], BREAK * (start > 0)), (name[1], end, ":" + BREAK)]
    ends = [*(label.span[0] for label in labels[1:]), len(text)]
    if labels[0].span[0] > _PREAMBLE and not certain:
        stops = (_BLANK_LINE.search(text, x.span[1], e) for x, e in zip(labels, ends, strict=True))
        ends = [stop.start() if stop else end for stop, end in zip(stops, ends, strict=True)]
    spoken = with_turns(prose, [label.name for label in labels], ends).changed(changes)
    return spoken.changed((*found.span(), "") for found in _BARE_TIME.finditer(spoken.text))


def with_turns(prose: Prose, names: list[Span], ends: list[int]) -> Prose:
    """A turn from each name to its end. Of two speakers, each addresses the other."""
    everyone = list(dict.fromkeys(prose.text[start:end] for start, end in names))
    other = dict(zip(everyone, reversed(everyone), strict=True)) if len(everyone) == 2 else {}
    turns = []
    for name, end in zip(names, ends, strict=False):
        speaker, span = prose.text[slice(*name)], prose.original(name[0], end)
        turns.append(Turn(*span, speaker, other.get(speaker, ""), (prose.original(*name),)))
    return replace(prose, turns=[*turns, *prose.turns])


def label_at(text: str, start: int, *, certain: bool = False) -> Label | None:
    if not (found := _LABEL.match(text, start)):
        return None
    timed = any(found.group("before", "after", "later", "alone"))
    words = found["name"].replace(",", "").split()
    if len(words) == 1 and (certain or (timed and not found["alone"] and found["below"] is None)):
        capitals = True  # a handle in a chat
    else:
        capitals = not any(word.islower() and word not in _PARTICLES for word in words)
    if found["below"] is not None and "\n" in text[found.start("before") : found.start("name")]:
        return None  # a short line of speech under its time
    last = next((word for word in reversed(words) if not word[0].isdigit()), "")
    is_heading = last.lower().rstrip(".") in _HEADINGS and (len(words) == 1 or last != words[-1])
    is_clause = _UNSPACED.search(found["name"]) and _NO_NAME.match(found["name"])
    if not capitals or is_heading or is_clause or words[-1] in _PARTICLES or words[0] == "Dear":
        return None
    return Label(found.span(), found.span("name"), timed)


def _labels(text: str, certain: bool) -> list[Label]:
    labels: list[Label] = []
    start = 0
    for line in text.splitlines(keepends=True):
        if start >= (labels[-1].span[1] if labels else 0) and _COLON.search(line, 0, 250):
            labels += filter(None, [label_at(text, start, certain=certain)])
        start += len(line)
    if len(labels) == 1 and "\n" not in text.strip():  # its line ends were lost
        for stop in _SENTENCE_END.finditer(text):
            if stop.end() > labels[-1].span[1]:
                labels += filter(None, [label_at(text, stop.end())])
    asked = list(_QUESTION_OR_ANSWER.finditer(text)) if "Q." in text else []
    if {found[1] for found in asked} == {"Q", "A"}:
        taken = {at for label in labels for at in range(label.span[0], label.span[1] + 1)}
        labels += (Label(f.span(), f.span(1), False) for f in asked if f.start(1) + 1 not in taken)
    return sorted(labels)


def _is_talk(text: str, labels: list[Label]) -> bool:
    """Glossaries and abstracts have labels too, but their labels neither answer nor say "I"."""
    names = [text[slice(*label.name)] for label in labels]
    ends = [*(label.span[0] for label in labels[1:]), len(text)]
    said = [
        text[x.span[1] : min(end, x.span[1] + 2000)] for x, end in zip(labels, ends, strict=True)
    ]
    personal = sum(bool(_SELF.search(words)) for words in said)
    talking = sum(bool(_SELF.search(words) or _TALK.search(words)) for words in said)
    speakers = len(set(names))
    if speakers > 1 and sum(label.timed for label in labels) > len(labels) / 2:
        return talking > 0 or speakers < len(names)
    if 10 * personal < len(labels):  # a manual says "we" and "you" too
        return False
    if speakers > 1 and len(list(groupby(names))) > 1.2 * speakers:
        return 4 * talking >= len(labels)
    titled = sum(bool(_TITLE.match(name)) and "," not in name for name in names) > len(names) / 2
    if len(labels) > 1:
        blocks = len(_BLOCK_END.findall(text.strip())) + 1
        return 2 * talking >= len(labels) and (titled or 2 * len(labels) >= blocks)
    # One label may be a headline's or a letter's.
    [((start, end), _, timed)] = labels
    if text[:start].strip() or names[0].split()[-1].lower() in _HEADINGS:
        return False
    alone = "\n" not in text[end:].strip() and text.startswith(("I ", "I'", "I’", "My "), end)
    return timed or ("\n" not in text[start:end] and (titled or alone))
