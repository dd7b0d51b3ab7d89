"""rcm in a spaCy pipeline: `nlp.add_pipe("rcm")` puts each entity in `doc.spans`.

spaCy imports this module for every pipeline that it makes, so the engine is imported late.
"""

import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.util import minibatch, raise_error

from rcm_rules.core import files
from rcm_rules.core.errors import RcmError
from rcm_rules.rewriting import Style

if TYPE_CHECKING:
    from rcm_rules.dsl.syntax import RuleFile
    from rcm_rules.resolver import Resolver
    from rcm_rules.result import Result

_STATE = "rcm.json"
_FORMAT_VERSION = 1


@Language.factory("rcm", assigns=["doc.spans", "doc._.resolved_text", "doc._.edits"])
def make_component(
    nlp: Language,
    name: str,
    model: str | None = None,
    rules: str | list[str] | None = None,
    known: str | None = None,
    threshold: float | None = None,
    singletons: bool = False,
    prefix: str = "coref_clusters",
    min_score: float | None = None,
    pronouns_only: bool = False,
    annotate: bool = False,
) -> "Component":
    lang = None if nlp.lang == "xx" else nlp.lang
    paths = [rules] if isinstance(rules, str) else rules or []
    style = Style(min_score, pronouns_only, annotate)
    return Component(lang, model, paths, known, threshold, singletons, prefix, style)


class Component:
    """Reads its files when it is first used, so a saved pipeline does not need the originals."""

    def __init__(
        self,
        lang: str | None,
        model: str | Path | None,
        rules: list[str],
        known: str | None,
        threshold: float | None,
        singletons: bool,
        prefix: str,
        style: Style,
    ) -> None:
        self.lang, self.model, self.rules, self.known = lang, model, rules, known
        self.threshold, self.singletons, self.prefix = threshold, singletons, prefix
        self.style = style
        _add_extensions()
        self.error_handler: Callable[..., Any] = raise_error
        self._model_bytes: dict[str, bytes] = {}  # its files by name, if it came as bytes

    def set_error_handler(self, error_handler: Callable[..., Any]) -> None:
        self.error_handler = error_handler

    def get_error_handler(self) -> Callable[..., Any]:
        return self.error_handler

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.resolver(doc.text))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            faults: list[RcmError] = []
            texts = ({"id": str(number), "text": doc.text} for number, doc in enumerate(docs))
            results = {r.document.id: r for r in self.resolver.pipe(texts, on_error=faults.append)}
            for number, doc in enumerate(docs):
                if result := results.get(str(number)):
                    yield self._annotate(doc, result)
                else:
                    self.error_handler("rcm", self, [doc], faults.pop(0))

    @cached_property
    def resolver(self) -> "Resolver":
        from rcm_rules.dsl.parser import parse
        from rcm_rules.dsl.word_files import with_words
        from rcm_rules.engine.known import KnownEntities, KnownEntity
        from rcm_rules.resolver import load

        lists = self._state.get("words", {})
        rules = [
            with_words(parse(text, name), lambda words: lists[f"{name}:{words.name}"])  # noqa: B023
            for name, text in self._state["rules"]
        ]
        listed = self._state["known"]
        known = KnownEntities(KnownEntity(id, type, tuple(names)) for id, type, names in listed)
        model = self.model
        if self._model_bytes:
            self._scratch = TemporaryDirectory(prefix="rcm-")  # is removed with the component
            _write(model := Path(self._scratch.name), self._model_bytes)
        return load(model, lang=self.lang, rules=rules, known=known, threshold=self.threshold)

    @cached_property
    def _state(self) -> dict[str, Any]:
        """What the user's files hold. An imported file comes before the one that imports it."""
        from rcm_rules.dsl.imports import Layer, rule_files
        from rcm_rules.dsl.word_files import listed_files
        from rcm_rules.engine.known_files import read_known

        layer = Layer(rule_files(list(map(Path, self.rules))), {})
        if layer.faults:
            raise RcmError(*layer.faults)
        return {
            "format_version": _FORMAT_VERSION,
            "rules": [(file.path, _without_imports(file)) for file in layer.files],
            "words": {
                f"{file.path}:{words.name}": words.words.rows
                for file in layer.files
                for words in listed_files(file)
            },
            "known": read_known(Path(self.known)) if self.known else [],
        }

    def _annotate(self, doc: Doc, result: "Result") -> Doc:
        from rcm_rules.languages.rewriting import can_rewrite

        for key in [key for key in doc.spans if key.rpartition("_")[0] == self.prefix]:
            del doc.spans[key]
        groups = [g for g in _groups(doc, result) if self.singletons or _is_linked(g)]
        for number, group in enumerate(groups, 1):
            group.name = f"{self.prefix}_{number}"
            doc.spans[group.name] = group
        _add_extensions()  # a process that was spawned has not made the component
        if can_rewrite(result.lang):
            text, edits = result.rewritten(**asdict(self.style))
            doc._.resolved_text, doc._.edits = text, [edit.to_dict() for edit in edits]
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        model = {name: b64encode(data).decode() for name, data in self._model_files().items()}
        return json.dumps(self._state | {"model": model}).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        state = json.loads(data)
        if state["format_version"] > _FORMAT_VERSION:
            raise RcmError("a later rcm saved this pipeline; upgrade rcm")
        self._model_bytes = {name: b64decode(text) for name, text in state.pop("model", {}).items()}
        self._state = state
        vars(self).pop("resolver", None)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        with files.writing_folder(Path(path)) as draft:
            (draft / _STATE).write_text(json.dumps(self._state))
            _write(draft / "model", self._model_files())

    def _model_files(self) -> dict[str, bytes]:
        """Those of the user's model, without whatever else is kept in its folder."""
        if not (self.model or self._model_bytes):
            return {}
        folder = self.resolver.engine.model.folder
        parts = ("*.json", "*.npz", "folds/*/*", "rules/**/*")
        paths = sorted(path for part in parts for path in folder.glob(part) if path.is_file())
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        folder = Path(path).resolve() / "model"
        self.model = folder if self.model or folder.is_dir() else None
        return self.from_bytes((Path(path) / _STATE).read_bytes())

    def __getstate__(self) -> dict[str, Any]:
        """`nlp.pipe(n_process=2)` may send the component to other processes."""
        return {
            name: value
            for name, value in vars(self).items()
            if name not in ("resolver", "_scratch")
        }


