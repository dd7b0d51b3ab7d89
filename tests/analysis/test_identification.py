"""Text in another language, or too long for the memory, is refused by document."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from harbours import NEWS, write

from rcm_rules import load
from rcm_rules.analysis.language import Language
from rcm_rules.core.errors import RcmError
from rcm_rules.languages.identification import not_chinese, not_english, not_japanese

GERMAN = "Die Ärztin kam spät nach Hause. Sie hatte ihren Schlüssel vergessen und war sehr müde."
CHINESE = "王芳在一家银行工作。她说这份工作很辛苦。"
JAPANESE = "花子は銀行で働いている。彼女は毎朝早く起きる。"
ENGLISH = "Ina works at a bank. She says that the work is hard."
KOREAN = "민수는 은행에서 일한다. 그는 매일 아침 일찍 일어난다."
RUSSIAN = "Анна работает в банке. Она встаёт очень рано."


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (GERMAN, "German"),
        ("Anna hat einen Hund. Sie liebt ihn.", "German"),
        (f'Er sang "The House of the Rising Sun". {GERMAN}', "German"),
        ("Marie a acheté un vélo. Elle le prend pour aller au bureau.", "French"),
        ("Lucía compró una casa. Ella vive allí con su hermano.", "Spanish"),
        ("Giulia ha comprato una barca. Lei la usa con il suo cane.", "Italian"),
        ("Joana comprou um barco. Ela não sabe nadar muito bem.", "Portuguese"),
        ("Sanne heeft een fiets gekocht. Zij rijdt er elke dag op naar haar werk.", "Dutch"),
        ("Elin köpte en båt. Hon seglar den varje helg med sin bror.", "Swedish"),
        ("Kasia kupiła rower. Jest z niego bardzo zadowolona, ale jej brat nie.", "Polish"),
        ("Ayşe yeni bir bisiklet aldı ve onu çok seviyor.", "Turkish"),
        ("Aino osti veneen, mutta hän ei osaa purjehtia.", "Finnish"),
        ("Sari membeli sebuah sepeda dan dia sangat senang dengan itu.", "Indonesian"),
        (
            "Irakaslea goizean goiz iritsi zen eskolara. Ikasleei matematika irakatsi zien eta "
            "gero etxera itzuli zen oinez. Bidean lagun zahar batekin topo egin zuen plazan.",
            "another language",
        ),
        ('"Wo bist du?", fragte sie ihn. "Hier", sagte er und lachte.', "German"),
        ("L'avocate est arrivée. Elle a salué son client.", "French"),
        ("Le maire a démissionné hier. Il quitte la ville.", "French"),
        ("Pedro vio a su hermana. Ella estaba cansada y se fue.", "Spanish"),
        ("Petr koupil auto. Je to jeho první, ale není nové.", "Czech"),
        ("Lan mua một chiếc xe. Cô ấy rất thích nó.", "Vietnamese"),
        (RUSSIAN, "Cyrillic"),
        (KOREAN, "Korean"),
        ("Η Μαρία δουλεύει στην τράπεζα και ξυπνάει νωρίς.", "Greek"),
        ("تعمل ليلى في مصرف وهي تستيقظ مبكرا.", "Arabic"),
        ("สมชายทำงานที่ธนาคารและเขาตื่นเช้าทุกวัน", "Thai"),
        (CHINESE, "Chinese"),
        (JAPANESE, "Japanese"),
        pytest.param(200 * f"{GERMAN} ", "German", id="long"),
    ],
)
def test_english_refuses_and_names_other_languages(text, found):
    assert found in not_english(text)[0]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "lol @ina. her",
        "Voss resigned.",
        "北京",
        "Ina met 李明.",
        "Анна Петрова, Иван Сергеевич Орлов, Ina Voss",
        "Ursula von der Leyen, Ludwig van Beethoven, Charles de Gaulle, Oscar de la Renta",
        "Rio de Janeiro beat Santiago de los Caballeros, El Paso, La Paz and Las Vegas",
        f'Voss replied: "{GERMAN} {GERMAN}"',
        f"Voss wrote:\n> {GERMAN}\n> {GERMAN}",
        f"The sign at the door had this to say. {GERMAN}",
        f"She read out “{RUSSIAN}”",
        f"Mori said: 「{JAPANESE}」 and then he left the room.",
        "A certain je ne sais quoi marks the film.",
        "Ina ordered chili con carne, café au lait, pico de gallo.",
        "for el in els:\n    if el.id in seen: del seen[el.id]\n    os.remove(el.path)",
        "SELECT de, la, un FROM t WHERE en = 1 ORDER BY el DESC;",
        "Pt denies fever, chills, nausea. Lungs clear bilaterally. Abdomen soft, nontender.",
        "troponin 5 ng, na 140, k 4, cl 100, repeat tomorrow",
        "45 yr old male, ac joint pain, left side",
        "let w, z denote vectors; see Smith et al. 2004, figure below",
        "um er um ja ok er right so um yeah",
        "ha ha ma lol si si come over",
        "pre order pro tickets now, med size, var colours",
        "MAYOR QUITS AMID PROBE; COUNCIL MEETS MONDAY",
        "flour, sugar, butter, eggs, milk, vanilla, salt, baking powder, dulce de leche",
        "sudo apt install sed && sed -i s/a/b/ x && ls -la && su root && du -h",
        "Quercus robur, Fagus sylvatica, Betula pendula, Pinus sylvestris, Picea abies",
        "Habeas corpus granted; res ipsa loquitur rejected; quid pro quo unproven.",
        "¯\\_(ツ)_/¯ whatever lol",
        "α = 0.05, β = 0.2, γ = 1, δ = 3, ε = 0.1",
        "Smith et al. 2004; Lee et al. 2010; in vivo, ex vivo, de novo, in situ",
    ],
)
def test_short_texts_names_code_and_quotations_pass(text):
    assert not_english(text) is None


@pytest.mark.parametrize(
    ("check", "own", "others"),
    [
        (not_chinese, [CHINESE, "Apple 发布了 iPhone 15 Pro Max。", "Orrin Inc."], [JAPANESE]),
        (not_japanese, [JAPANESE, "東京都知事選挙開票結果一覧", "npm install を実行"], [CHINESE]),
    ],
)
def test_chinese_and_japanese_refuse_other_languages(check, own, others):
    assert not any(map(check, own))
    for text in (*others, ENGLISH, GERMAN, KOREAN, RUSSIAN, f"{ENGLISH} {ENGLISH} 北京"):
        assert check(text)


def test_no_english_corpus_is_refused(corpora):
    refused = [
        data["id"]
        for path in corpora.glob("en/*/*.jsonl")
        for data in map(json.loads, path.read_bytes().splitlines())
        if not_english(data["text"])
    ]
    assert refused == ["kn_3443"]  # which is in French


@pytest.mark.parametrize("command", [["resolve"], ["audit", "--to", "json"]])
def test_the_other_documents_are_kept(command, rcm, tmp_path):
    good = json.loads(NEWS.read_text("utf-8").splitlines()[0])
    run = rcm(*command, path := write(tmp_path / "a.jsonl", [{"id": "de", "text": GERMAN}, good]))
    assert run.status == 2 and json.loads(run.out)
    assert run.err.startswith(
        f'{path}:1: document "de" is not in English, but seems to be in German'
    )


def test_a_document_beyond_the_limit_is_refused_unread(monkeypatch):
    resolver = load()
    with pytest.raises(RcmError, match=r"more than [\d,]+ words and marks"):
        resolver("Ina met Olle. " * 1_300_000)
    monkeypatch.setattr(Language, "most_words", 8)
    assert resolver("Ina met Olle." + " " * 20 + "She was glad.").clusters()


@pytest.mark.parametrize(
    ("lang", "text", "needs"),
    [("en", ENGLISH, "re"), ("zh", CHINESE, "rjieba"), ("ja", JAPANESE, "ja_ginza")],
)
def test_one_resolver_serves_several_threads(lang, text, needs):
    pytest.importorskip(needs)
    resolver, texts = load(lang=lang), [text * (1 + n % 4) for n in range(16)]
    with ThreadPoolExecutor(4) as threads:
        together = [result.clusters() for result in threads.map(resolver, texts)]
    assert together == 4 * [resolver(text).clusters() for text in texts[:4]]
