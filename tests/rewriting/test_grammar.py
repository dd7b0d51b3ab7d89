import pytest
from hypothesis import given
from hypothesis import strategies as st
from output.marked import resolved

from rcm_rules.core.document import Tokens
from rcm_rules.core.errors import RcmError
from rcm_rules.rewriting.edits import rewrite


def replace_references(record, lang="en"):
    return rewrite(record, lang).text


CHANGED = [
    ("[Ina]1 sold [[her]1 boat]2. [Olle]3 paid [her]1.", "Ina sold Ina's boat. Olle paid Ina."),
    ("[Olle]1 bakes. [[His]1 first shop]2 was [Crumb]2.", "Olle's first shop was Crumb."),
    ("[Ina’s]1  dog saw [her]1 .", "Ina’s  dog saw Ina ."),
    ("[Ina’s]1 dog is [hers]1.", "Ina’s dog is Ina’s."),
    ("[Ina]1 left. Olle gave [her]1 the key to [her]1 boat.", "gave Ina the key to Ina's boat."),
    ("[Ina]1 has [a kiln]2. [She]1 fires [it]2. [It]2 is hot.", "fires the kiln. The kiln is hot."),
    ("[A kiln]1 broke. Olle mended [it]1.", "Olle mended the kiln."),
    ("[Old herons]1 wade. I like [them]1 and [their]1 legs.", "old herons and old herons' legs."),
    ("[<Ina> and Olle]1 met. [They]1're late.", "Ina and Olle are late."),
    ("[Two rowers]1 won. [They]1've left.", "The two rowers have left."),
    ("[The <United States>]1 says [it]1 won.", "says the United States won."),
    ("[*eBay]1 grew. [It]1 hired.", "eBay hired."),
    ("[McDonald's]1 grew. [Its]1 sales rose.", "McDonald's sales rose."),
    ("[Ina]1 ran. [She]1's late, [she]1's just been ill.", "Ina is late, Ina has just been ill."),
    ("[Ina]1 said [she]1'd left and [she]1'd call.", "Ina had left and Ina would call."),
    ("[Ina]1 said [she]1’ll go, as [she]1's finished.", "Ina will go, as she's finished."),
    ("[Ina]1 rows. [She]1 is [the mayor]1.", "Ina is the mayor."),
    ("[Ina]1 rows. [The mayor]1 won [the <mayor>'s]1 cup.", "Ina won Ina's cup."),
    ("[Ina]1 rows. [She]1 won, didn't [she]1?", "Ina won, didn't she?"),
    ('[Ina]1 ran. "[I]1 saw [her]1," [she]1 said.', '"I saw her," Ina said.'),
    ("[Ina]1 ran the '90s rowers' club. [She]1 won.", "Ina won."),
    ("[Ina]1 ran. [SHE]1 WON.", "INA WON."),
    ("[A <nurse> at Orrin]1 said [she]1 quit.", "said the nurse at Orrin quit."),
    ("[A <man> with a hat]1 came. [His]1 dog barked.", "The man's dog barked."),
    ("[[My]2 boat]1 leaks. [It]1 sank.", "My boat sank."),
    ("[Olle]2 met [[his]2 father]1. Ben liked [him]1.", "met Olle's father. Ben liked him."),
    ("[The able <Vice President>]1 spoke. [He]1 left.", "The Vice President left."),
    ("We know [<men> who complain]1. Ask [them]1.", "Ask the men."),
    ("[*Halden Ltd.]1 grew. We sold [it]1.", "We sold Halden Ltd."),
    ("[The <United States>]1 grew. We saw [it]1.", "We saw the United States."),
    ("[Mrs. <Lind>]1 left. [She]1 ran.", "Mrs. Lind ran."),
]
KEPT = [
    "[She]1 rows. [Her]1 oars are new.",
    "I read [author <Voss>]1. I read [author <Lind>]1.",
    "[Ina]1 met [Olle]2. [They]1 left and I saw [them]2.",
    "[Ina]1 wrote: [I]1 am here, and [you]1 are [my]1 guest.",
    "[His]1 name is [Olle]1.",
    "[Ina]1 hurt [herself]1.",
    "[Ina]1, [the mayor]1, [who]1 rows, won.",
    "[The mayor]1 is [Ina]1. [She]1's [Ina]1. [She]1 was called [Ina]1.",
    "[Ina]1 served as [the mayor]1 and beat [a fine rower]1.",
    "[Ina]1 rows. [The <mayor> of Orrin]1 won.",
    "[Ina]1 rows. [The mayor]1 of Orrin won.",
    "[Every rower]1 has [his]1 oar.",
    "[A rower]1 brings [his]1 or [her]1 oar.",
    "[A <man> who loves [his]1 dog]1 came.",
    '"[[My]2 boat]1 leaks," he said. [It]1 sank.',
    "[*Ina Voss**]1 rows. [She]1 won.",
    "[*Halden Manufac-\nturing]1 grew. [It]1 hired.",
    "[A kiln]1 came. [It]1's raining, and [it]1 is not clear whether [it]1 seems that way.",
    "[The <Chair>]1 spoke. Ask [the chair]1.",
    "The mr-[s]1 gene has [its]1 uses.",
    "[The rowers]1 won. [It]1 is odd.",
    "[Ina]1 ran. “[She]1 won.\nYes, [she]1 did.\n\n“And [she]1 left.”",
    "[Ina]1 ran. Olle said: '[She]1 won't win, [she]1 can't.'",
]


