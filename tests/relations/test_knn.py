from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from relations.trees import parsed

from rcm_rules.core.document import Relation
from rcm_rules.core.errors import RcmError
from rcm_rules.relations.examples import WIDTH, examples
from rcm_rules.relations.knn import NearestNeighbourTagger
from rcm_rules.relations.neighbours import Index


def clause(person, verb, firm, *labels, **extra):
    tree = f"{person}/PROPN/2/nsubj {verb}/VERB/0/root {firm}/PROPN/2/obj"
    relations = [Relation(label, person, firm) for label in labels]
    return replace(parsed(tree, PER=person, ORG=firm), relations=relations, extra=extra)


def labels(tagger, document):
    return [(r.label, r.arg1, r.arg2) for r in tagger.tag([document], [set()])[0]]


CORPUS = [
    clause("Ina", "runs", "Orrin", "boss"),
    clause("Tom", "runs", "Kelp", "boss"),
    clause("Ina", "sued", "Kelp"),
    clause("Tom", "sued", "Orrin"),
]
NEW = clause("Ada", "runs", "Brill")


def test_the_words_between_decide_for_unseen_names():
    tagger = NearestNeighbourTagger.train(CORPUS)
    assert labels(tagger, NEW) == [("boss", "Ada", "Brill")]
    assert labels(tagger, clause("Ada", "sued", "Brill")) == []


def test_one_near_neighbour_outweighs_two_far_ones():
    corpus = [clause("Ina", "runs", "Orrin", "boss"), *CORPUS[2:]]
    assert labels(NearestNeighbourTagger.train(corpus), NEW) == [("boss", "Ada", "Brill")]


def test_direction_and_subtype_are_learned():
    document = replace(CORPUS[0], relations=[Relation("ORG", "Orrin", "Ina", "Chief")])
    assert labels(NearestNeighbourTagger.train([document]), NEW) == [("ORG/Chief", "Brill", "Ada")]


def test_a_pair_can_have_several_labels():
    tagger = NearestNeighbourTagger.train([clause("Ina", "runs", "Orrin", "of", "at")])
    assert [label for label, *_ in labels(tagger, NEW)] == ["at", "of"]


def test_both_candidate_conditions():
    tree = "A/PROPN/0/root B/PROPN/1/conj C/PROPN/1/conj D/PROPN/1/conj"
    found = examples(parsed(tree, PER="A|B|C|D"), {("B", "C"), ("C", "B")})
    assert [e.first.id + e.second.id for e in found] == ["AB", "AC", "BD", "CD"]


@pytest.mark.parametrize(("looked_for", "count"), [("boss", 0), ("spouse", 1)])
def test_silence_counts_only_against_the_types_that_were_judged(looked_for, count):
    judged = [{"start": 0, "end": 99, "type": looked_for}]
    corpus = [CORPUS[0], *[clause("Tom", "runs", "Kelp", judged=judged)] * 3]
    assert len(labels(NearestNeighbourTagger.train(corpus), NEW)) == count


def test_repeated_relations_are_true_facts():
    repeats = [{"type": "boss", "arg1": "Ina", "arg2": "Orrin"}]
    tagger = NearestNeighbourTagger.train(
        [clause("Ina", "runs", "Orrin", repeated_relations=repeats)]
    )
    assert labels(tagger, NEW) == [("boss", "Ada", "Brill")]


def test_a_malformed_judgement_is_reported():
    with pytest.raises(RcmError, match='"judged" must be a list'):
        NearestNeighbourTagger.train([clause("Ina", "runs", "Orrin", judged=["boss"])])


@pytest.mark.parametrize("corpus", [[], CORPUS[2:], [replace(NEW, relations=None)]])
def test_a_corpus_without_relations_tags_nothing(corpus, tmp_path):
    NearestNeighbourTagger.train(corpus).save(tmp_path)
    assert labels(NearestNeighbourTagger.load(tmp_path), NEW) == []


def test_a_saved_tagger_is_reproducible_and_holds_no_text(tmp_path):
    for name in "ab":
        NearestNeighbourTagger.train(CORPUS).save(tmp_path / name)
    for path in (tmp_path / "a").iterdir():
        assert path.read_bytes() == (tmp_path / "b" / path.name).read_bytes()
    assert "Orrin" not in (tmp_path / "a" / "relations.json").read_text()
    with np.load(tmp_path / "a" / "relations.npz") as arrays:
        assert {array.dtype.kind for array in arrays.values()} <= {"u", "b"}
    assert labels(NearestNeighbourTagger.load(tmp_path / "a"), NEW) == [("boss", "Ada", "Brill")]


def test_the_store_is_bounded():
    assert len(NearestNeighbourTagger.train(CORPUS * 5, max_examples=7).features) == 7


@given(st.integers(0, 1000), st.integers(1, 2000))
def test_the_index_finds_a_stored_example_and_no_row_twice(seed, size):
    features = np.random.default_rng(seed).integers(0, 9, (size, WIDTH), dtype=np.uint16)
    rows, distance = Index(features).nearest(features[:20], 5)
    assert not distance[:, 0].any()
    assert all(len(set(row)) == len(row) for row in rows.tolist())
