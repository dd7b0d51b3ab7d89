"""What the terminal and the HTML page both show of a resolved document."""

from typing import NamedTuple

from rcm_rules.core.document import Entity, Link, Mention, Reason, Record, Span
from rcm_rules.core.terminal import shortened
from rcm_rules.core.zeros import zero_id
from rcm_rules.engine.naming import entities_of, group, words
from rcm_rules.formats.prose import in_prose


class Chain(NamedTuple):
    entity: Entity
    mentions: list[Mention]
    zeros: list[Span]  # the predicates whose omitted subject it is
    number: int  # counts from 1; it is 0 for an entity that is referred to only once

    @property
    def title(self) -> str:
        return shortened(self.entity.name)

    @property
    def facts(self) -> str:
        return " · ".join(filter(None, (self.entity.type, self.entity.known_id)))

    @property
    def heading(self) -> str:
        return " · ".join(filter(None, (self.title, self.facts)))


class ShownLink(NamedTuple):
    """A link, or the best candidate that the rules turned down."""

    antecedent: str  # its words
    antecedent_id: str
    place: int  # of the antecedent in its chain, from 1
    accepted: bool
    first_pass_score: str
    score: str
    reasons: list[str]

    @property
    def verb(self) -> str:
        return "linked to" if self.accepted else "not linked to"


class Display:
    def __init__(self, record: Record) -> None:
        record = in_prose(record)
        self.document, self._chains = record.document, record.chains
        self.mentions = {mention.id: mention for mention in self.document.mentions or ()}
        entities = entities_of(record)
        zeros: dict[str | None, list[Span]] = {}
        for span, antecedent in sorted(self._chains.zeros.items()):
            zeros.setdefault(self._chains.entity.get(antecedent or ""), []).append(span)
        self.outside = zeros.get(None, [])  # predicates whose subject is not in the text
        self.chains: list[Chain] = []
        linked = 0
        for name, mentions in group(self.document, self._chains.entity).items():
            several = len(mentions) > 1 or name in zeros
            linked += several
            self.chains.append(
                Chain(entities[name], mentions, zeros.get(name, []), linked * several)
            )
        self._places = {m.id: n for chain in self.chains for n, m in enumerate(chain.mentions, 1)}

    @staticmethod
    def id_of(anaphor: Mention | Span) -> str:
        """Of a mention, or of the omitted subject of the predicate at a span."""
        return anaphor.id if isinstance(anaphor, Mention) else zero_id(anaphor)

    def quote(self, anaphor: Mention | Span) -> str:
        span = (anaphor.start, anaphor.end) if isinstance(anaphor, Mention) else anaphor
        return shortened(words(self.document, span))

    def decisions(self, anaphor: Mention | Span) -> list[ShownLink]:
        id = self.id_of(anaphor)
        rejected = self._chains.rejected.get(id)
        links = (self._chains.links.get(id), *self._chains.merges.get(id, ()), rejected)
        return [self._decision(link, link is not rejected) for link in links if link]

    def _decision(self, link: Link, accepted: bool) -> ShownLink:
        antecedent = self.mentions.get(link.antecedent)
        return ShownLink(
            self.quote(antecedent) if antecedent else link.antecedent,
            link.antecedent,
            self._places.get(link.antecedent, 0),
            accepted,
            _score(link.first_pass_score),
            _score(link.score),
            [*map(_reason, link.rules), *link.because],
        )


def _score(score: float | None) -> str:
    return "" if score is None else f"{score:.2f}"


def _reason(reason: Reason) -> str:
    effect = reason.verdict.replace("_", " ") if reason.weight is None else f"{reason.weight:+.2f}"
    return f"{reason.rule} ({effect})"
