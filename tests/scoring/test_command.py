"""Pairing, alignment, head match and the error breakdown, through `rcm score`."""

import csv
import json

import pytest

KEY = """\
# newdoc id = d
# global.Entity = eid-etype
1	Mayor	mayor	NOUN	_	_	2	compound	_	Entity=(e1-person
2	Ina	Ina	PROPN	_	_	4	nsubj	_	_
3	Voss	Voss	PROPN	_	_	2	flat	_	Entity=e1)
4	sold	sell	VERB	_	_	0	root	_	_
5	her	she	PRON	_	_	6	nmod:poss	_	Entity=(e2-object(e1-person)
6	boat	boat	NOUN	_	_	4	obj	_	Entity=e2)
7	.	.	PUNCT	_	_	4	punct	_	_

"""


@pytest.fixture
def save(tmp_path):
    def saved(name, *contents):
        lines = [item if isinstance(item, str) else json.dumps(item) + "\n" for item in contents]
        (tmp_path / name).write_text("".join(lines), "utf-8")
        return tmp_path / name

    return saved


def document(text, *mentions, id="d"):
    """Each mention is its words, its entity and perhaps its head's words."""

    def span(words):
        return [text.index(words), text.index(words) + len(words)]

    listed = [
        dict(zip(("start", "end"), span(words), strict=True), id=f"m{i}", entity=entity)
        | ({"head": span(head[0])} if head else {})
        for i, (words, entity, *head) in enumerate(mentions)
    ]
    return {"id": id, "text": text, "mentions": listed}


def conll(*rows):
    body = "".join(f"d\t0\t{i}\t{word}\t{cell}\n" for i, (word, cell) in enumerate(rows))
    return f"#begin document (d); part 000\n{body}\n#end document\n"


def scored(rcm, *words):
    run = rcm("score", *words, "--json")
    assert run.status == 0, run.err
    return json.loads(run.out)


def test_the_reference_scorers_cases(rcm, corpora):
    folder = corpora / "scorer-cases"
    with (folder / "expected.tsv").open() as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    assert len(rows) == 91
    for row in rows:
        found = scored(rcm, folder / row["key"], folder / row["response"])[row["metric"]]
        assert sum(abs(value - float(row[name])) for name, value in found.items()) < 1e-4, row


def test_the_corefud_scorers_cases(rcm, corpora):
    folder = corpora / "scorer-cases/corefud"
    with (folder / "expected.tsv").open() as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    assert len(rows) == 12
    for row in rows:
        files = folder / row.pop("key"), folder / row.pop("response")
        found = scored(rcm, *files, "--match", "head", "--no-singletons", "--errors")
        assert {name: f"{100 * found[name]['f1']:.2f}" for name in row} == row, files


def test_the_json_has_just_the_metrics(rcm, save):
    key = save("k.conllu", KEY)
    perfect = {"recall": 1, "precision": 1, "f1": 1}
    metrics = dict.fromkeys(["muc", "bcub", "ceafm", "ceafe", "blanc", "lea"], perfect)
    assert scored(rcm, key, key) == metrics | {"conll": 1}
    assert "CoNLL 100.00" in " ".join(rcm("score", key, key).out.split())


def test_tokenisation_and_white_space_are_aligned(rcm, save):
    rows = [("``", "-"), ("Oslo-based", "(1"), ("Orrin", "1)"), ("''", "-"), ("-LRB-", "-")]
    key = save("k.conll", conll(*rows, ("it", "(1)"), ("-RRB-", "-")))
    raw = document(
        "\n“Oslo - based\r\n  Orrin” (it)", ("Oslo - based\r\n  Orrin", "a"), ("it", "a"), id="x"
    )
    assert scored(rcm, key, save("r.jsonl", raw))["conll"] == 1


def test_other_differences_are_named(rcm, save):
    run = rcm("score", save("k.conllu", KEY), save("r.jsonl", document("Mayor Ina Voss lost it.")))
    assert run.status == 2 and not run.out
    assert 'r.jsonl:1: the texts of document "d" differ: the response has "lost it."' in run.err
    assert 'the key has "sold her boat ." at character 15' in run.err


