"""Which markup a text has, and the steps that lead from each to its prose."""

import re
from dataclasses import replace

from rcm_rules.core.document import Document, Record
from rcm_rules.formats.prose import mail, transcripts, wraps
from rcm_rules.formats.prose.view import Prose

_LONE_RETURN = re.compile(r"\r(?!\n)")
_ODD_SPACE = re.compile("[\xa0\u202f]")
_CAPTIONS = re.compile(r"\s*(?:WEBVTT\b|\d+\r?\n[\d:,]+ --> )")
_HTML = re.compile(
    r"\s*<(?:!doctype html|\?xml[^>]*>\s*<(?:!doctype )?html|"
    r"(?:html|head|body|p|div|h[1-6]|article|section|main|table|ul|ol|blockquote)[\s>])",
    re.IGNORECASE,
)
# Each starts with its mark, so that a search passes quickly over ordinary text.
_MARKDOWN = re.compile(
    r"""\*(?<![\w*]\*)(\*?)(?=[^\W_])[^*\n]{1,200}(?<=\S)\*\1(?![\w*])
    | _(?<!\w_)_(?=[^\W_])[^_\n]{1,200}(?<=\S)__(?!\w)
    | `(?<![\w`]`)(?=[^\s`])[^`\n]{1,200}(?<=\S)`(?![\w`])
    | \]\((?:https?:|mailto:|[#/.]|[\w./-]+\.[a-z]{2,4}[#)])
    | </(?:a|b|i|em|strong|code|span|p|div)> | <br[ ]?/?>
    | \n(?:```|~~~[a-z]|>[ ]|\#{1,6}[ ]\w|\|[ :]{0,2}---)""",
    re.VERBOSE,
)


def prose_of(document: Document) -> Prose:
    """Without a named markup, raw text is told by its look, and annotated text stays as it is."""
    raw = document.tokens is None and document.mentions is None
    markup = document.markup or ("text" if raw else "plain")
    prose = Prose.of(document.text)
    if markup != "plain":
        even = _ODD_SPACE.sub(" ", _LONE_RETURN.sub("\n", document.text))
        found = _read(Prose.of(even), markup)
        prose = (
            replace(prose, escape=found.escape)
            if found.is_plain
            else replace(found, source=document.text)
        )
    named = document.markup if prose.is_plain else markup
    return replace(prose, markup=named, turns=[*prose.turns, *(document.turns or ())])


def in_prose(record: Record) -> Record:
    return prose_of(record.document).inward(record)


def _read(prose: Prose, markup: str) -> Prose:
    guessed, markup = markup == "text", _guess(prose.text) if markup == "text" else markup
    if markup == "vtt":
        from rcm_rules.formats.prose import captions

        return captions.read(wraps.cleaned(prose))
    if markup == "email":
        return wraps.unwrapped(wraps.read(mail.read(prose)))
    if markup == "html":
        from rcm_rules.formats.prose import html

        prose = html.read(prose)
    elif markup == "markdown":
        from rcm_rules.formats.prose import markdown

        prose = markdown.read(prose, indented_code=not guessed)
    return wraps.unwrapped(transcripts.read(wraps.read(prose), certain=markup == "transcript"))


def _guess(text: str) -> str:
    if _CAPTIONS.match(text):
        return "vtt"
    if _HTML.match(text):
        return "html"
    if mail.is_mail(text):
        return "email"
    return "markdown" if _MARKDOWN.search("\n" + text) else "text"
