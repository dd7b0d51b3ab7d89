"""Chinese, put together."""

from collections.abc import Sequence
from pathlib import Path

from rcm_rules.analysis.description import Description
from rcm_rules.analysis.language import Language, Objection
from rcm_rules.analysis.protocols import MentionFinder
from rcm_rules.core.document import Document, Mention
from rcm_rules.languages.identification import not_chinese
from rcm_rules.languages.zh.analyser import ChineseAnalyser
from rcm_rules.languages.zh.description import ChineseDescriber
from rcm_rules.languages.zh.vocabulary import is_title, noun_class, vocabulary
from rcm_rules.languages.zh.words import fold
from rcm_rules.relations.protocols import RelationTagger


class Chinese(Language):
    def describe(self, document: Document, mentions: Sequence[Mention]) -> list[Description]:
        return ChineseDescriber(document, self.lexicon).describe(mentions) if mentions else []

    def foreign(self, text: str) -> Objection:
        return not_chinese(text)

    def is_title(self, word: str) -> bool:
        return is_title(fold(word))

    def noun_class(self, word: str) -> str:
        noun = noun_class(fold(word))
        return noun.sort if noun else ""

    def neighbours(self) -> RelationTagger:
        from rcm_rules.languages.zh.relations import embedded_knn

        return embedded_knn()

    def front_end(self) -> MentionFinder:
        from rcm_rules.languages.zh.paper import PaperFinder

        return PaperFinder()


def language(folder: Path) -> Language:
    return Chinese("zh", folder, ChineseAnalyser(folder), vocabulary().lexicon)
