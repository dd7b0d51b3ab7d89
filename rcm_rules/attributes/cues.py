"""Attributes that rest on a language's own knowledge of names, nouns, clauses and speech.

Only English fills their columns. In other languages they are false or "".
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from rcm_rules.attributes.mention import of_mention
from rcm_rules.attributes.pair import clash
from rcm_rules.tables.registry import Attribute, Type, register, registrar

if TYPE_CHECKING:
    from rcm_rules.tables.mentions import MentionTable
    from rcm_rules.tables.pairs import PairTable

# They are there for rules. First passes and the miner keep to what they were measured with.
wording = registrar("Wording", learned=False)
syntax = registrar("Syntax", learned=False, among_candidates=True)
speech = registrar("Speech", learned=False)
NATURES = ("person", "organization", "place", "thing", "")


def _own(name: str, type: type = int) -> Callable[["MentionTable"], np.ndarray]:
    return lambda table: table.own(name).astype(type, copy=False)


for _name, _doc in (
    ("full_name", 'The fullest form of its name in the document, or "" if several fit.'),
    ("given_name", 'A person\'s given name, from the `full_name`, or "".'),
    ("surname", 'A person\'s surname, from the `full_name`, or "".'),
    ("code", 'What sets it apart in a series ("4" in "Section 4", "kt410", "jr"), or "".'),
):
    of_mention(_name, Type.STRING, _doc, _own(_name, np.int32), lower_case=True, learned=False)


def _sex(table: "MentionTable") -> np.ndarray:
    """A mention rule that sets another `gender` has the last word."""
    sex = table.own("sex")
    settled: np.ndarray = sex * ((table["gender"] == sex) | table.equals("gender", "unknown"))
    return settled


def _nature(table: "MentionTable") -> np.ndarray:
    nature = table.own("nature")
    personal = nature == table.vocabulary.code("person")
    agreed = (personal == table.equals("category", "person")) | table.equals("kind", "pronoun")
    settled: np.ndarray = nature * agreed
    return settled


def _voice(table: "MentionTable") -> np.ndarray:
    """Outside quotations, a speaker that is given or set by a mention rule comes first."""
    return np.where(table["quoted"] | (table["speaker"] == 0), table.own("voice"), table["speaker"])


_SETTLED = {"sex": _sex, "voice": _voice}
for _name, _doc, _compute, _values in (
    ("sex", 'Its `gender` where the words leave no doubt, or "".', _sex, ("male", "female", "")),
    ("nature", 'What it is where the words leave no doubt, or "".', _nature, NATURES),
):
    of_mention(_name, Type.STRING, _doc, _compute, values=_values, learned=False)
for _name, _doc in (
    ("namesake", 'The text calls it another bearer of its name: "a different Chen Yu".'),
    ("in_name", 'It ends a longer name, as in "the Center for Sleep Research".'),
    ("firm_noun", 'Its noun can stand for a firm, as "lender" and "drugmaker" can.'),
    ("main_subject", "It is the whole subject of its sentence's main clause."),
    ("speaks", "It is named as the speaker of a quotation."),
    ("attributed", "It stands in a quotation whose speaker is named."),
    ("is_label", "It is the name of the speaker whose turn it stands in."),
):
    of_mention(_name, Type.BOOLEAN, _doc, _own(_name, bool), learned=False)


def _both(pairs: "PairTable", name: str) -> tuple[np.ndarray, np.ndarray]:
    table = pairs.mentions
    column = table.derive(_SETTLED[name]) if name in _SETTLED else table.own(name)
    return column.take(pairs.antecedent), column.take(pairs.anaphor)


def _differ(pairs: "PairTable", name: str) -> np.ndarray:
    return clash(*_both(pairs, name), 0)


def _same(pairs: "PairTable", name: str) -> np.ndarray:
    left, right = _both(pairs, name)
    return (left == right) & (left != 0)


def _steps_back(pairs: "PairTable") -> np.ndarray:
    return (pairs.antecedent - pairs.anaphor).astype(np.int32)


def _back(pairs: "PairTable", name: str) -> np.ndarray:
    """Whether the anaphor's column points at the antecedent."""
    return pairs.mentions.own(name).take(pairs.anaphor) == pairs.derive(_steps_back)


def _ahead(pairs: "PairTable", name: str) -> np.ndarray:
    return pairs.mentions.own(name).take(pairs.antecedent) == -pairs.derive(_steps_back)


def _of_column(
    name: str, test: Callable[["PairTable", str], np.ndarray], column: str, group: str, doc: str
) -> None:
    compute = lambda pairs: test(pairs, column)  # noqa: E731
    # What holds only within a sentence need not be looked for beyond the candidates.
    options: dict[str, Any] = {"learned": False, "among_candidates": group == "Syntax"}
    register(Attribute(name, Type.BOOLEAN, doc, compute, group, **options))


