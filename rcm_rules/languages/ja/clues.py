"""What shows whether a predicate's subject is beside it, earlier in the text, or outside."""

from collections.abc import Iterator

from rcm_rules.formats.knp.mentions import type_of
from rcm_rules.formats.knp.phrases import Phrases, salience


def clues(phrases: Phrases) -> Iterator[list[str]]:
    """For each predicate, its traits: alone, and with the shape of its clause."""
    topic = next((i for i, word in phrases.particle.items() if salience(word) == 0), 0)
    # What the first sentence says that the topic is: "a restaurant", or "the act of".
    genus = next((i for i, governor in phrases.governor.items() if governor < 0), 0)
    for head in phrases.predicates:
        slots = {salience(phrases.particle[i]) for i in phrases.dependents.get(head, ())}
        attachment = _attachment(phrases, head)
        shape = f"{'が' if 1 in slots else 'は' if 0 in slots else '-'} {attachment}"
        valency = f"{phrases.sort[head]} {3 in slots:d} {attachment} {bool(slots & {0, 1}):d}"
        near = [*_own(phrases, head), *_of_governor(phrases, head)]
        far = [*_of_path(phrases, head, topic), *_of_topic(phrases, head, topic, genus)]
        joint = [f"{shape} {trait}" for trait in near] + [f"{valency} {trait}" for trait in far]
        yield list(dict.fromkeys(["bias", shape, valency, *near, *far, *joint]))


def _attachment(phrases: Phrases, head: int) -> str:
    """A predicate that modifies a noun most often has that noun for its subject."""
    if phrases.governor[head] < 0:
        return "root"
    return "noun" if phrases.modifies_noun(head) else "clause"


def _own(phrases: Phrases, head: int) -> Iterator[str]:
    sort, ending, tokens = phrases.sort[head], phrases.ending, phrases.tokens
    verb, frame = phrases.verb(head), phrases.frame(head)
    yield from (f"sort {sort}", f"verb {verb}", f"ending {ending[head]}")
    yield from (f"frame {sort} {frame}", f"verb {verb} frame {frame}")
    yield f"verb {verb} ending {ending[head]}"
    yield f"sentence {min(tokens.sentence[head], 2)} {sort}"
    yield f"after {tokens.word[head - 1] if head else ''} {verb}"
    for i in phrases.dependents.get(head, ()):
        yield f"under {ending[i]} {sort}"
        yield f"under {phrases.particle[i]} {phrases.lemma[i]}"
        yield f"under {phrases.particle[i]} {type_of(tokens, i)} {sort}"
        if phrases.sort[i] != "noun":
            yield f"under {phrases.sort[i]} with {phrases.frame(i)}"


def _of_governor(phrases: Phrases, head: int) -> Iterator[str]:
    if (governor := phrases.governor[head]) < 0:
        return
    sort, frame, last = phrases.sort[head], phrases.frame(head), phrases.ending[head][-1:]
    lemma, its_sort = phrases.lemma[governor], phrases.sort[governor]
    type = type_of(phrases.tokens, governor)
    yield from (f"over {lemma}", f"over {lemma[-1:]} {sort}", f"over {lemma} {sort} {frame}")
    yield from (f"over {type} {sort} {frame}", f"over {type} {phrases.verb(head)}")
    yield f"over {phrases.xpos[governor]} {sort}"
    yield f"over {its_sort} {phrases.ending[governor]}"
    yield f"over {its_sort} with {phrases.frame(governor)} {last}"
    yield f"next {_attachment(phrases, governor)} {its_sort} {last}"
    yield f"arc {phrases.deprel[head]} {its_sort}"


def _of_path(phrases: Phrases, head: int, topic: int) -> Iterator[str]:
    """Clauses in a row tend to share a subject, which may be the noun that they all modify."""
    path, host, subject = phrases.path(head), phrases.host(head), phrases.subject_above(head)
    clauses = path[: path.index(host)] if host >= 0 else path
    place = "none" if host < 0 else "root" if phrases.governor[host] < 0 else "inner"
    above = (
        "none"
        if subject < 0
        else f"{phrases.particle[subject]} {subject < head} {subject == topic}"
    )
    yield from (f"host {place} {min(len(clauses), 2)}", f"above {above}", f"above {above} {place}")
    yield f"opening {phrases.tokens.sentence[head] == 0} {above}"
    if subject >= 0:
        yield f"above {type_of(phrases.tokens, subject)}"
    for name, clause in zip(("then", "lastly"), clauses[:1] + clauses[-1:], strict=False):
        yield f"{name} {phrases.verb(clause)}"
        yield f"{name} {phrases.sort[clause]} {phrases.frame(clause)}"
    if host >= 0:
        lemma, ending, governor = phrases.lemma[host], phrases.ending[host], phrases.governor[host]
        yield from (f"host {lemma}", f"host {lemma} {ending}")
        yield f"host {type_of(phrases.tokens, host)} {place}"
        yield f"host {ending} {phrases.lemma[governor] if governor >= 0 else ''}"


def _of_topic(phrases: Phrases, head: int, topic: int, genus: int) -> Iterator[str]:
    lemma, tokens, dependents = phrases.lemma, phrases.tokens, phrases.dependents.get(head, [])
    yield f"topic {type_of(tokens, topic)} {type_of(tokens, genus)}"
    yield f"topic {phrases.particle[topic]} {phrases.upos[topic]}"
    yield f"genus {lemma[genus]}"
    for i in dependents:
        particle = phrases.particle[i]
        if lemma[i] in (lemma[topic], lemma[genus]):
            yield f"again {particle}"
        if particle.endswith(("は", "も")):
            yield f"marked {phrases.ending[i]} {phrases.xpos[i]}"
            yield f"marked {phrases.ending[i]} {i == topic} {i == dependents[0]}"
            yield f"marked {particle} {i in phrases.dependents} {i == dependents[-1]}"
