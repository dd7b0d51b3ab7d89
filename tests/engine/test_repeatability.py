"""The output depends on the text alone: not on the key, the process or the other documents."""

import copy
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from scenes import partition

import rcm_rules
from rcm_rules.engine import preparation

ROOT = Path(__file__).parents[2]
HEADER = "GRP-etype-infstat-salience-centering-minspan-link-identity"
GUM_LIKE = f"""\
# newdoc id = kiln
# global.Entity = {HEADER}
# meta::salientEntities = 1 (5*), 2 (4)
# meta::summary1 = Ina and her kiln
# s_prominence = 1
# transition = establishment
1 Ina Ina PROPN NNP Number=Sing 2 nsubj _ Discourse=ROOT:1:0|Entity=(1-person-new-sssss-cf1-1-coref-Ina)
2 owns own VERB VBZ _ 0 root _ _
3 a a DET DT _ 4 det _ Entity=(2-object-new-snnnn-cf2-2-coref
4 kiln kiln NOUN NN Number=Sing 2 obj _ Entity=2)

# s_prominence = 2
# transition = continue
1 She she PRON PRP Number=Sing 2 nsubj _ Entity=(1-person-giv:act-sssss-cf1*-1-ana-Ina)
2 shut shut VERB VBD _ 0 root _ PDTB=Implicit:Expansion
3 its its PRON PRP$ Number=Sing 4 nmod:poss _ Bridge=2<3|Entity=(3-object-acc:inf-nnnnn-cf2-2-sgl(2-object-giv:act-snnnn-cf3-1-ana)
4 door door NOUN NN Number=Sing 2 obj _ Entity=3)

"""  # noqa: E501
GUM_LIKE = re.sub(r"(?m)^\d.*", lambda line: line[0].replace(" ", "\t"), GUM_LIKE)


def relabelled(documents, how):
    documents, chance = copy.deepcopy(documents), random.Random(1)
    for mentions in (document["mentions"] for document in documents):
        labels = [mention.pop("entity") for mention in mentions]
        chance.shuffle(labels)
        for mention, label in zip(mentions, labels, strict=True) if how != "erased" else ():
            mention["entity"] = label
            if how == "linked" and mention is not mentions[0]:
                mention |= {"antecedent": mentions[0]["id"], "score": 1}
    return documents


@pytest.mark.parametrize("mentions", ["given", "found"])
@pytest.mark.parametrize("how", ["erased", "shuffled", "linked"])
def test_the_key_of_json_lines_does_not_reach_the_output(rcm, save, news, how, mentions):
    runs = [
        rcm("resolve", save("in.jsonl", documents), "--mentions", mentions)
        for documents in (news[:5], relabelled(news[:5], how))
    ]
    assert runs[0] == runs[1]
    assert '"antecedent"' in runs[0].out


def without_giveaways(conllu):
    """Each mention in an entity of its own, with only its type, and no telling comment."""
    count, stacks = 0, {}

    def bracket(found):
        nonlocal count
        if found["closed"]:
            return f"{stacks[found['closed']].pop()})"
        count += 1
        if not found["alone"]:
            stacks.setdefault(found["id"], []).append(count)
        return f"({count}-{found['type']}{found['alone']}"

    def entities(field):
        pattern = r"\((?P<id>\d+)-(?P<type>\w+)[^()]*(?P<alone>\)?)|(?P<closed>\d+)\)"
        return re.sub(pattern, bracket, field[0])

    conllu = re.sub(r"(?m)^# (meta::|transition|s_prominence).*\n", "", conllu)
    conllu = re.sub(r"\b(Bridge|SplitAnte|Discourse|PDTB)=[^|\n]*", "Erased=Yes", conllu)
    return re.sub(r"(?<=[\t|])Entity=[^|\n]*", entities, conllu.replace(HEADER, "GRP-etype"))


def decisions(data):
    span = {mention["id"]: (mention["start"], mention["end"]) for mention in data["mentions"]}
    keys = ("head", "kind", "type", "entity", "first_pass_score", "score", "rules")
    return {
        span[mention["id"]]: [span.get(mention.get("antecedent")), *map(mention.get, keys)]
        for mention in data["mentions"]
    }


def check_giveaways(resolve, save, conllu):
    blind = without_giveaways(conllu)
    assert not re.search("giv:act|cf1|Bridge=|# transition", blind)
    (seen,), (unseen,) = (resolve(save("in.conllu", text)) for text in (conllu, blind))
    assert decisions(seen) == decisions(unseen)
    assert len(partition(seen)) < len(seen["mentions"])


def test_the_giveaway_fields_of_conllu_do_not_reach_the_output(resolve, save):
    check_giveaways(resolve, save, GUM_LIKE)


def test_nor_do_those_of_gum_itself(resolve, save, corpora):
    path = corpora / "en" / "gum" / "dev" / "GUM_news_iodine.conllu"
    check_giveaways(resolve, save, path.read_text("utf-8"))


def test_the_same_input_gives_the_same_bytes_in_any_process(save, news):
    inputs = [ROOT / "examples" / "article.txt", save("in.jsonl", news[:4])]
    command = [sys.executable, ROOT / "cli.py", "resolve", *inputs]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first == second
    assert first.count(b"\n") == 5


def test_jobs_change_nothing(rcm, save, news, monkeypatch):
    monkeypatch.setattr(preparation, "BATCH_DOCUMENTS", 2)
    inputs = [save("in.jsonl", news), save("in.conllu", GUM_LIKE), "--to", "conllu"]
    inputs += ["--rules", save("a.rcm", "rule r: when same_head then never"), "--threshold", 0.7]
    alone = rcm("resolve", *inputs)
    assert alone.status == 0
    assert rcm("resolve", *inputs, "--jobs", 2) == alone


def test_a_document_resolves_alike_alone_and_in_a_batch(news):
    resolver, texts = rcm_rules.load(), [document["text"] for document in news]
    for text, batched in zip(texts, resolver.pipe(texts), strict=True):
        alone = resolver(text)
        assert (alone.mentions, alone.relations) == (batched.mentions, batched.relations)
        assert alone.chains.entity == batched.chains.entity
        scores = [[link.score for link in result.links.values()] for result in (alone, batched)]
        assert scores[0] == pytest.approx(scores[1], abs=0.002)


def test_the_order_of_given_mentions_does_not_matter(news):
    resolver = rcm_rules.load()
    for data in news[:4]:
        backwards = data | {"mentions": data["mentions"][::-1]}
        assert resolver(backwards).links == resolver(data).links


def test_the_input_is_left_as_it_was(news):
    data = copy.deepcopy(news[0])
    record = rcm_rules.Result.from_dict(data)
    before = copy.deepcopy(record)
    for mentions in ("given", "found"):
        rcm_rules.load(mentions=mentions)(record)
        rcm_rules.load(mentions=mentions)(data)
    assert (record, data) == (before, news[0])