def test_head_match_reads_both_heads_off_the_keys_tree(rcm, save):
    mentions = ("Ina Voss", "a", "Ina Voss"), ("her", "a"), ("boat.", "b", "boat")
    files = (
        save("k.conllu", KEY),
        save("r.jsonl", document("Mayor Ina Voss sold her boat.", *mentions)),
    )
    assert scored(rcm, *files)["muc"]["f1"] == 0
    assert scored(rcm, *files, "--match", "head")["conll"] == 1


def test_mentions_that_share_a_head_match_by_overlap(rcm, save):
    text = "both old cats and the dogs: they, those"
    key = [("both old cats and the dogs", "a", "cats"), ("old cats", "b", "cats")]
    response = [("cats and the dogs", "a", "cats"), ("cats", "b", "cats")]
    rest = ("they", "a"), ("those", "b")
    files = (
        save("k.jsonl", document(text, *key, *rest)),
        save("r.jsonl", document(text, *response, *rest)),
    )
    assert scored(rcm, *files, "--match", "head")["conll"] == 1


def conllu(*entities):
    """A word for each Entity value. A pair is an empty node's dependencies and its value."""
    lines, word, empty = ["# global.Entity = eid-etype-head"], 0, 0
    for item in entities:
        deps, value = item if isinstance(item, tuple) else ("_", item)
        word, empty = (word, empty + 1) if isinstance(item, tuple) else (word + 1, 0)
        id = f"{word}.{empty}" if empty else word
        lines.append(f"{id}\tw\t_\t_\t_\t_\t_\t_\t{deps}\t{f'Entity={value}' if value else '_'}")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    ("key", "response", "recall"),
    [
        (["(a--1", "a)", "(a--1)"], ["(a--2", "a)", "(a--1)"], 0),
        (["(a--1)", ("1:obj", "(a--1)"), ""], ["(a--1)", ""], 0),
        (["(a--1)", ("1:obj", "(a--1)"), ""], [("1:obj", "(a--1)"), "(a--1)", ""], 1),
        (["(a--1)", ("1:obj", "(a--1)"), ""], ["(a--1)", "", ("2:obj", "(a--1)")], 0),
        # The words in a gap are no overlap, so b's two words beat the span of a.
        (
            ["(a[1/2]--1", "a[1/2])", "", "", "(a[2/2]--1)", "(a--1)"],
            ["(b--1(a[1/2]--1)", "b)", "(a[2/2]--1", "a[2/2])", "", "(b--1)"],
            1,
        ),
    ],
)
def test_heads_empty_nodes_and_gaps_in_corefud(rcm, save, key, response, recall):
    files = save("k.conllu", conllu(*key)), save("r.conllu", conllu(*response))
    assert scored(rcm, *files, "--match", "head")["muc"]["recall"] == recall


def test_a_key_without_heads_is_parsed_for_them(rcm, save):
    text = "The old mayor of Lyon lost her map."
    key = save("k.jsonl", document(text, ("The old mayor of Lyon", "a"), ("her", "a")))
    for words, recall in ("old mayor", 1), ("of Lyon", 0):
        response = save("r.jsonl", document(text, (words, "a"), ("her", "a")))
        assert scored(rcm, key, response, "--match", "head")["muc"]["recall"] == recall
    assert "parser finds its heads" in rcm("score", key, key, "--match", "head").err


@pytest.mark.parametrize(
    ("linked", "perfect"),
    [
        ([], True),
        ([("chair", "a")], True),
        ([("chair", "x"), ("Bo", "y"), ("cook", "z")], True),
        ([("Bo", "b"), ("cook", "b")], True),
        ([("cook", "a")], False),
    ],
)
def test_an_optional_mention_counts_only_if_it_is_linked(rcm, save, linked, perfect):
    key = save(
        "k.muc",
        '<COREF ID="1">Ann</COREF>, <COREF ID="2" REF="1" STATUS="OPT">chair</COREF>, hid '
        '<COREF ID="3" REF="2">herself</COREF> from <COREF ID="4">Bo</COREF>, '
        '<COREF ID="5" REF="4" STATUS="OPT">cook</COREF>.',
    )
    text = "Ann, chair, hid herself from Bo, cook."
    response = save("r.jsonl", document(text, ("Ann", "a"), ("herself", "a"), *linked))
    assert (scored(rcm, key, response)["conll"] == 1) == perfect


