"""From input to analysed documents, using what is given and finding the rest."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar, get_args

from rcm_rules.core.counterparts import counterparts, head_offsets
from rcm_rules.core.document import Document, Mention
from rcm_rules.core.errors import Diagnostic, RcmError
from rcm_rules.core.heads import with_heads
from rcm_rules.engine.model import Model
from rcm_rules.engine.turns import with_labels, with_speakers
from rcm_rules.relations.mapping import LabelMapping

T = TypeVar("T")
BATCH_CHARACTERS = 60_000
BATCH_DOCUMENTS = 500
_INVISIBLE = ("Zs", "Zl", "Zp", "Cc", "Cf")


@dataclass(frozen=True)
class Options:
    mentions: Literal["auto", "given", "found"] = "auto"
    relations: Literal["auto", "given", "tagged", "none"] = "auto"
    first_pass: Literal["model", "given"] = "model"
    rescore: bool = True
    mapping: LabelMapping | None = None  # renames given relations, in place of the model's

    def __post_init__(self) -> None:
        for name in ("mentions", "relations", "first_pass"):
            if getattr(self, name) not in (choices := get_args(self.__annotations__[name])):
                raise RcmError(f"{name} is one of {', '.join(choices)}")
        if self.first_pass == "given" and self.mentions == "found":
            raise RcmError("a given first pass comes with its own mentions, so none can be found")


def batches(items: Iterable[T], document: Callable[[T], Document]) -> Iterator[list[T]]:
    """Enough documents at a time to fill the columns, and no more."""
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += len(document(item).text)
        if size >= BATCH_CHARACTERS or len(batch) == BATCH_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def unusable(document: Document, options: Options, model: Model) -> Diagnostic | None:
    """Why a document cannot be resolved as asked, if it cannot."""
    message, hint = model.language.objection(document) or (None, None)
    if document.mentions is None and "given" in (options.mentions, options.first_pass):
        message, hint = "has no mentions", "use --mentions auto and --first-pass model"
    elif document.relations is None and options.relations == "given":
        message, hint = "has no relations", "use --relations auto"
    elif document.mentions and not _has_words(document):
        message, hint = "has mentions but no words", None
    if message is None:
        return None
    where = document.path, document.line or 1
    return Diagnostic(f'document "{document.id}" {message}', *where, hint=hint)


def _has_words(document: Document) -> bool:
    if document.tokens is not None:
        return len(document.tokens) > 0
    return any(unicodedata.category(character) not in _INVISIBLE for character in document.text)


def prepare(documents: Sequence[Document], model: Model, options: Options) -> list[Document]:
    """Analysed documents. One whose `relations` is None is still to be tagged."""
    for document in documents:
        if fault := unusable(document, options, model):
            raise RcmError(fault)
    find = [options.mentions == "found" or document.mentions is None for document in documents]
    blank: list[Mention] | None = [] if any(find) and model.finder else None
    bare = [replace(d, mentions=blank) if f else d for d, f in zip(documents, find, strict=True)]
    if options.mentions == "found" and model.language.omits_subjects:
        bare = [replace(document, zeros=None) for document in bare]
    analysed = model.language.analyser.analyse(bare)
    if blank is not None and model.finder:
        found = iter(model.finder.find([d for d, f in zip(analysed, find, strict=True) if f]))
        analysed = [
            replace(d, mentions=next(found)) if f else d
            for d, f in zip(analysed, find, strict=True)
        ]
    prepared = []
    for original, document, was_found in zip(documents, analysed, find, strict=True):
        document = with_speakers(with_labels(document) if was_found else document)
        if options.relations in ("none", "tagged"):
            document = replace(document, relations=[] if options.relations == "none" else None)
        elif was_found and original.relations:
            document = _join_by_head(original, document)
        prepared.append(replace(document, found=was_found))
    return prepared


def _join_by_head(original: Document, document: Document) -> Document:
    """Move given relations onto found mentions. An argument that was not found is added."""
    used = {arg for relation in original.relations or () for arg in (relation.arg1, relation.arg2)}
    arguments = [mention for mention in original.mentions or () if mention.id in used]
    mentions = list(document.mentions or ())
    ids = {}
    matched = counterparts(arguments, head_offsets(arguments, document), document)
    for argument, ours in zip(arguments, matched, strict=True):
        if ours is None:
            mentions.append(ours := replace(argument, id=f"m{len(mentions)}"))
        ids[argument.id] = ours.id
    relations = [replace(r, arg1=ids[r.arg1], arg2=ids[r.arg2]) for r in original.relations or ()]
    return with_heads(replace(document, mentions=mentions, relations=relations))
