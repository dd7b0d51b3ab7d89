"""Transcripts, captions and e-mail: who says each "I", and to whom."""

import json
import re
from unicodedata import normalize

import pytest

import rcm_rules
from rcm_rules import formats
from rcm_rules.core.document import Document
from rcm_rules.formats.prose import prose_of


@pytest.fixture(scope="module")
def resolver():
    return rcm_rules.load()


def voices(result):
    tokens = result.document.tokens
    columns = zip(tokens.word, tokens.speaker, tokens.addressee, strict=True)
    return [(speaker, addressee) for word, speaker, addressee in columns if word == "I"]


TALK = "Ann Lee:\n\nI sold the boat.\n\nBo Ek:\n\nI know."
DIALOGUE = [("Ann Lee", "Bo Ek"), ("Bo Ek", "Ann Lee")]


@pytest.mark.parametrize(
    "line",
    [
        "{who}: {what}\n",
        "{who}: {what}\r\n\r\n",
        "{who}:\n{what}\n\n",
        "{who} (Lib., Harbour East): {what}\n",
        "[00:01:0{n}] {who}: {what}\n",
        "0:0{n} {who}: {what}\n",
        "00:0{n}\n{who}: {what}\n\n",
        "{who} (00:0{n}):\n{what}\n\n",
        "{who} [0:0{n}]: {what}\n",
        "{who}: [00:00:0{n}] {what}\n",
        "{who}   0:0{n}\n{what}\n\n",
        "[04/01/2027, 10:0{n}:22] {who}: {what}\n",
        "1/4/27, 10:0{n} AM - {who}: {what}\n",
        "- {who}: {what}\n",
        "{who}: {what} ",
        "{who} -- Harbour Master: {what}\n",
        "00:00:0{n} {who}\n{what}\n",
        "[{who}] 10:01:0{n}\n{what}\n\n",
        "[10:0{n}] <{who}> {what}\n",
        "10:01:0{n} From {who} to Everyone: {what}\n",
        "{who}:\xa0{what}\r",
        "**{who}:** {what}\n",
        "<p><b>{who}</b>: {what}</p>",
        "{n}\n00:00:0{n},000 --> 00:00:09,000\n{who}: {what}\n\n",
    ],
)
def test_a_transcript_in_any_layout(resolver, line):
    turns = [("Ann Lee", "I sold the boat."), ("Bo Ek", "I know.")]
    result = resolver("".join(line.format(n=n, who=a, what=b) for n, (a, b) in enumerate(turns)))
    assert prose_of(result.document).text.split() == TALK.split()
    assert voices(result) == DIALOGUE
    assert [result.words(m) for m in result.mentions if m.kind == "name"] == ["Ann Lee", "Bo Ek"]


@pytest.mark.parametrize(
    "label", ["The Chair", "SPEAKER 1", "Q", "Right Hon. Jo van Dam", "DR. EK", "Zoe\u0308 Ek"]
)
def test_a_label_is_one_mention(resolver, label):
    result = resolver(f"{label}: I agree.\nBo: Do you?\n{label}: I do.")
    assert [result.words(m) for m in result.mentions if m.start < len(label)] == [label]
    assert voices(result) == [(normalize("NFC", label), "Bo")] * 2


def test_a_speaker_has_a_head_without_the_letters_after_the_name(resolver):
    result = resolver("Ann Lee MP: I agree.\nBo Ek: I thank Ms. Lee.")
    assert result.text[slice(*result.mentions[0].head)] == "Ann Lee"
    assert list(map(result.words, result.clusters()[0])) == ["Ann Lee MP", "I", "Ms. Lee"]


