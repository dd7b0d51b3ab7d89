"""Choosing the edits of a resolved document, and applying them."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from rcm_rules.core.document import Mention, Record, Span
from rcm_rules.core.marking import Mark
from rcm_rules.core.zeros import zero_id
from rcm_rules.engine.names import name_parts
from rcm_rules.engine.naming import Wording, best_wording, group
from rcm_rules.formats.prose import prose_of
from rcm_rules.languages.rewriting import load_rewriter
from rcm_rules.rewriting import Edit, Rewritten, Style
from rcm_rules.rewriting.certainty import find_sources
from rcm_rules.rewriting.quotations import Quotations

_DIGITS = 3


class Proposal(NamedTuple):
    """An edit that grammar allows."""

    pair: int  # its place among the sources
    anaphor: str  # the ids of that pair
    source: str
    edit: Edit
    preference: tuple[bool, bool, int, float]  # among the edits of one mention; higher is better


def rewrite(record: Record, lang: str = "en", style: Style | None = None) -> Rewritten:
    """Where the reference or the grammar is in doubt the text stays, and so does a quotation."""
    editor = Editor(record, lang, style or Style())
    by_mention = groupby(editor.proposals(), lambda made: made.anaphor)
    chosen = [max(its, key=lambda made: made.preference).edit for _, its in by_mention]
    text, pieces, edits, done = record.document.text, [], [], 0
    for edit in sorted(chosen):
        if edit.start >= done:
            pieces += [text[done : edit.start], edit.text]
            edits.append(edit)
            done = edit.end
    return Rewritten("".join(pieces) + text[done:], edits)


class Editor:
    """It works on a document's prose, without the markup, and places its edits in the original."""

    def __init__(self, record: Record, lang: str, style: Style) -> None:
        self._prose, self._style = prose_of(record.document), style
        self._spans = {m.id: (m.start, m.end) for m in record.document.mentions or ()}
        record = self._prose.inward(record)
        self.sources = find_sources(record)
        self._document, self._entity = record.document, record.chains.entity
        self._quotations = Quotations(self._document.text)
        self._rewriter = load_rewriter(lang)(self._document, self._entity, self._quotations)
        self._chains = group(self._document, self._entity)
        self._places = {m.id: i for chain in self._chains.values() for i, m in enumerate(chain)}
        self._nested = {m.id for chain in self._chains.values() for m in _nested(chain)}
        self._zeros: dict[str, Span] = {zero_id(span): span for span in record.chains.zeros}
        self._wordings: dict[str, Wording] = {}
        self._names: dict[str, str] = {}

    def proposals(self) -> Iterator[Proposal]:
        """All that reach the style's score, with those of one mention together."""
        anaphors, scores = self.sources.anaphors, self.sources.scores().round(_DIGITS).tolist()
        cut = self._style.min_score
        cut = self.sources.calibration.min_score if cut is None else cut
        likely = [pair for pair, score in enumerate(scores) if score >= cut]
        for pair in sorted(likely, key=anaphors.__getitem__):
            wording = self._wording(self.sources.sources[pair])
            if piece := self._edit(anaphors[pair], wording):
                edit = Edit(*piece, self._spans[wording.mention.id], scores[pair])
                preference = *self._merit(wording), edit.score
                yield Proposal(pair, anaphors[pair], wording.mention.id, edit, preference)

    def _wording(self, id: str) -> Wording:
        if id not in self._wordings:
            mention = self._chains[self._entity[id]][self._places[id]]
            self._wordings[id] = best_wording(self._document, [mention])
        return self._wordings[id]

    def _merit(self, wording: Wording) -> tuple[bool, bool, int]:
        """The entity's own name is best, then the fullest other, then a description."""
        if not wording.proper:
            return False, False, 0
        entity = self._entity[wording.mention.id]
        if entity not in self._names:
            self._names[entity] = best_wording(self._document, self._chains[entity]).text
        shared = name_parts(wording.text) & name_parts(self._names[entity])
        return True, wording.text == self._names[entity], len(shared)

    def _edit(self, id: str, wording: Wording) -> tuple[int, int, str] | None:
        mark, prose = self._mark(id, wording), self._prose
        if not mark or mark.start in self._quotations or prose.holds_code(*wording.span):
            return None
        if not self._style.annotate or mark.start == mark.end:
            return prose.edit(*mark)
        start, note = prose.original(*mark[:2])[0], prose.edit(mark.end, mark.end, mark.value)
        return note and (start, note[1], prose.source[start : note[0]] + note[2])

    def _mark(self, id: str, wording: Wording) -> Mark[str] | None:
        if zero := self._zeros.get(id):
            words = self._rewriter.subject(zero[0], wording)
            return Mark(zero[0], zero[0], words) if words else None
        chain, place = self._chains[self._entity[id]], self._places[id]
        mention, near = chain[place], chain[max(place - 1, 0) : place + 2]
        if id in self._nested or (self._style.pronouns_only and mention.kind != "pronoun"):
            return None
        write = self._rewriter.note if self._style.annotate else self._rewriter.replace
        return write(mention, wording, near)


def _nested(chain: list[Mention]) -> Iterator[Mention]:
    """In "a man who loves his dog" the name would come to hold itself."""
    reach = 0
    for mention in chain:
        if mention.end <= reach:
            yield mention
        reach = max(reach, mention.end)
