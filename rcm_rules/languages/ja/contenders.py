"""The nouns that may be a predicate's subject, and what speaks for each."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from rcm_rules.formats.knp.mentions import mention_at, noun_heads, type_of
from rcm_rules.formats.knp.phrases import Phrases

NEAREST = 20
SALIENT = 6  # the nearest topics and subjects contend at any distance


class Clause(NamedTuple):
    """A predicate's surroundings, against which each noun is seen."""

    head: int
    verb: str
    voice: str
    frame: str
    host: int
    above: int  # the subject of a clause that governs it
    topic: int  # the latest
    beside: set[int | None]  # the entities in a direct dependency with it


class Contenders:
    """Nouns are known by their head token. The first topic is the text's title."""

    def __init__(self, phrases: Phrases) -> None:
        self.phrases, tokens = phrases, phrases.tokens
        self.nouns = [i for i in noun_heads(tokens, {}) if i in phrases.sort]
        self.path = {i: [i, *phrases.path(i)] for i in phrases.sort}
        self.type = {i: type_of(tokens, i) for i in self.nouns}
        self.mark = {i: self._mark(i) for i in phrases.sort}
        self.salient = [i for i in self.nouns if self.mark[i] in ("は", "とは", "が", "も")]
        self.topics = [i for i in self.salient if self.mark[i].endswith("は")]
        self.title = next(iter(self.topics or self.nouns), 0)
        self.genus = self.path[self.title][-1]  # what the title is said to be
        self.entity = self._entities()
        self.members: dict[int, list[int]] = {}
        for i in self.nouns:
            self.members.setdefault(self.entity[i], []).append(i)
        self.standing = {i: self._standing(i) for i in self.nouns}
        self._step = {
            i: "r" if phrases.modifies_noun(i) else "n" if i in self.entity else "v"
            for i in phrases.sort
        }

    def of(self, head: int) -> list[int]:
        near, salient = bisect_left(self.nouns, head), bisect_left(self.salient, head)
        found = {*self.nouns[max(near - NEAREST, 0) : near], *self.nouns[: min(near, 2)]}
        found.update(self.salient[max(salient - SALIENT, 0) : salient])
        found.update(i for i in (self.title, self.genus) if i < head and i in self.entity)
        found.update(i for i in self.path[head][1:5] if i in self.entity)
        return sorted(found)

    def class_noun(self, noun: int) -> int:
        """The word that says best what the noun is: for the title, its definition."""
        return noun if self.standing[noun] == "other" else self.genus

    def traits(self, i: int) -> Iterator[str]:
        """What a noun is like, whatever the predicate."""
        phrases, mark, standing = self.phrases, self.mark[i], self.standing[i]
        governor, members = phrases.governor[i], self.members[self.entity[i]]
        yield from (f"{standing} {mark}", f"type {self.type[i]}", f"tag {phrases.xpos[i]}")
        yield from (f"ending {phrases.ending[i]}", f"lemma {phrases.lemma[i]}")
        yield f"last {phrases.lemma[i][-1:]}"
        yield f"mentions {min(len(members), 4)} {standing} {members[0] == i}"
        yield f"depth {min(len(self.path[i]), 5)} {mark}"
        yield f"modified {i in phrases.dependents} {mark}"
        yield from sorted({f"elsewhere {self.mark[j]}" for j in members[:8] if j != i})
        if governor >= 0:
            yield f"under {mark} {phrases.lemma[governor]}"
            yield f"under {mark} {self.mark[governor]} {phrases.ending[governor]}"
            yield f"under {mark} {self.standing.get(governor, '')}"
        if standing != "other":
            yield f"genus {phrases.lemma[self.genus]}"
            yield f"genus ends {phrases.lemma[self.genus][-1:]}"

    def ties(self, head: int, nouns: list[int]) -> Iterator[list[str]]:
        """For each noun, how it stands to the predicate."""
        phrases = self.phrases
        dependents = phrases.dependents.get(head, [])
        topics = bisect_left(self.topics, head)
        clause = Clause(
            head,
            phrases.verb(head),
            f"{phrases.sort[head]} {any(self.mark[i] == 'を' for i in dependents):d}",
            f"{phrases.sort[head]} {phrases.frame(head)}",
            phrases.host(head),
            phrases.subject_above(head),
            self.topics[topics - 1] if topics else -1,
            {self.entity.get(i) for i in (*dependents, phrases.governor[head])},
        )
        rival = list(self._rival(clause)) if topics else []
        for order, i in enumerate(nouns, -bisect_left(nouns, head)):
            yield [
                f"order {order.bit_length()} {order < 0} {self.mark[i]}",
                *self._in_discourse(i, clause),
                *self._in_tree(i, clause),
                *(f"rival {self.standing[i]} {trait}" for trait in rival if i != clause.topic),
            ]

    def _rival(self, clause: Clause) -> Iterator[str]:
        """The latest topic, which every other noun has to beat."""
        phrases, topic = self.phrases, clause.topic
        gap = min(phrases.tokens.sentence[clause.head] - phrases.tokens.sentence[topic], 2)
        yield f"{gap} {phrases.lemma[topic]}"
        yield f"{gap} {self._route(topic, clause.head)[0]}"
        yield f"{gap} {self.type[topic]} {phrases.xpos[topic]}"

    def _in_discourse(self, i: int, clause: Clause) -> Iterator[str]:
        phrases, mark, entity = self.phrases, self.mark, self.entity
        head, host, above, standing = clause.head, clause.host, clause.above, self.standing[i]
        who, other, kind = f"{standing} {mark[i]}", standing == "other", self.class_noun(i)
        gap = min(phrases.tokens.sentence[head] - phrases.tokens.sentence[i], 4)
        yield f"gap {gap} {who}"
        for name, rows, most in (("topics", self.topics, 2), ("subjects", self.salient, 3)):
            between = bisect_left(rows, head) - bisect_left(rows, i + 1)
            yield f"{name} {max(min(between, most), -1)} {who} {gap > 0}"
        scope = "none" if above < 0 else f"{mark[above]} {above == self.title} {above < head}"
        yield f"scope {scope} {standing} {gap > 0} {i == above}"
        yield f"host {host >= 0 and phrases.governor[host] < 0} {host < 0} {who} {gap > 0}"
        yield f"host {mark.get(host)} {standing} {entity[i] == entity.get(host)}"
        yield f"beside {entity[i] in clause.beside} {other}"
        yield f"current {entity[i] == entity.get(clause.topic)} {entity[i] == entity.get(above)}"
        yield f"voice {clause.voice} {self.type.get(kind)} {other}"
        yield f"voice {clause.voice} {who}"
        yield from (f"verb {clause.verb} {self.type.get(kind)}", f"verb {clause.verb} {other}")
        yield f"ending {phrases.ending[head]} {other} {gap > 0}"

    def _in_tree(self, i: int, clause: Clause) -> Iterator[str]:
        phrases, head, mark = self.phrases, clause.head, self.mark[i]
        route, endings = self._route(i, head)
        yield from (f"route {route}", f"route {route} {mark}", f"endings {endings} {mark}")
        yield f"route {route} {self.standing[i]} {mark} {clause.voice}"
        if phrases.tokens.sentence[i] == phrases.tokens.sentence[head]:
            yield f"route {route} {phrases.ending[head]} {mark}"
            yield f"route {route} {clause.frame} {mark}"
        if head == phrases.governor[i] or i == phrases.governor[head]:
            yield f"beside {i < head} {mark} {clause.verb}"
            yield f"beside {i < head} {phrases.lemma[i]} {phrases.sort[head]}"

    def _route(self, noun: int, head: int) -> tuple[str, str]:
        """The way up and down the tree to a predicate: its phrases' sorts, and its top endings."""
        own, path = self.path[noun], self.path[head]
        up = next((n for n, i in enumerate(own) if i in path), None)
        if up is None:
            return f"apart {min(len(own), 4)}", f"apart {self.mark[own[-1]]} {min(len(own), 3)}"
        sides = own[1:up], path[: path.index(own[up])]
        rising, falling = ("".join(self._step[i] for i in side[:3]) for side in sides)
        endings = " ".join(self.phrases.ending[side[-1]] if side else "-" for side in sides)
        top = "n" if own[up] in self.entity else "v"
        return f"{rising}^{top}^{falling}", f"{min(up, 3)} {min(len(sides[1]), 3)} {endings}"

    def _mark(self, i: int) -> str:
        phrases = self.phrases
        if phrases.deprel[i] in ("compound", "conj", "appos") and phrases.sort[i] == "noun":
            return phrases.deprel[i]
        return phrases.particle[i] or (phrases.sort[i] if phrases.governor[i] >= 0 else "root")

    def _entities(self) -> dict[int, int]:
        """Nouns that are spelled alike are one entity, and so are the title and its definition."""
        tokens, entity = self.phrases.tokens, {}
        first: dict[str, int] = {}
        for i in self.nouns:
            start = bisect_left(tokens.start, mention_at(tokens, i, {}).start)
            entity[i] = first.setdefault("".join(tokens.word[start : i + 1]), i)
        if self.genus in entity and self.title in entity:
            entity[self.genus] = entity[self.title]
        return entity

    def _standing(self, i: int) -> str:
        if i in (self.title, self.genus):
            return "title" if i == self.title else "genus"
        return "again" if self.entity[i] == self.entity.get(self.title) else "other"