def test_i_reaches_its_speaker_in_real_hearings(resolver, corpora):
    lines = (corpora / "en/raw/hearings.jsonl").read_text("utf-8").splitlines()
    reached = []
    for result in resolver.pipe(map(json.loads, lines[::120])):
        entity = {(m.start, m.end): result.chains.entity[m.id] for m in result.mentions}
        for turn in re.finditer(r"(?m)^([^:(\n]+?) ?(?:\(.*?\))?: (.*)", result.text):
            said = re.compile(r"\b(?:I|me|my)\b").finditer(result.text, *turn.span(2))
            reached += [entity.get(word.span()) == entity[turn.span(1)] for word in said]
    assert len(reached) > 20 and sum(reached) >= 0.95 * len(reached)


def test_a_sentence_runs_through_the_cues_of_webvtt(resolver, save):
    vtt = (
        "WEBVTT - Her film\n\nNOTE I checked it\n\nfirst\n00:01.000 --> 00:02.000 align:start\n"
        "<v.loud Ann Lee>I <i>sold</i></v>\n\n00:02.000 --> 00:03.000\n<v Ann Lee>the\n"
        "<00:02.500>boat.</v>\n\n00:03.000 --> 00:04.000\n<v Bo Ek>I&nbsp;know.\n"
    )
    [result] = resolver.pipe(formats.read(save("a.vtt", vtt)))
    assert (prose_of(result.document).text, voices(result)) == (TALK, DIALOGUE)


def test_the_narrator_resumes_after_a_quoted_exchange(resolver):
    story = "The boat lay on the shore all winter. " * 20
    result = resolver(f"{story}\n\nAnn: I row.\n\nBo: I sail.\n\nAnn: Good.\n\nThen I left.")
    assert [speaker for speaker, _ in voices(result)] == ["Ann", "Bo", ""]


@pytest.mark.parametrize(
    "form", ["WEBVTT\n\n0:01 --> 0:02\n<v {}>I row.", "From: {}\nTo: Bo\n\nI row."]
)
def test_a_speaker_with_an_accent_set_apart(resolver, form):
    result = resolver(form.format("Zoe\u0308 Ek"))
    assert list(map(result.words, result.clusters()[0])) == ["Zoe\u0308 Ek", "I"]


def test_a_deposition(resolver):
    result = resolver("Q. May I ask where?\nA. I was home.\nMR. EK: I object.")
    assert [speaker for speaker, _ in voices(result)] == ["Q", "A", "MR. EK"]


def test_given_turns_are_honoured_and_kept(resolver):
    turns = [{"start": 0, "end": 6, "speaker": "a"}, {"start": 7, "end": 13, "speaker": "b"}]
    result = resolver({"text": "I row. I run.", "turns": turns})
    assert (voices(result), result.to_dict()["turns"]) == ([("a", ""), ("b", "")], turns)


HEADER = 'From: Ann Lee <ann@example.org>\nTo: "Bo Ek" <bo@example.org>\nSubject: Re: Boats\n'
QUOTED = "I sold it.\n\nOn Mon, 4 Jan 2027 at 10:02, Bo Ek <bo@example.org> wrote:\n> I know.\n"


@pytest.mark.parametrize(
    "body",
    [
        QUOTED,
        QUOTED.replace("\n", "\r\n"),
        QUOTED.replace("> wrote", ">\nwrote"),
        QUOTED.replace("<bo", "<\nbo"),
        "I sold it.\n\nOn Jan 4, 2027, at 10:02 AM, Bo Ek wrote:\n\n> I\n> know.",
        "I sold it.\n\nOn 4 January, Bo Ek wrote:\n> I know.",
        "I sold it.\n\nOn Jan 4, 2027 at 10:02\u202fAM Bo Ek <b@example.org> wrote:\n> I know.",
        "I sold it.\n\nBo Ek writes:\n>I know.",
        "I sold it.\n\n-----Original Message-----\nFrom: Bo Ek [mailto:bo@example.org]\n"
        "Sent: Monday, January 4, 2027 10:02 AM\nTo: Ann Lee\nSubject: Boats\n\nI know.",
    ],
)
def test_a_quoted_reply_has_its_own_writer(resolver, save, body):
    [saved] = resolver.pipe(formats.read(save("a.eml", f"{HEADER}\n{body}")))
    for result in saved, resolver(f"{HEADER}\n{body}"):
        prose = prose_of(result.document)
        own, quoted = prose.text.index("I sold"), prose.text.rindex("I")
        assert voices(result) == DIALOGUE
        assert not any(sign in prose.text for sign in ("@", ">", "2027", "Re:", "--"))
        assert prose.edit(own, own + 1, "x") and not prose.edit(quoted, quoted + 1, "x")


