"""What the terminal and the HTML page both show of a resolved document."""

from typing import NamedTuple

from rcm_rules.core.document import Entity, Link, Mention, Reason, Record, Span
from rcm_rules.core.terminal import shortened
from rcm_rules.core.zeros import zero_id
from rcm_rules.engine.naming import entities_of, group, words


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


class Decision(NamedTuple):
    """A link, or the best candidate that the rules turned down."""

    antecedent: str  # its words
    accepted: bool
    first_pass_score: str
    score: str
    rules: list[str]


class Display:
    def __init__(self, record: Record) -> None:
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

    def quote(self, mention: Mention) -> str:
        return shortened(words(self.document, (mention.start, mention.end)))

    def decisions(self, anaphor: Mention | Span) -> list[Decision]:
        """On a mention, or on the omitted subject of the predicate at a span."""
        id = anaphor.id if isinstance(anaphor, Mention) else zero_id(anaphor)
        links = (self._chains.links.get(id), self._chains.rejected.get(id))
        return [self._decision(link, link is links[0]) for link in links if link]

    def _decision(self, link: Link, accepted: bool) -> Decision:
        antecedent = self.mentions.get(link.antecedent)
        return Decision(
            self.quote(antecedent) if antecedent else link.antecedent,
            accepted,
            _score(link.first_pass_score),
            _score(link.score),
            [_reason(reason) for reason in link.rules],
        )


def _score(score: float | None) -> str:
    return "" if score is None else f"{score:.2f}"


def _reason(reason: Reason) -> str:
    effect = reason.verdict.replace("_", " ") if reason.weight is None else f"{reason.weight:+.2f}"
    return f"{reason.rule} ({effect})"