for _row in (
    ("same_full_name", _same, "full_name", "Wording", "They are forms of one `full_name`."),
    ("full_names_differ", _differ, "full_name", "Wording", "Each has another `full_name`."),
    ("given_names_differ", _differ, "given_name", "Wording", "Each has another `given_name`."),
    ("surnames_differ", _differ, "surname", "Wording", "Each has another `surname`."),
    ("naming", _back, "alias_of", "Wording", 'It is the antecedent\'s name: "a dog called Rex".'),
    ("sex_clash", _differ, "sex", "Agreement", "Both have a known `sex`, and they differ."),
    ("same_list", _same, "list", "Syntax", "They are items of one list."),
    (
        "own_subject",
        _back,
        "binder",
        "Syntax",
        "The anaphor is an object or reflexive, and the antecedent its verb's subject, "
        "written or understood.",
    ),
    (
        "nearest_commander",
        _back,
        "local_subject",
        "Syntax",
        "The antecedent is the nearest subject that `c_commands` the anaphor.",
    ),
    (
        "parallel_object",
        _back,
        "parallel_object",
        "Syntax",
        'They are objects of verbs with one subject: "washed the plums and ate them".',
    ),
    ("possesses", _ahead, "possessor", "Syntax", "The anaphor is the antecedent's possessor."),
    (
        "first_conjunct",
        _back,
        "first_conjunct",
        "Syntax",
        'They stand as "Otto" and "his" do in "Otto and his wife".',
    ),
    ("said_by_antecedent", _back, "said_by", "Speech", "The antecedent says the anaphor."),
    ("said_by_anaphor", _ahead, "said_by", "Speech", "The anaphor says the antecedent."),
    ("said_to_antecedent", _back, "said_to", "Speech", "The anaphor is said to the antecedent."),
    ("said_to_anaphor", _ahead, "said_to", "Speech", "The antecedent is said to the anaphor."),
):
    _of_column(*_row)


@syntax()
def c_commands(pairs: "PairTable") -> np.ndarray:
    """The anaphor is a name or a pronoun, and the antecedent is the subject of its clause or of
    the clause that holds that one."""
    return pairs.column("nearest_commander") | _back(pairs, "higher_subject")


@wording()
def codes_differ(pairs: "PairTable") -> np.ndarray:
    """They have two `code`s of one series, as "Room 12" and "Room 14" do."""
    return _differ(pairs, "code") & np.equal(*_both(pairs, "series"))


@wording()
def modifiers_contrast(pairs: "PairTable") -> np.ndarray:
    """They have one lemma, and modifiers that exclude each other, such as "old" and "new"."""
    found = np.logical_and(*_both(pairs, "scales"))
    if (rows := np.flatnonzero(found & pairs.column("same_lemma"))).size:
        ends, bags = (pairs.antecedent[rows], pairs.anaphor[rows]), pairs.mentions.bags
        rows = rows[bags("scales").shared(*ends) > bags("places").shared(*ends)]
    found[:] = False
    found[rows] = True
    return found


@wording()
def unrelated_nouns(pairs: "PairTable") -> np.ndarray:
    """The dictionary has both nouns, and in no common sense is one the other or a sort of it."""
    senses = pairs.mentions.own("senses")
    if senses.ndim == 1:
        return np.zeros(len(pairs), bool)
    listed = senses[:, 1] > 0
    found = listed[pairs.antecedent] & listed[pairs.anaphor]
    rows = np.flatnonzero(found)
    left, right = (senses.T.take(side[rows], 1) for side in (pairs.antecedent, pairs.anaphor))
    nested = (left[::2, None] <= right[None, 1::2]) & (right[None, ::2] <= left[1::2, None])
    found[rows] = ~nested.any((0, 1))
    return found


def _known_voices(pairs: "PairTable") -> np.ndarray:
    unknown = pairs.mentions.vocabulary.code("?")
    left, right = _both(pairs, "voice")
    return (left != unknown) & (right != unknown)


@speech()
def same_voice(pairs: "PairTable") -> np.ndarray:
    """Both are the narrator's words, or a given speaker's, or quoted from one speaker."""
    return np.equal(*_both(pairs, "voice")) & pairs.derive(_known_voices)


@speech()
def voices_differ(pairs: "PairTable") -> np.ndarray:
    """It is known who says each, and it is not the `same_voice`. The two may yet be one person."""
    return np.not_equal(*_both(pairs, "voice")) & pairs.derive(_known_voices)


def _given_voices(table: "MentionTable") -> np.ndarray:
    """Those of quotations begin with "#", or are "?"."""
    column = table.derive(_voice)
    voices, places = table.vocabulary.distinct(column)
    given: np.ndarray = column * np.array([voice[:1] not in "#?" for voice in voices], bool)[places]
    return given


@speech()
def speakers_differ(pairs: "PairTable") -> np.ndarray:
    """They stand in the turns of two speakers, who are given or named by labels."""
    voices = pairs.mentions.derive(_given_voices)
    return clash(voices[pairs.antecedent], voices[pairs.anaphor], 0)
