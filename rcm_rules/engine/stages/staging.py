"""From analysed documents to the mention table that pairs are made of."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rcm_rules.core.document import Document, Relation
from rcm_rules.core.zeros import zero_mentions
from rcm_rules.engine.model import Model
from rcm_rules.engine.stages.mention_rules import MentionEditor
from rcm_rules.engine.stages.relation_rules import RULE, tag
from rcm_rules.engine.stages.revision import without
from rcm_rules.firing.compiler import Compiler
from rcm_rules.tables.mentions import MentionTable


def edited(prepared: Sequence[Document], model: Model, compiler: Compiler) -> MentionEditor:
    """After the mention rules. Modifiers and omitted subjects have joined the mentions."""
    documents = []
    for document in prepared:
        mentions = list(document.mentions or ())
        if document.relations is None and "tagger" not in model.parts:
            mentions += model.language.modifiers(document)
        if model.language.omits_subjects:
            mentions += zero_mentions(document)
        documents.append(replace(document, mentions=mentions))
    editor = MentionEditor(documents, compiler, model.language)
    editor.run()
    return editor


def mention_table(prepared: Sequence[Document], model: Model, compiler: Compiler) -> MentionTable:
    """With what the mention rules did, and the relations that the relation rules found."""
    editor, ruleset = edited(prepared, model, compiler), compiler.ruleset
    rules = sorted(
        ruleset.relation_rules.values(),
        key=lambda rule: (rule.name in ruleset.stock, -ruleset.layer[rule.name]),
    )
    untagged = any(document.relations is None for document in prepared)
    tagged = tag(rules if untagged else [], editor.matcher)
    table = without(editor.table, _idle_modifiers(editor.table, prepared, tagged), model.language)
    if model.tagger:  # it takes the place of the language's own patterns
        tagged = [[r for r in found if r.extra[RULE] not in ruleset.stock] for found in tagged]
    return replace(table, tagged=tagged)


def _idle_modifiers(
    table: MentionTable, prepared: Sequence[Document], tagged: list[list[Relation]]
) -> list[int]:
    """Those that are no relation's argument, and did not come with the input."""
    used = [
        {arg for r in found for arg in (r.arg1, r.arg2)}
        | {m.id for m in d.mentions or () if m.stands_for}
        for d, found in zip(prepared, tagged, strict=True)
    ]
    rows = np.flatnonzero(table["stands_for"]).tolist()
    return [row for row in rows if table.mentions[row].id not in used[table["document"][row]]]
