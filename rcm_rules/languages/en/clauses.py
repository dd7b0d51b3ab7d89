"""Giving "Ina called Mia." its main verb back, where the parser read a reduced relative."""

from rcm_rules.core.document import Tokens
from rcm_rules.languages.en.parser import Parse


def restore_main_verbs(tokens: Tokens, parse: Parse) -> None:
    """Changes the syntax and the parse's mentions in place. Only a participle can be so reduced."""
    tag, parent, deprel = tokens.xpos, tokens.parent, tokens.deprel
    assert tag and parent and deprel
    for verb in [i for i, label in enumerate(deprel) if label == "acl" and tag[i] == "VBD"]:
        name = parent[verb]
        if name < 0 or parent[name] >= 0 or tag[name] != "NNP":
            continue
        parent[verb], deprel[verb], parent[name], deprel[name] = -1, "root", verb, "nsubj"
        parse.pointers[name, 2::2] = parse.pointers[name, 2::2].clip(0, max(verb - 1 - name, 0))
        for token in range(verb + 1, len(parent)):
            if tokens.sentence[token] != tokens.sentence[verb]:
                break
            if parent[token] == name:
                parent[token] = verb
            elif parent[token] == verb and deprel[token] == "xcomp" and tag[token] == "NNP":
                deprel[token] = "obj"
