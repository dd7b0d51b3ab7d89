"""JSON files: their objects, and the values in those checked one by one."""

import json
import math
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Any

from rcm_rules.core.document import Record, Span, Tokens
from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean
from rcm_rules.formats import records
from rcm_rules.formats.source import Result, Source, attempt
from rcm_rules.formats.words import guess_sentences

Parse = Callable[[Any, str], Record]  # takes an object, and the id to use if it has none

_NAMES: dict[type, str] = {str: "a string", list: "a list", dict: "an object"}
# An array of documents, or an object laid out over many lines.
_ONE_VALUE = re.compile(r'\s*(\[\s*[{\]]|\{[ \t]*[\r\n]\s*")')
_BETWEEN = re.compile(r"[\s,\[\]]*")
# Data frames export a missing value as NaN.
_DECODER = json.JSONDecoder(parse_constant=lambda name: None)


def read_objects(source: Source, parse: Parse) -> Iterator[Result]:
    reader = _read_whole if _ONE_VALUE.match(source.head) else _read_lines
    return reader(source, parse)


def _read_lines(source: Source, parse: Parse) -> Iterator[Result]:
    filled = ((number, line) for number, line in source.lines() if line.strip())
    for index, (number, line) in enumerate(filled):
        yield attempt(_read_line, source, parse, line.rstrip(), number, index)


def _read_line(source: Source, parse: Parse, line: str, number: int, index: int) -> Record:
    source.check(line, number)
    data, end = _decode(source, line, len(line) - len(line.lstrip()), number)
    if end < len(line):
        message = "more follows the JSON value"
        raise RcmError(Diagnostic(message, source.name, number, end + 1, "put one on each line"))
    return _located(source, parse, data, number, index)


def _read_whole(source: Source, parse: Parse) -> Iterator[Result]:
    text, start, end, number, index = source.text(), 0, 0, 1, 0
    while (gap := _BETWEEN.match(text, end)) and gap.end() < len(text):
        number, start = number + text.count("\n", start, gap.end()), gap.end()
        data, end = _decode(source, text, start, 1)
        yield attempt(_located, source, parse, data, number, index)
        index += 1
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        raise source.fault("the list of documents is never closed", number, "is it cut short?")


def _decode(source: Source, text: str, start: int, number: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        message = f"not valid JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}"
        line = number + error.lineno - 1
        raise RcmError(Diagnostic(message, source.name, line, error.colno)) from None
    except (ValueError, RecursionError):
        raise source.fault("the JSON nests too deeply or has an endless number", number) from None


def _located(source: Source, parse: Parse, data: Any, number: int, index: int) -> Record:
    try:
        if source.text_field and _is_record(data, source.text_field):
            data = records.as_document(data, source.text_field)
        record = parse(data, source.default_id(index))
    except RcmError as error:
        placed = (replace(fault, path=source.name, line=number) for fault in error.diagnostics)
        raise RcmError(*placed) from None
    record.document.line = number
    return record


def _is_record(data: Any, text_field: str) -> bool:
    """A document that rcm wrote has its text in "text", wherever its record had it."""
    if not isinstance(data, dict):
        return False
    mentions = data.get("mentions")
    is_ours = isinstance(mentions, list) and all(type(m) is dict and "start" in m for m in mentions)
    return not (is_ours and "text" in data and (text_field == "text" or text_field not in data))


def line(data: dict[str, Any]) -> str:
    """One line, even for tools that also break lines at Unicode's separators."""
    text = json.dumps(data, ensure_ascii=False, check_circular=False)
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text + "\n"


def others(data: dict[str, Any], known: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key not in known}


def shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=repr)
    return text if len(text) <= 40 else text[:37] + "..."


def typed(value: Any, kind: type, what: str) -> Any:
    if not isinstance(value, (list, tuple) if kind is list else kind):
        raise RcmError(f"{what} must be {_NAMES[kind]}, not {shown(value)}")
    return value


def optional(data: dict[str, Any], key: str, kind: type, owner: str) -> Any:
    """The value under `key`, or None if it is missing or null."""
    value = data.get(key)
    if value is None or type(value) is kind:
        return value
    return typed(value, kind, f'"{key}" of {owner}')


def required(data: dict[str, Any], key: str, owner: str) -> Any:
    if (value := data.get(key)) is None:
        near = next((other for other in data if str(other).lower() == key != other), None)
        near = near or next((k for k in data if k != key and did_you_mean(str(k), [key])), None)
        hint = f'it has "{near}"; did you mean "{key}"?' if near else None
        hint = hint or (records.choices(data) if key == "text" and key not in data else None)
        raise RcmError(Diagnostic(f'{owner} has no "{key}"', hint=hint))
    return value


def string(data: dict[str, Any], key: str, owner: str) -> str:
    if type(value := data.get(key)) is str:
        return value
    return str(typed(required(data, key, owner), str, f'"{key}" of {owner}'))


def name(data: dict[str, Any], key: str, owner: str) -> str | None:
    """An id, which other tools often write as a number. An empty one is missing."""
    value = data.get(key)
    if value is None or type(value) is str:
        return value or None
    if type(value) is float and value.is_integer():
        value = int(value)
    return str(value) if type(value) is int else optional(data, key, str, owner) or None


def integer(value: Any, what: str) -> int:
    if isinstance(value, bool) or not (
        hasattr(value, "__index__") or (isinstance(value, float) and value.is_integer())
    ):
        raise RcmError(f"{what} must be a whole number, not {shown(value)}")
    return int(value)


def number(data: dict[str, Any], key: str, owner: str, low: float, high: float) -> float | None:
    if (value := data.get(key)) is None:
        return None
    if type(value) not in (int, float) or not low <= value <= high or abs(value) > 1e300:
        within = f" from {low} to {high}" if math.isfinite(high) else ""
        raise RcmError(f'"{key}" of {owner} must be a number{within}, not {shown(value)}')
    return float(value)


def pair(value: Any, what: str) -> tuple[int, int]:
    if len(typed(value, list, what)) != 2:
        raise RcmError(f"{what} must be [start, end], not {shown(value)}")
    if type(value[0]) is type(value[1]) is int:
        return value[0], value[1]
    return integer(value[0], f"the start of {what}"), integer(value[1], f"the end of {what}")


def span(value: Any, text: str, what: str) -> Span:
    start, end = pair(value, what)
    if not 0 <= start < end <= len(text):
        cause = "is empty" if start >= end else f"lies outside the text's {len(text)} characters"
        hint = "offsets count characters, end exclusive"
        raise RcmError(Diagnostic(f"{what}, at {start}-{end}, {cause}", hint=hint))
    return start, end


def tokens(sentences: list[Any], text: str) -> Tokens:
    """From sentences of spans or of words, or from one list of words."""
    flat = all(isinstance(word, str) for word in sentences)
    result, last = Tokens([], [], [], []), (0, 0)
    for number, sentence in enumerate([sentences] if flat else filter(None, sentences)):
        for token in typed(sentence, list, 'each sentence of "tokens"'):
            if isinstance(token, str):
                if (start := text.find(token, last[1])) < 0:
                    raise RcmError(f"the token {shown(token)} is not in the text after {last[1]}")
                token = start, start + len(token)
            start, end = span(token, text, "a token")
            if start < last[1] and (start, end) != last:  # a multiword token's words can share one
                raise RcmError(f"the token at {start}-{end} overlaps or precedes the one before")
            last = start, end
            result.word.append(text[start:end])
            result.start.append(start)
            result.end.append(end)
            result.sentence.append(number)
    if flat:
        result.sentence = guess_sentences(result, text)
    return result
