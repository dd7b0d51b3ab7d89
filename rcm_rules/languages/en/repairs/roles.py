"""Names and nouns next to a verb, where the parser gave them a role that they cannot have."""

from collections.abc import Sequence

from rcm_rules.core.document import Tokens
from rcm_rules.languages.en.knowledge import knowledge
from rcm_rules.languages.en.repairs.capitals import NameSpan

_FINITE = frozenset({"VBD", "VBZ", "VBP"})
_LOOSE = frozenset({"xcomp", "vocative", "dep", "discourse"})
_LINKING = frozenset({"be", "become", "remain", "turn", "seem", "prove", "play"})


def mend_roles(tokens: Tokens, names: Sequence[NameSpan]) -> None:
    assert tokens.parent and tokens.deprel and tokens.xpos and tokens.lemma and tokens.upos
    word, parent, deprel, tag = tokens.word, tokens.parent, tokens.deprel, tokens.xpos
    # A name that follows an active verb is its object: "I rang Doctor Ling".
    titled = {name.first for name in names if name.titled}
    for name in names:
        verb = name.first - name.titled - 1
        if verb >= 0 and tag[verb] in _FINITE and tokens.lemma[verb] not in _LINKING:
            for i in range(verb + 1, name.stop):
                if parent[i] == verb and deprel[i] in _LOOSE:
                    deprel[i] = "obj"
        # In "AMD CEO Lisa Su", the firm only says whose CEO she is.
        last = name.stop - 1
        if (
            name.stop + 1 in titled
            and deprel[last] in ("nsubj", "obj")
            and parent[name.stop] > name.stop
        ):
            parent[last], deprel[last] = name.stop, "compound"
        # Nor is it a second subject in "Orrin officials said".
        noun = name.stop if tag[name.stop : name.stop + 1] in (["NN"], ["NNS"]) else last
        if noun > last and deprel[noun] == deprel[last] == "nsubj":
            parent[last], deprel[last] = noun, "compound"
        # "Frey and geologist Maud Ashby" is not one long name.
        title = name.first - 1
        if (
            deprel[name.first] == "flat"
            and parent[name.first] < title - 1
            and deprel[title] == "conj"
        ):
            for i in range(name.first, name.stop):
                parent[i] = title if parent[i] < title else parent[i]
    # But after a quotation it is the subject: '"No," said the guard.'
    for verb in [i for i in range(2, len(word)) if word[i - 2] in ",?!" and word[i - 1] in "\"”'’"]:
        saying = tokens.lemma[verb] in knowledge()["speech_verbs"] and word[verb].islower()
        for i in range(verb + 1, min(verb + 5, len(word))) if saying else ():
            if parent[i] == verb and tokens.upos[i] in ("NOUN", "PROPN"):
                deprel[i] = "nsubj" if deprel[i] in (*_LOOSE, "obj", "iobj") else deprel[i]
                break
    # "The butcher and the baker" are not two subjects.
    for joiner in [i for i in range(1, len(word)) if word[i] == "and" and parent[i] > i]:
        one, other = joiner - 1, parent[joiner]
        if deprel[one] == deprel[other] == "nsubj" and parent[one] == parent[other]:
            parent[other], deprel[other] = one, "conj"
