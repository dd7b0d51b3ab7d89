"""Records with a text in one of their fields: rows of a table, or anyone's JSON objects."""

from collections.abc import Mapping
from typing import Any

from rcm_rules.core.errors import Diagnostic, RcmError, did_you_mean

# A record's own fields of these names would be taken for rcm's, or be overwritten by them.
_TAKEN = {"text", "tokens", "mentions", "relations", "zeros", "entities", "edits"}
_TAKEN |= {"turns", "clusters", "predicted_clusters"}


def as_document(record: Mapping[str, Any], text_field: str) -> dict[str, Any]:
    """The record as in rcm's JSON lines. A name with dots reaches into nested objects."""
    text: Any = record
    for name in [text_field] if text_field in record else text_field.split("."):
        if not isinstance(text, Mapping) or name not in text:
            hint = did_you_mean(text_field, map(str, record)) or choices(record)
            raise RcmError(Diagnostic(f'the record has no field "{text_field}"', hint=hint))
        text = text[name]
    if not isinstance(text, str | None):
        raise RcmError(f'the field "{text_field}" must hold a string')
    document = {"text": text or ""}
    for name, value in record.items():
        if name != text_field:
            passed = name
            while passed in _TAKEN or (passed != name and passed in record):
                passed = f"input_{passed}"
            document[passed] = value
    return document


def choices(record: Mapping[str, Any]) -> str | None:
    """A hint that lists the fields which could be the text."""
    names = [f'"{str(name)[:30]}"' for name, value in record.items() if isinstance(value, str)]
    return f"--text-field picks the text from {', '.join(names[:12])}" if names else None
