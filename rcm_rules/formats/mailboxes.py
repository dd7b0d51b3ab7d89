"""E-mail as it is saved: one message in an .eml file, or many in an mbox.

A document's text is the message as a person sees it: a short header, then the decoded body.
"""

import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage
from email.parser import BytesParser

from rcm_rules.core import files
from rcm_rules.core.document import Document, Record
from rcm_rules.formats.losses import Unread
from rcm_rules.formats.prose import Prose, html
from rcm_rules.formats.source import MAX_MARKUP, Result, Source, attempt

_SHOWN = ("From", "To", "Cc", "Date", "Subject")
_SEPARATOR = re.compile(rb"From \S+ .*\d\d:\d\d")
_ESCAPED = re.compile(rb"\A>(?=>*From )")


def read(source: Source) -> Iterator[Result]:
    for index, (line, data) in enumerate(_messages(source)):
        yield attempt(_document, source, data, line, index)


def _messages(source: Source) -> Iterator[tuple[int, bytes]]:
    stream, first, size = source.binary(), 1, 0
    lines: list[bytes] = []
    for number, line in enumerate(iter(lambda: stream.readline(MAX_MARKUP + 1), b""), 1):
        line = line.removeprefix(b"\xef\xbb\xbf")
        if (source.format == "mbox" or not lines) and _SEPARATOR.match(line):
            yield from [(first, b"".join(lines))] * bool(lines)
            lines, first, size = [], number, 0
        elif lines or line.strip():
            source.limit(size := size + len(line), first)
            lines.append(_ESCAPED.sub(b"", line) if source.format == "mbox" else line)
    yield from [(first, b"".join(lines))] * bool(lines)


def _document(source: Source, data: bytes, line: int, index: int) -> Record:
    try:
        message = BytesParser(policy=email.policy.default).parsebytes(data)
        header = {name: " ".join(str(message[name]).split()) for name in _SHOWN if message[name]}
        part = message.get_body(("plain", "html"))
        attachments = sum(1 for _ in message.iter_attachments())
        id = str(message["Message-ID"] or "").strip()
    # The standard parser lets these out on some malformed headers.
    except (AttributeError, IndexError, TypeError, ValueError, RecursionError):
        raise source.fault("the message's header is malformed", line) from None
    if "From" not in header:
        raise source.fault('the message has no "From:"', line, "for plain text, use --from text")
    body = _body(source, part, line) if isinstance(part, EmailMessage) else ""
    shown = {"Subject": header.get("Subject", "")}
    text = "".join(f"{name}: {value}\n" for name, value in (header | shown).items()) + "\n" + body
    extra = {name.lower(): value for name, value in header.items()} | (
        {"message_id": id} if id else {}
    )
    document = Document(source.default_id(index), text, extra=extra, markup="email", line=line)
    return Record(document, layout=Unread({"attachments": attachments}))


def _body(source: Source, part: EmailMessage, line: int) -> str:
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)  # a body is no multipart
    # Senders often declare these for what is really UTF-8 or Windows-1252.
    charset = part.get_content_charset()
    charset = source.encoding or {"us-ascii": None, "iso-8859-1": "cp1252"}.get(
        charset or "", charset
    )
    try:
        text = data.decode(charset or files.codec(data, guess=True)).replace("\r\n", "\n")
    except (LookupError, ValueError):
        raise source.fault(
            f"the message is not valid {charset}", line, files.TRY_ENCODING
        ) from None
    if part.get_content_subtype() == "html":
        return _as_plain_mail(html.read(Prose.of(text)))
    return text


def _as_plain_mail(prose: Prose) -> str:
    """With ">" before the lines of each block quote, as a plain-text reply has it."""
    quotations = [prose.place(turn.start, turn.end) for turn in prose.turns]
    return "".join(
        "> " * sum(start <= line.start() < end for start, end in quotations)
        + prose.spelled(line[0])
        for line in re.finditer(r".*\n|.+", prose.text)
    )
