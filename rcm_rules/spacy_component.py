"""rcm in a spaCy pipeline: `nlp.add_pipe("rcm")` puts each entity in `doc.spans`.

spaCy imports this module for every pipeline that it makes, so the engine is imported late.
"""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.util import minibatch

from rcm_rules.core import files
from rcm_rules.core.errors import RcmError

if TYPE_CHECKING:
    from rcm_rules.dsl.syntax import RuleFile
    from rcm_rules.resolver import Resolver
    from rcm_rules.result import Result

_STATE = "rcm.json"
_FORMAT_VERSION = 1


@Language.factory("rcm", assigns=["doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    model: str | None = None,
    rules: str | list[str] | None = None,
    known: str | None = None,
    threshold: float | None = None,
    singletons: bool = False,
    prefix: str = "coref_clusters",
) -> "Component":
    lang = None if nlp.lang == "xx" else nlp.lang
    paths = [rules] if isinstance(rules, str) else rules or []
    return Component(lang, model, paths, known, threshold, singletons, prefix)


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
    ) -> None:
        self.lang, self.model, self.rules, self.known = lang, model, rules, known
        self.threshold, self.singletons, self.prefix = threshold, singletons, prefix

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.resolver(doc.text))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            yield from map(self._annotate, docs, self.resolver.pipe(doc.text for doc in docs))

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
        return load(self.model, lang=self.lang, rules=rules, known=known, threshold=self.threshold)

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
        for key in [key for key in doc.spans if key.rpartition("_")[0] == self.prefix]:
            del doc.spans[key]
        groups = [g for g in _groups(doc, result) if self.singletons or _is_linked(g)]
        for number, group in enumerate(groups, 1):
            group.name = f"{self.prefix}_{number}"
            doc.spans[group.name] = group
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return json.dumps(self._state).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        state = json.loads(data)
        if state["format_version"] > _FORMAT_VERSION:
            raise RcmError("a later rcm saved this pipeline; upgrade rcm")
        self._state = state
        vars(self).pop("resolver", None)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        with files.writing_folder(Path(path)) as draft:
            (draft / _STATE).write_bytes(self.to_bytes())
            if self.model:
                shutil.copytree(self.resolver.engine.model.folder, draft / "model")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        self.model = self.model and Path(path).resolve() / "model"
        return self.from_bytes((Path(path) / _STATE).read_bytes())

    def __getstate__(self) -> dict[str, Any]:
        """`nlp.pipe(n_process=2)` may send the component to other processes."""
        return {name: value for name, value in vars(self).items() if name != "resolver"}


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
