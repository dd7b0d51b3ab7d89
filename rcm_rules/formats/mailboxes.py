"""E-mail as it is saved: one message in an .eml file, or many in an mbox.

A document's text is the message as a person sees it: a short header, then the decoded body.
"""

import email.policy
import re
from collections import Counter
from collections.abc import Iterator
from email.message import EmailMessage
from email.parser import BytesParser
from typing import Any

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
    unread: Counter[str] = Counter()
    try:
        message = BytesParser(policy=email.policy.default).parsebytes(data)
        extra = {name.lower(): value for name, value in _header(message).items() if value}
        if id := message["Message-ID"]:
            extra["message_id"] = str(id).strip()
        text = _shown(source, message, line, unread)
    # The standard parser lets these out on some malformed headers.
    except (AttributeError, IndexError, TypeError, ValueError, RecursionError):
        raise source.fault("the message's header is malformed", line) from None
    if not message.keys():
        raise source.fault("the message has no header", line, "for plain text, use --from text")
    document = Document(source.default_id(index), text, extra=extra, markup="email", line=line)
    return Record(document, layout=Unread(unread))


def _header(message: EmailMessage) -> dict[str, str]:
    header = {name: " ".join(str(message[name]).split()) for name in _SHOWN if message[name]}
    return header | {"Subject": ""} if header.keys() == {"From"} else header


def _shown(source: Source, message: EmailMessage, line: int, unread: Counter[str]) -> str:
    header = "".join(f"{name}: {value}\n" for name, value in _header(message).items())
    return header + "\n" + "\n\n".join(_texts(source, message, line, unread))


def _texts(source: Source, part: Any, line: int, unread: Counter[str]) -> Iterator[str]:
    """The parts that a mail program shows, forwarded messages among them."""
    kind = part.get_content_type()
    if kind == "message/rfc822" and part.is_multipart():
        yield from (_shown(source, inner, line, unread) for inner in part.get_payload())
    elif kind == "multipart/alternative" and part.is_multipart():
        plain_first = sorted(part.iter_parts(), key=lambda p: p.get_content_type() != "text/plain")
        versions = ("\n\n".join(_texts(source, inner, line, unread)) for inner in plain_first)
        yield next(filter(str.strip, versions), "")
    elif part.get_content_maintype() == "multipart" and part.is_multipart():
        for inner in part.iter_parts():
            yield from _texts(source, inner, line, unread)
    elif kind in ("text/plain", "text/html") and not part.is_attachment():
        yield _body(source, part, line)
    else:
        unread["attachments"] += 1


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
