"""English, put together."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from rcm_rules.analysis.description import Describer, Description
from rcm_rules.analysis.language import Language, Objection
from rcm_rules.analysis.lexicon import load_lexicon
from rcm_rules.analysis.protocols import MentionFinder
from rcm_rules.analysis.word_knowledge import WordKnowledge
from rcm_rules.core.document import Document, Mention
from rcm_rules.core.storage import load_part, weights_digest
from rcm_rules.languages.en.analyser import EMBEDDED, EnglishAnalyser
from rcm_rules.languages.en.cues import COLUMNS, POINTERS, pointed_pairs, with_cues
from rcm_rules.languages.en.relations import embedded_knn
from rcm_rules.languages.en.relations.lexicon import is_role
from rcm_rules.languages.en.relations.modifiers import find_modifiers
from rcm_rules.languages.identification import not_english
from rcm_rules.relations.protocols import RelationTagger
from rcm_rules.tables.mentions import MentionTable

# How far towards one sex a given name's vector must lean to count.
_LEAN = 0.12


class English(Language):
    columns = Language.columns | COLUMNS
    pointers = POINTERS

    @cached_property
    def word_knowledge(self) -> WordKnowledge:
        from rcm_rules.languages.en.word_knowledge import EnglishWordKnowledge

        return EnglishWordKnowledge(self.lexicon)

    def describe(self, document: Document, mentions: Sequence[Mention]) -> list[tuple]:
        if not mentions:
            return []
        describer = Describer(document, self.lexicon)
        rows = self._with_genders(describer.describe(mentions))
        # A model of format version 1 has only seen the genders above.
        return with_cues(describer, mentions, rows, self.folder != EMBEDDED)

    def own_candidates(self, table: MentionTable, window: int) -> np.ndarray:
        """The pairs that the text itself points out, however far apart they are."""
        if self.folder == EMBEDDED:
            return super().own_candidates(table, window)
        return pointed_pairs(table)

    @cached_property
    def analyser_stamp(self) -> tuple[str, str] | None:
        return (self.folder.name, weights_digest(_weights(self.folder))) if self.folder else None

    def _with_genders(self, rows: list[Description]) -> list[Description]:
        unsure = [
            i
            for i, row in enumerate(rows)
            if row.name_words and row.category == "person" and row.gender == "unknown"
        ]
        given = [rows[i].name_words.partition(" ")[0] for i in unsure]
        leans = (self.analyser.vectors(given) @ self._female).tolist() if given else []
        # A surname says nothing of its bearer.
        surnames = {word for i in unsure for word in rows[i].name_words.split()[1:]}
        for i, name, lean in zip(unsure, given, leans, strict=True):
            if abs(lean) > _LEAN and name not in surnames and rows[i].number == "singular":
                rows[i] = rows[i]._replace(gender="female" if lean > 0 else "male")
        return rows

    @cached_property
    def _female(self) -> np.ndarray:
        """The direction from the listed men's names to the women's."""
        names = self.lexicon.given_names
        female, male = (
            self.analyser.vectors([name for name in names if names[name] == gender]).mean(0)
            for gender in ("female", "male")
        )
        direction: np.ndarray = (female - male) / np.linalg.norm(female - male)
        return direction

    def foreign(self, text: str) -> Objection:
        return not_english(text)

    def modifiers(self, document: Document) -> list[Mention]:
        return find_modifiers(document)

    def is_title(self, word: str) -> bool:
        return super().is_title(word) or is_role(word)

    def neighbours(self) -> RelationTagger:
        return embedded_knn()

    def front_end(self) -> MentionFinder:
        from rcm_rules.analysis.nymble import embedded

        return embedded()


def language(folder: Path) -> Language:
    if (folder / "encoder.json").is_file():
        from rcm_rules.languages.en.large import LargeEnglishAnalyser

        return English("en", folder, LargeEnglishAnalyser(folder), load_lexicon("en"))
    analyser = EnglishAnalyser(_weights(folder), repairs=folder != EMBEDDED)
    return English("en", folder, analyser, load_lexicon("en"))


def _weights(folder: Path) -> Path:
    """An analyser may share the networks of another, and differ in what it does with them."""
    shares = (folder / "networks.json").is_file()
    return folder.with_name(load_part(folder, "networks")[0]["of"]) if shares else folder