def test_answers_between_quotations_two_deep(resolver):
    body = "Bo Ek wrote:\n> Cy Orr wrote:\n>> I rowed.\n> I ran.\n\nI swam.\n\n> I won.\n"
    speakers = [speaker for speaker, _ in voices(resolver(f"{HEADER}\n{body}"))]
    assert speakers == ["Cy Orr", "Bo Ek", "Ann Lee", "Bo Ek"]


@pytest.mark.parametrize(
    ("readers", "names"),
    [
        ("bo@example.org", ["bo@example.org"]),
        ('"Ek, Bo" <bo@example.org>, Cy O\'Orr <cy@example.org>', ["Ek, Bo", "Cy O'Orr"]),
        ("Ek, Bo; Orr, Cy", ["Ek, Bo", "Orr, Cy"]),
        ("Bo Ek, Cy Orr", ["Bo Ek", "Cy Orr"]),
    ],
)
def test_the_names_of_readers(readers, names):
    text = f"From: Ann\nTo: {readers}\n\nHello."
    header, body = prose_of(Document("d", text)).turns
    assert [text[start:end] for start, end in header.labels] == ["Ann", *names]
    assert body.addressee == (names[0] if len(names) == 1 else "")


def test_a_forwarded_message_is_read_after_the_first_version_with_words(resolver, save):
    body = (
        "--a\nContent-Type: multipart/alternative; boundary=b\n\n--b\n\n \n--b\n"
        "Content-Type: text/html\n\n<p>I sold it.\n--b--\n--a\nContent-Type: message/rfc822\n\n"
        "From: Bo Ek <bo@example.org>\nTo: Ann Lee <ann@example.org>\n\nI know.\n--a--\n"
    )
    path = save("a.eml", f"{HEADER}Content-Type: multipart/mixed; boundary=a\n\n{body}")
    assert voices(next(resolver.pipe(formats.read(path)))) == DIALOGUE


def test_an_mbox_is_decoded_and_a_bad_message_costs_no_other(resolver, save):
    start = "From ann@example.org Mon Jan  4 10:02:00 2027\n"
    messages = [
        "From: =?utf-8?q?Zo=C3=AB?= <z@example.org>\nContent-Type: text/plain; charset=cp1252\n"
        "Content-Transfer-Encoding: quoted-printable\n\nI like caf=E9s=\n.\n>From now on.\n",
        f"{HEADER}Content-Transfer-Encoding: base64\nContent-Type: text/plain;charset=utf8\n\n/w==",
        f'{HEADER}Content-Type: multipart/mixed; boundary="b"\n\n--b\nContent-Type: text/html\n\n'
        "<p>I sold it.<p>On Monday, Bo Ek wrote:<blockquote>I know.</blockquote>\n"
        "--b\nContent-Disposition: attachment\n\nI am a file.\n--b--\n",
    ]
    errors = []
    path = save("a.mbox", "".join(f"{start}{message}\n" for message in messages))
    first, last = resolver.pipe(formats.read(path, on_error=errors.append))
    assert first.text.strip().endswith("\n\nI like cafés.\nFrom now on.")
    assert (voices(first), voices(last)) == ([("Zoë", "")], DIALOGUE)
    assert (last.document.id, last.to_dict()["subject"]) == ("a-3", "Re: Boats")
    assert [error.diagnostics[0].line for error in errors] == [10]