def test_unusable_keys(rcm, save):
    plain = save("k.jsonl", document("Ina ran", ("Ina", "a")))
    assert "no coreference labels" in rcm("score", save("t.txt", "Ina ran"), plain).err


def test_a_missing_document_is_an_error(rcm, save):
    one, two, other = (document("Ina", ("Ina", "a"), id=id) for id in ("one", "two", "twoo"))
    key = save("k.jsonl", one, two)
    run = rcm("score", key, save("r.jsonl", one))
    assert run.status == 2 and 'k.jsonl:2: document "two" is not in the response' in run.err
    assert 'did you mean "twoo"' in rcm("score", key, save("r.jsonl", other, one)).err
    assert rcm("score", key, save("r.jsonl", one, two, "{broken\n"))[:2] == (2, "")


def test_repeated_mentions_are_each_reported_and_scored_once(rcm, save):
    path = save("k.conll", conll(*[(f"w{i}", "(3)|(4)") for i in range(11)]))
    run = rcm("score", path, path, "--json")
    assert json.loads(run.out)["conll"] == 1
    assert all(f"k.conll:{line}: warning" in run.err for line in range(2, 13))


def test_against_another_response(rcm, save):
    def corpus(name, entity):
        mentions = ("Ina", "a"), ("she", "a"), ("her", entity)
        return save(name, *(document("Ina she her", *mentions, id=str(i)) for i in range(5)))

    key, worse = corpus("k.jsonl", "a"), corpus("w.jsonl", "b")
    muc = scored(rcm, key, key, "--against", worse)["against"]["muc"]
    assert [muc[name] for name in ("difference", "low", "high")] == pytest.approx([1 / 3] * 3)
    assert muc["sign_test"] == {"wins": 5, "losses": 0, "ties": 0, "p": 1 / 32}
    assert "+33.33 to +33.33" in rcm("score", key, key, "--against", worse).out


def test_errors_by_cause(rcm, save):
    text = "A B C D E F G H"

    def labelled(name, labels):
        pairs = zip(text.split(), labels, strict=True)
        return save(name, document(text, *(pair for pair in pairs if pair[1] != "-")))

    files = labelled("k.jsonl", "abaacb-d"), labelled("r.jsonl", "abcbb-b-")
    errors = scored(rcm, *files, "--errors", "--no-singletons")["errors"]
    assert [(text[e["span"][0]], e["cause"], e["chosen"], e["expected"]) for e in errors] == [
        ("C", "missed link", None, "A"),
        ("D", "wrong link", "B", "C"),
        ("E", "false anaphor", "D", None),
        ("F", "missed mention", None, None),
        ("G", "spurious mention", None, None),
    ]
    assert (
        'A B C [D] E F G H\n    linked to "B"; the key has "C"'
        in rcm("score", *files, "--errors").out
    )


def test_omitted_subjects(rcm, save):
    text = "Ina Olle she ran swam sang rowed left baked won"
    chains = document(text, ("Ina", "a"), ("Olle", "b"), ("she", "a"))

    def zeros(name, **antecedents):
        listed = [
            {"start": text.index(word), "end": text.index(word) + len(word)}
            | ({} if antecedent == "?" else {"antecedent": antecedent})
            for word, antecedent in antecedents.items()
        ]
        return save(name, chains | {"zeros": listed})

    key = zeros("k.jsonl", ran="m0", swam="m0", sang="m1", rowed="m1", left=None, won="?")
    # Right by another member of the chain, right on part of the predicate, wrong, said to be
    # outside the text, really outside it, no omitted subject, and not judged.
    response = zeros(
        "r.jsonl", ran="m2", swa="m0", sang="m0", rowed=None, left="m0", baked="m0", won="m0"
    )
    for options in ([], ["--no-singletons"]):
        found = scored(rcm, key, response, *options)["zeros"]
        assert (found["recall"], found["precision"]) == (2 / 4, 2 / 5)
    assert "Omitted subjects 50.00 40.00" in " ".join(rcm("score", key, response).out.split())
    assert scored(rcm, key, save("none.jsonl", chains))["zeros"]["f1"] == 0
    assert "zeros" not in scored(rcm, save("none.jsonl", chains), response)


