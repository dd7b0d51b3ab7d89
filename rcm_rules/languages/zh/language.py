"""Chinese, put together."""

import re
from collections.abc import Sequence
from pathlib import Path

from rcm_rules.analysis.description import Description
from rcm_rules.analysis.language import Language
from rcm_rules.analysis.protocols import MentionFinder
from rcm_rules.core.document import Document, Mention
from rcm_rules.languages.zh.analyser import ChineseAnalyser
from rcm_rules.languages.zh.description import ChineseDescriber
from rcm_rules.languages.zh.vocabulary import vocabulary
from rcm_rules.relations.protocols import RelationTagger


class Chinese(Language):
    def describe(self, document: Document, mentions: Sequence[Mention]) -> list[Description]:
        return ChineseDescriber(document, self.lexicon).describe(mentions) if mentions else []

    def objection(self, document: Document) -> tuple[str, str] | None:
        # A Chinese text may quote a Japanese title, or be mostly figures and Latin names.
        text = document.text
        han, kana = (len(re.findall(s, text)) for s in ("[\u3400-\u9fff]", "[\u3041-\u3096]"))
        if 4 * kana > han:
            return "is not in Chinese", "use --lang ja"
        if not han and len(re.findall("[A-Za-z]+", text)) > 3:
            return "is not in Chinese", "use --lang en"
        return None

    def tagger(self, kind: str) -> RelationTagger:
        from rcm_rules.languages.zh.relations import ChineseTagger, embedded_knn

        return embedded_knn() if kind == "knn" else ChineseTagger()

    def front_end(self) -> MentionFinder:
        from rcm_rules.languages.zh.paper import PaperFinder

        return PaperFinder()


def language(folder: Path) -> Language:
    return Chinese("zh", folder, ChineseAnalyser(folder), vocabulary().lexicon)
