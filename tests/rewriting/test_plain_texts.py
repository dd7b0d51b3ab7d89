"""Short texts through the embedded model. The expected readings are model-labelled."""

import pytest

NAMES = [
    "Norvik Dental",
    "Apex Veterinary",
    "Golden Harbour Logistics Ltd.",
    "Blue Ridge Medical",
    "Tarn Electric",
    "Kestrel Global",
    "Osk Marine Services",
    "Pellam Financial",
    "Green Valley Foods Inc.",
    "Arden Digital",
    "Northern Optical",
    "Delta Chemical Corp.",
    "Royal Tolvik Mutual",
    "Quill Legal",
    "Brandt & Sons",
    "First Coastal",
    "Iron Gate Capital LLC",
    "Halden International",
    "Solway Pharmaceutical",
    "Redfern Industrial Co.",
]
FRAMES = [
    "{} has doubled its prices.",
    "Last year {} closed its Oslo office.",
    "{}, a unit of Carrow Group, sold its trucks.",
    "Shares of {} fell after it cut its forecast.",
]
SPEAKERS_OWN = [
    ("My aunt runs a farm. She grows barley.", "My aunt grows"),
    ("My brother lives in Leeds. He drives a bus.", "My brother drives"),
    ("Our neighbour is a nurse. She works nights.", "Our neighbour works"),
    ("I called my sister. She was asleep.", "My sister was"),
    ("We met our lawyer on Monday. He advised us to wait.", "Our lawyer advised"),
    ("My parents retired in May. They bought a boat.", "My parents bought"),
    ("My grandmother was a pilot. I admired her.", "admired my grandmother."),
    ("Our daughter turned ten. Her party was loud.", "Our daughter's party"),
    ("My uncle sold his house.", "sold my uncle's house"),
    ("Your father rang. He wants a word.", "Your father wants"),
    ("Our customers pay monthly. They like the plan.", "Our customers like"),
    ("My old teacher wrote to me. She has moved to Cork.", "My old teacher has"),
    ("My son plays chess. He's good at it.", "My son is good"),
    ("Our landlord came by. We paid him.", "paid our landlord."),
    ("My wife said that she would drive.", "that my wife would"),
    ("My cousins own a bar. Their beer is cheap.", "My cousins' beer"),
    ("Our mother taught music. She loved Bach.", "Our mother loved"),
    ("Yesterday my niece lost her phone.", "lost my niece's phone"),
    ("My doctor is away. He returns on Friday.", "My doctor returns"),
    ("Our engineers found the leak, and they fixed it.", "and our engineers fixed"),
]
HER_AS_OBJECT = [
    "Carl took her home.",
    "Carl sent her flowers.",
    "Carl gave her money.",
    "Carl made her laugh.",
    "Carl let her drive.",
    "Carl watched her dance.",
    "Carl heard her cry.",
    "Carl called her back.",
    "Carl followed her upstairs.",
    "Carl phoned her last night.",
    "Carl offered her coffee.",
    "Carl taught her French.",
    "Carl owes her rent.",
    "Carl will help her study.",
    "Carl wished her luck.",
    "The board elected her president.",
    "Carl carried her home.",
    "Carl is buying her lunch.",
    "Carl visits her every week.",
    "Carl kept her company.",
]
PLAIN = [
    ("Nora Quist designs bridges. She lives in Bergen.", "Nora Quist lives"),
    ("Hugo Brandt resigned. His deputy took over.", "Hugo Brandt's deputy"),
    ("Alice Moor wrote two novels. Critics praised her.", "praised Alice Moor."),
    ("David Roe is ill. He'll return in June.", "David Roe will return"),
    ("Karen and Paul bought a flat. They moved in May.", "Karen and Paul moved"),
    ("Lucy and Tom argued. They've made up since.", "Lucy and Tom have made"),
    ("Tallis Motors recalled 900 cars. It blamed faulty brakes.", "Tallis Motors blamed"),
    ("Osk Bank raised its fees.", "raised Osk Bank's fees"),
    ("The museum opened in 1990. It holds 400 paintings.", "The museum holds"),
    ("The nurses went on strike. They want higher pay.", "The nurses want"),
    ("A woman called the police. She had heard shots.", "The woman had heard"),
    ("Mr. Pike keeps goats. He sells cheese.", "Mr. Pike sells"),
    ("Dr. Elena Marsh said she was pleased.", "said Elena Marsh was"),
    ("Portugal cut its taxes.", "cut Portugal's taxes"),
    ("Simon Moss scored twice. Fans cheered him.", "cheered Simon Moss."),
    ("Dalby Pharma said it would appeal.", "said Dalby Pharma would"),
    ("Julia Penn sold her shares.", "sold Julia Penn's shares"),
    ("The farmers lost their crops.", "lost the farmers' crops"),
    ("Oliver Shaw was born in York. He studied law. He died in 1950.", "Oliver Shaw died"),
    ("Kestrin Rail ordered six trains. It expects more passengers.", "Kestrin Rail expects"),
    ("Mary Smith runs a bakery. She opened it in May.", "Mary Smith opened the bakery in"),
]
KNOWN_GAPS = ("Anna met",)


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_taken_whole(resolver, name):
    results = resolver.pipe(frame.format(name) for frame in FRAMES)
    taken = [edit.text for result in results for edit in result.rewritten(min_score=0.5).edits]
    ours = [text for text in taken if set(text.removesuffix("'s").split()) & set(name.split())]
    assert ours and all(text.startswith(name) for text in ours)


@pytest.mark.parametrize("sentence", HER_AS_OBJECT)
def test_her_as_an_object_never_becomes_an_owner(resolver, sentence):
    text = resolver(f"Anna was alone. {sentence}").resolved_text(min_score=0)
    assert "Anna's" not in text


@pytest.mark.parametrize(("text", "part"), SPEAKERS_OWN + PLAIN)
def test_a_plain_text_is_rewritten(resolver, request, text, part):
    request.applymarker(
        pytest.mark.xfail(text.startswith(KNOWN_GAPS), reason="too unsure", strict=True)
    )
    assert part in resolver(text).resolved_text()


@pytest.mark.parametrize(
    "text",
    [
        "Anna met Maria. She smiled.",
        "The council rejected the plan. It was a mistake.",
        "Olle bought a kiln. It is raining.",
        "Tom phoned Ben after he had left.",
    ],
)
def test_a_doubtful_pronoun_stays(resolver, request, text):
    request.applymarker(
        pytest.mark.xfail(text.startswith(KNOWN_GAPS), reason="too sure", strict=True)
    )
    assert resolver(text).resolved_text() == text
