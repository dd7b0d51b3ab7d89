"""From the engine's columns back to documents, with a reason for every link."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain

import numpy as np

from rcm_rules.core.columns import pack
from rcm_rules.core.document import Chains, Document, Link, Mention, Reason, Record, Relation
from rcm_rules.core.odds import probability
from rcm_rules.core.pruning import without
from rcm_rules.core.zeros import ZERO
from rcm_rules.engine.first_pass.given import GivenChains
from rcm_rules.engine.first_pass.models import FirstPass
from rcm_rules.engine.grounds import grounds
from rcm_rules.engine.known import KnownEntities
from rcm_rules.engine.naming import describe
from rcm_rules.engine.outcome import Outcome
from rcm_rules.engine.preparation import Options
from rcm_rules.engine.search.linking import Merge

_DIGITS = 3
_ADJECTIVE = "adjective of the same place"


def records(
    outcome: Outcome,
    inputs: Sequence[Document],
    options: Options,
    known: KnownEntities | None,
    model: FirstPass,
    responses: Sequence[Chains] = (),
) -> Iterator[Record]:
    """A record for each of the documents that the batch was made from.

    `responses` holds the chains that were given as its first pass.
    """
    pairs, links = outcome.pairs, outcome.links
    table, before = pairs.mentions, pairs.first_pass.antecedent
    if responses:  # a heuristic may have undone a given link within the first pass
        before = np.where(before < 0, GivenChains(table, responses).antecedent, before)
    made = links_to(outcome, links.antecedent, None if responses else model)
    merged = _merges(outcome)
    undone = (before >= 0) & (links.entity[before] != links.entity)
    rejected = links_to(outcome, np.where(undone, before, -1))
    entity = links.entity.tolist()
    tagged = pairs.relations.listed if pairs.relations else [()] * len(inputs)
    for given, analysed, rows, relations in zip(
        inputs, table.documents, table.rows(), tagged, strict=True
    ):
        document = _shown(given, analysed, relations, options)
        shown = {mention.id for mention in document.mentions or ()}
        chains = Chains()
        names: dict[int, str] = {}
        for row in rows:
            mention = table.mentions[row]
            if mention.id in shown:
                chains.entity[mention.id] = names.setdefault(entity[row], f"e{len(names)}")
            elif mention.kind == ZERO:
                link = made.get(row)
                chains.zeros[mention.start, mention.end] = link.antecedent if link else None
            else:
                continue
            if row in made:
                chains.links[mention.id] = made[row]
            if row in rejected:
                chains.rejected[mention.id] = rejected[row]
            if row in merged and mention.id in shown:
                chains.merges |= _shown_merges(row, merged[row], rows, outcome, shown)
        chains.entities = describe(document, chains.entity, known)
        yield Record(document, chains)


def _shown(
    given: Document, analysed: Document, relations: Sequence[Relation], options: Options
) -> Document:
    """The document with the mentions and relations that belong in the output."""
    mentions: list[Mention] = [m for m in analysed.mentions or () if m.kind != ZERO]
    if given.mentions is not None and options.mentions != "found":
        # Exactly the given mentions come back, so a relation to a mere modifier cannot.
        ids = {mention.id for mention in given.mentions}
        relations = [r for r in relations if r.arg1 in ids and r.arg2 in ids]
        if given.relations is not None and options.relations != "tagged":
            relations = given.relations
    else:
        relations = relations if analysed.relations is None else analysed.relations
        ids = {mention.id for mention in mentions if not mention.stands_for}
        ids.update(arg for relation in relations for arg in (relation.arg1, relation.arg2))
    kept = [mention for mention in mentions if mention.id in ids]
    return replace(analysed, mentions=kept, relations=list(relations))


def _merges(outcome: Outcome) -> dict[int, list[Merge]]:
    merged: dict[int, list[Merge]] = {}
    for merge in outcome.links.merges:
        merged.setdefault(merge.anaphor, []).append(merge)
    return merged


def _shown_merges(
    row: int, merges: list[Merge], rows: range, outcome: Outcome, shown: Set[str]
) -> dict[str, list[Link]]:
    mentions, entity, links = outcome.pairs.mentions.mentions, outcome.links.entity, []
    for _, target, rule in merges:
        if rule:
            links.append(Link(mentions[target].id, None, 1.0, (Reason(rule.name, rule.verdict),)))
            continue
        # The first use of an adjective is in the output only if it stands in a relation.
        others = (i for i in range(rows.start, row) if entity[i] == entity[row])
        if id := next((m for i in chain([target], others) if (m := mentions[i].id) in shown), None):
            links.append(Link(id, None, 1.0, because=(_ADJECTIVE,)))
    return {mentions[row].id: links} if links else {}


def links_to(
    outcome: Outcome, antecedent: np.ndarray, model: FirstPass | None = None
) -> dict[int, Link]:
    """By anaphor, its link to the antecedent beside it, with the scores and rules of that pair.

    With the `model` that scored them, a link that no rule dictated also gets its grounds.
    """
    pairs = outcome.pairs
    anaphors = np.flatnonzero(antecedent >= 0)
    keys, wanted = np.append(pairs.keys, -1), pack(anaphors, antecedent[anaphors])
    rows = np.searchsorted(keys[:-1], wanted)
    # An `always` rule reaches beyond the candidates, to pairs that have no score.
    scored = keys[rows] == wanted
    rows = rows[scored]
    scores = [
        probability(log_odds[rows].astype(float)).round(_DIGITS).tolist()
        for log_odds in (pairs.first_pass.log_odds, outcome.log_odds)
    ]
    scores_of = dict(zip(anaphors[scored].tolist(), zip(*scores, strict=True), strict=True))
    reasons = _reasons(outcome, rows)
    _add_rulings(reasons, outcome, antecedent)
    dictated = [a for a, rules in reasons.items() if any(r.verdict == "always" for r in rules)]
    guessed = rows[~np.isin(pairs.anaphor[rows], dictated)]
    because = grounds(pairs, guessed, model) if model else [()] * len(guessed)
    because_of = dict(zip(pairs.anaphor[guessed].tolist(), because, strict=True))
    links, deciders = {}, outcome.deciders
    for anaphor, target in zip(anaphors.tolist(), antecedent[anaphors].tolist(), strict=True):
        first, final = scores_of.get(anaphor, (0.0, 0.0))
        rules = tuple(dict.fromkeys(reasons.get(anaphor, ())))
        if deciders and (decided := {r.verdict for r in rules if r.rule in deciders}):
            together = outcome.links.entity[anaphor] == outcome.links.entity[target]
            final = float(together) if ("always" if together else "never") in decided else final
        links[anaphor] = Link(
            pairs.mentions.mentions[target].id, first, final, rules, because_of.get(anaphor, ())
        )
    return links


def _reasons(outcome: Outcome, rows: np.ndarray) -> dict[int, list[Reason]]:
    wanted = np.zeros(len(outcome.pairs), bool)
    wanted[rows] = True
    reasons: dict[int, list[Reason]] = {}
    for (rule, fired), effects in zip(outcome.firings, outcome.effects, strict=True):
        places = np.flatnonzero(wanted[fired])
        anaphors = outcome.pairs.anaphor[fired[places]].tolist()
        added, weighs = effects[places].tolist(), not (rule.heuristic or rule.decides)
        reason_for = {
            effect: Reason(rule.name, rule.verdict, round(effect, _DIGITS) if weighs else None)
            for effect in set(added)
        }
        for anaphor, effect in zip(anaphors, added, strict=True):
            reasons.setdefault(anaphor, []).append(reason_for[effect])
    return reasons


def _add_rulings(reasons: dict[int, list[Reason]], outcome: Outcome, targets: np.ndarray) -> None:
    """An `always` beyond the candidates, or a `never` on other mentions of the two entities."""
    if not outcome.links.rulings:
        return
    entity, antecedent = outcome.links.entity.tolist(), targets.tolist()
    bans: dict[frozenset[int], dict[str, Reason]] = {}
    for right, left, _, rule in outcome.links.rulings:
        reason = Reason(rule.name, rule.verdict)
        if rule.positive and antecedent[right] == left:
            reasons.setdefault(right, []).append(reason)
        elif not rule.positive and entity[left] != entity[right]:
            bans.setdefault(frozenset((entity[left], entity[right])), {})[rule.name] = reason
    for right, left in enumerate(antecedent):
        if left >= 0 and (found := bans.get(frozenset((entity[left], entity[right])))):
            reasons.setdefault(right, []).extend(found.values())


def without_singletons(record: Record) -> Record:
    """Without the mentions that stand alone, but for relations' arguments, groups and members."""
    document, chains = record.document, record.chains
    mentions, sizes = document.mentions or [], Counter(chains.entity.values())
    kept = {id for id, name in chains.entity.items() if sizes[name] > 1}
    kept.update(arg for r in document.relations or () for arg in (r.arg1, r.arg2))
    grouped = {id for e in chains.entities if e.members for id in (e.id, *e.members)}
    kept.update(id for id, name in chains.entity.items() if name in grouped)
    kept.update(filter(None, chains.zeros.values()))
    return without(record, {mention.id for mention in mentions} - kept)