@pytest.mark.parametrize(("marked", "ending"), CHANGED)
def test_replaced(marked, ending):
    assert replace_references(resolved(marked)).endswith(ending)


@pytest.mark.parametrize("marked", KEPT)
def test_kept(marked):
    record = resolved(marked)
    assert replace_references(record) == record.document.text


def test_an_organisation_takes_no_plural_verb():
    record = resolved("[Orrin]1 cut [their]1 prices. [They]1 are keen.", {"1": "ORG"})
    assert replace_references(record) == "Orrin cut Orrin's prices. They are keen."


def test_a_modifier_names_its_entity_and_stays():
    record = resolved("A [Syrian]1 envoy said [it]1 agreed.")
    record.document.mentions[0].stands_for = "Syria"
    assert replace_references(record) == "A Syrian envoy said Syria agreed."


def test_tags_settle_what_words_alone_cannot():
    record = resolved("[Ina]1 : [she]1 's finished ; we let [her]1 row")
    words = record.document.text.split()
    starts = [sum(len(word) + 1 for word in words[:i]) for i in range(len(words))]
    ends = [start + len(word) for start, word in zip(starts, words, strict=True)]
    record.document.tokens = Tokens(words, starts, ends, [0] * len(words))
    record.document.tokens.xpos = ["NNP", ":", "PRP", "VBZ", "VBN", ":", "PRP", "VBD", "PRP", "VB"]
    record.document.tokens.deprel = ["dep"] * 3 + ["aux"] + ["dep"] * 6
    assert replace_references(record) == "Ina : Ina has finished ; we let Ina row"


def test_chinese():
    record = resolved("[*伊娜]1来了。[她]1说[自己]1和[其]1同事都好。")
    assert replace_references(record, "zh") == "伊娜来了。伊娜说自己和伊娜的同事都好。"


def test_japanese_with_omitted_subjects():
    record = resolved("[*イナ]1は来た。[その]1船を売った。寒い。")
    record.chains.zeros = {(10, 13): "m0", (14, 16): None}
    assert replace_references(record, "ja") == "イナは来た。イナの船を[イナが]売った。寒い。"


def test_an_omitted_subject_splits_no_phrase():
    record = resolved("[*イナ]1は来た。京都の画家だ。")
    record.chains.zeros = {(9, 12): "m0"}
    assert replace_references(record, "ja") == record.document.text


def test_an_unknown_language():
    with pytest.raises(RcmError, match="choose from en"):
        replace_references(resolved("x"), "fr")


PIECES = [
    "[Ina]1",
    "[she]1",
    "[her]2",
    "[[its]1 kiln]2",
    "[the mayor]1",
    "[*,]2",
    "'s",
    '"',
    " ",
    "is",
]


@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(["en", "zh", "ja"]))
def test_names_always_survive(pieces, lang):
    assert replace_references(resolved("".join(pieces)), lang).count("Ina") >= pieces.count(
        "[Ina]1"
    )


def test_a_name_with_no_head_loses_its_relative_clause():
    record = resolved("[*Lyon, where Ina lives]1, is hot. [It]1 is dry.")
    record.document.mentions[0].head = None
    assert replace_references(record).endswith(". Lyon is dry.")


QUOTED = [
    'Olle said "no. Then he said "[she]1 won" and left.',
    'Olle said no." Then he said "[she]1 won" and left.',
    'A 12" pipe burst. Olle said "[she]1 won".',
    'Olle said "no.\n\nThen he said "[she]1 won".',
    "Olle said “no. Then he said “[she]1 won”.",
    "Olle said “the “best” crew, and [she]1 led it”.",
    "Olle said “we rowed.\n\nThen [she]1 won.\n\nThat is all.”",
    'Olle said " no . Then he said " [she]1 won " .',
    "Olle said 'the rowers' coach saw [her]1'.",
    "Olle said ``[she]1 won''.",
    "Olle said «[she]1 won».",
]


@pytest.mark.parametrize("marked", QUOTED)
def test_a_quotation_stays_however_its_marks_pair_up(marked):
    record = resolved(f"[Ina]1 ran.\n\n{marked}\n\n[She]1 slept.")
    assert replace_references(record) == record.document.text.replace("She slept", "Ina slept")


def test_text_after_a_closed_quotation_is_rewritten():
    record = resolved('[Ina]1 said "no. Olle said "yes". [She]1 left.')
    assert replace_references(record).endswith("Ina left.")