def test_a_gap_key_gets_gaps_measure(rcm, save):
    rows = [
        "ID Text Pronoun Pronoun-offset A A-offset A-coref B B-offset B-coref",
        "1 Ina,Mia:she she 8 Ina 0 TRUE Mia 4 FALSE",
        "2 Ina,Mia:her her 8 Ina 0 FALSE Mia 4 TRUE",
        "3 Max,Teo:his his 8 Max 0 FALSE Teo 4 TRUE",
        "4 Max,Teo:him him 8 Max 0 FALSE Teo 4 FALSE",
    ]
    key = save("k.tsv", "\n".join(rows).replace(" ", "\t"))
    response = save(
        "r.jsonl",
        document("Ina, Mia: she", ("Ina,", "a", "Ina"), ("she", "a"), id="1"),
        document("Ina,Mia:her", ("Mia", "a"), id="2"),
        document("Max,Teo:his", ("Max", "a"), ("Teo", "a"), ("his", "a"), id="3"),
        document("Max,Teo:him", ("Max", "a"), ("him", "a"), id="4"),
    )
    gap = scored(rcm, key, response)["gap"]
    assert (gap["recall"], gap["precision"]) == (2 / 3, 2 / 4)
    assert [gap["feminine"]["f1"], gap["masculine"]["f1"]] == pytest.approx([2 / 3, 1 / 2])
    assert gap["bias"] == pytest.approx(4 / 3)
    shown = " ".join(rcm("score", key, key, "--against", response).out.split())
    assert "GAP 100.00 100.00 100.00" in shown and "GAP 57.14 +42.86" in shown


def test_a_sweep_drops_the_weaker_links(rcm, save):
    labelled = document(
        "Ina she her it", *((word, "a") for word in ("Ina", "she", "her")), ("it", "b")
    )
    key = save("k.jsonl", labelled)
    assert "no link scores" in rcm("score", key, key, "--sweep").err
    for mention, score in zip(labelled["mentions"][1:], (0.9, 0.75, 0.55), strict=True):
        mention |= {"entity": "a", "antecedent": "m0", "score": score}
    response = save("r.jsonl", labelled)
    muc = {row["threshold"]: row["muc"] for row in scored(rcm, key, response, "--sweep")["sweep"]}
    found = [(muc[t]["recall"], muc[t]["precision"]) for t in (0, 0.6, 0.9, 0.95)]
    assert found == [(1, 2 / 3), (1, 1), (1 / 2, 1), (0, 0)]
    assert "0.90 50.00 100.00" in " ".join(rcm("score", key, response, "--sweep").out.split())


def test_a_span_written_twice_appears_once(rcm, save):
    twice = save("r.jsonl", document("Ina and she", ("Ina", "a"), ("Ina", "a"), ("she", "a")))
    assert rcm("convert", twice, "--to", "conll").out.count("(0)") == 2
    once = save("k.jsonl", document("Ina and she", ("Ina", "a"), ("she", "a")))
    assert scored(rcm, once, twice)["conll"] == 1


@pytest.mark.parametrize("ids", [("a", "a_0"), ("a_0", "a")])
def test_a_first_part_pairs_with_its_e2e_name(rcm, save, ids):
    mentions = "Ina sold her boat.", ("Ina", "e0"), ("her", "e0")
    key, response = (
        save(f"{id}.jsonl", document(*mentions, id=id), document(*mentions, id="a_1")) for id in ids
    )
    assert json.loads(rcm("score", key, response, "--json").out)["conll"] == 1
