"""A self-contained page of resolved documents, and a fragment for notebooks."""

from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from rcm_rules.core.document import Mention, Record, Span
from rcm_rules.core.marking import Mark, marked_html
from rcm_rules.engine.naming import words
from rcm_rules.output.display import Chain, Decision, Display

_GOLDEN_ANGLE = 137.5  # keeps the hues of neighbouring entities far apart


def page(records: Iterable[Record], lang: str = "en") -> Iterator[str]:
    """The page in pieces, one for each document."""
    yield (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta name="color-scheme" content="light dark">\n'
        f'<title>Entities</title>\n{_assets()}</head>\n<body class="rcm-page">\n'
    )
    for record in records:
        yield _section(Display(record), lang)
    yield "</body>\n</html>\n"


def fragment(record: Record, lang: str = "en") -> str:
    """For `_repr_html_`. It styles nothing outside itself, and reads well with scripts off."""
    return _assets() + _section(Display(record), lang)


def _assets() -> str:
    style, script = (
        Path(__file__).with_name(name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    return f"<style>\n{style}</style>\n<script>\n{script}</script>\n"


def _section(display: Display, lang: str) -> str:
    outside = {"class": "rcm-zero", "title": "The omitted subject is outside the text"}
    marks = [Mark(start, start, outside) for start, _ in display.outside]
    cards = []
    for index, chain in enumerate(display.chains):
        marks += _marks(display, chain, index)
        if chain.number or chain.entity.known_id or display.decisions(chain.mentions[0]):
            cards.append(_card(display, chain, index))
    text = marked_html(display.document.text, marks)
    return (
        f'<section class="rcm-doc">\n<h2>{escape(display.document.id)}</h2>\n'
        f'<div class="rcm-text" lang="{escape(lang)}">{text}</div>\n'
        f"<aside>\n{''.join(cards) or 'No mentions are linked.'}</aside>\n</section>\n"
    )


def _hue(chain: Chain) -> str:
    return f"--hue:{(80 + chain.number * _GOLDEN_ANGLE) % 360:.0f}"


def _marks(display: Display, chain: Chain, index: int) -> Iterator[Mark[dict[str, str]]]:
    shared = {"class": "rcm-single", "data-e": str(index)}
    if chain.number:
        shared |= {"class": "rcm-linked", "data-n": str(chain.number), "style": _hue(chain)}
    heading = " · ".join(filter(None, (chain.title, chain.facts)))
    for position, mention in enumerate(chain.mentions):
        title = "\n".join([heading, *map(_sentence, display.decisions(mention))])
        yield Mark(mention.start, mention.end, shared | {"data-m": str(position), "title": title})
    for position, span in enumerate(chain.zeros, len(chain.mentions)):
        title = "\n".join([f"Omitted subject: {heading}", *map(_sentence, display.decisions(span))])
        zero = {"class": "rcm-linked rcm-zero", "title": title}
        yield Mark(span[0], span[0], shared | zero | {"data-m": str(position)})


def _sentence(decision: Decision) -> str:
    verb = "linked to" if decision.accepted else "not linked to"
    parts = [
        f"{verb} “{decision.antecedent}”",
        decision.score and f"score {decision.score}",
        decision.first_pass_score and f"first pass {decision.first_pass_score}",
        *decision.rules,
    ]
    return ", ".join(filter(None, parts))


def _card(display: Display, chain: Chain, index: int) -> str:
    items = [escape(display.quote(m)) + _reasons(display, m) for m in chain.mentions]
    items += [
        f"∅ {escape(words(display.document, span))}<small>omitted subject</small>"
        + _reasons(display, span)
        for span in chain.zeros
    ]
    listed = "".join(f'<li data-m="{position}">{item}</li>' for position, item in enumerate(items))
    badge = f'<span class="rcm-badge">{chain.number}</span> ' if chain.number else ""
    facts = " · ".join(filter(None, (chain.facts, f"{len(items)}×")))
    return (
        f'<details data-e="{index}" style="{_hue(chain)}"><summary>{badge}'
        f"<b>{escape(chain.title)}</b> <small>{escape(facts)}</small></summary>"
        f"<ol>{listed}</ol></details>\n"
    )


def _reasons(display: Display, anaphor: Mention | Span) -> str:
    return "".join(f"<small>{escape(_sentence(d))}</small>" for d in display.decisions(anaphor))