def _write(folder: Path, contents: dict[str, bytes]) -> None:
    for name, data in contents.items():
        if not (path := folder / name).resolve().is_relative_to(folder.resolve()):
            raise RcmError(f'the saved pipeline is damaged: it names the file "{name}"')
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _add_extensions() -> None:
    for name in ("resolved_text", "edits"):
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)


def _without_imports(file: "RuleFile") -> str:
    from rcm_rules.dsl.syntax import Import

    text = file.text
    for statement, (start, end) in zip(file.statements, file.spans, strict=True):
        if isinstance(statement, Import):  # blanked, so that errors name the right line
            text = text[:start] + re.sub(".", " ", text[start:end]) + text[end:]
    return text


def _is_linked(group: SpanGroup) -> bool:
    return len(group) + len(group.attrs["zeros"]) > 1


def _groups(doc: Doc, result: "Result") -> Iterator[SpanGroup]:
    """Each entity on spaCy's tokens. Its `attrs` are plain data, so that a DocBin keeps them."""
    data = result.to_dict()
    groups = {
        entity["id"]: SpanGroup(doc, attrs=entity | {"mentions": [], "zeros": []})
        for entity in data["entities"]
    }
    seen = set()
    for mention in sorted(data["mentions"], key=lambda m: (m["start"], -m["end"])):
        entity, label = mention["entity"], mention.get("type", "")
        span = doc.char_span(mention["start"], mention["end"], label, alignment_mode="expand")
        # Two mentions inside one of spaCy's tokens widen to the same span.
        if span and (span.start, span.end, entity) not in seen:
            seen.add((span.start, span.end, entity))
            span.id_, span.kb_id_ = entity, groups[entity].attrs.get("known_id", "")
            groups[entity].append(span)
            groups[entity].attrs["mentions"].append(mention)
    for zero in data.get("zeros", ()):
        if entity := result.chains.entity.get(zero.get("antecedent")):
            groups[entity].attrs["zeros"].append(zero)
    return (group for group in groups.values() if len(group))
