import pytest

from rcm_rules.core.document import Relation
from rcm_rules.core.entity_types import category
from rcm_rules.core.errors import RcmError
from rcm_rules.relations.mapping import load_mapping
from rcm_rules.relations.ontology import load_ontology, shipped_ontologies


def test_the_shipped_ontologies():
    sizes = {o.name: (len(o.types), sum(map(len, o.types.values()))) for o in shipped_ontologies()}
    assert sizes == {
        "ace2004": (7, 22),
        "ace2005": (6, 18),
        "knowledgenet": (15, 0),
        "re3d": (10, 0),
        "tne": (24, 0),
    }
    assert load_ontology("tne").knows("on")


def test_labels_and_symmetry():
    ace = load_ontology("ace2004")
    assert ace.knows("DISC") and ace.knows("ART/Other") and not ace.knows("PHYS/Other")
    assert ace.is_symmetric("PER-SOC/Family") and ace.is_symmetric("PHYS/Near")
    assert not ace.is_symmetric("PHYS") and not ace.is_symmetric("mine")


@pytest.mark.parametrize("name", ["ace2005", "knowledgenet", "re3d"])
def test_shipped_mappings_rename_only_labels_that_exist(name):
    assert set(load_mapping(name).targets) <= set(load_ontology(name).labels)


def test_a_mapping_renames_swaps_and_passes_the_rest():
    mapping = load_mapping("knowledgenet")
    chief = mapping.apply(Relation("CEO", "firm", "person"))
    assert chief == Relation("EMP-ORG", "person", "firm", "Employ-Executive")
    date = Relation("DATE_OF_BIRTH", "a", "b")
    assert mapping.apply(date) is date


def test_a_users_mapping_as_windows_saves_it(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_bytes("\ufefflabels:\r\n  on: PHYS/Located\r\n".encode())
    assert load_mapping(path).apply(Relation("on", "a", "b", "top")).label == "PHYS/Located"


@pytest.mark.parametrize(
    ("load", "text", "faults"),
    [
        (load_ontology, "", [(1, "expected")]),
        (load_ontology, "types: [a\n", [(2, "not valid YAML")]),
        (
            load_ontology,
            "types:\n  A: [x]\n  A: [y]\nsymetric: [A]",
            [(3, "twice"), (4, '"symmetric"')],
        ),
        (load_ontology, "types:\n  Kin: []\nsymmetric: [Kim]", [(3, 'did you mean "Kin"')]),
        (load_mapping, "to: ace2004\nlabels:\n  a: PHYS/Locatd", [(3, '"PHYS/Located"')]),
        (load_mapping, "to: ace204\nlabels:\n  a: b", [(1, '"ace2004"')]),
        (
            load_mapping,
            "labels:\n  a: {label: b, swap: maybe}\n  c:",
            [(2, "true or"), (3, "word")],
        ),
    ],
)
def test_faults_have_places(tmp_path, load, text, faults):
    path = tmp_path / "bad.yaml"
    path.write_text(text)
    with pytest.raises(RcmError) as caught:
        load(path)
    for diagnostic, (line, words) in zip(caught.value.diagnostics, faults, strict=True):
        assert diagnostic.line == line and words in str(diagnostic)


def test_categories():
    labels = ["PER", "Organisation", "GPE", "DATE", "animal", "PER.NAM", "WORK_OF_ART", "?", None]
    assert " ".join(map(category, labels)) == (
        "person organization place time animal person abstract unknown unknown"
    )
