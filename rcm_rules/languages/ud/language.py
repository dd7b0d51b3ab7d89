"""A language that is known only through its treebank's tags, features and trees."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from rcm_rules.analysis.description import Describer, Description
from rcm_rules.analysis.language import Language
from rcm_rules.analysis.lexicon import Pronoun, load_lexicon
from rcm_rules.core.document import Document, Mention
from rcm_rules.core.errors import RcmError
from rcm_rules.core.heads import with_heads

# By feature, the values that the mention table can hold. Any other is unknown.
_VALUES = {
    "Person": {"1": "first", "2": "second"},
    "Number": {"Sing": "singular", "Plur": "plural", "Dual": "plural", "Ptan": "plural"},
    "Gender": {"Masc": "male", "Fem": "female", "Neut": "neuter"},
    "Animacy": {"Anim": "animate", "Hum": "animate", "Inan": "inanimate"},
}
_DETERMINERS = {
    "Poss=Yes": "possessive",
    "PronType=Dem": "demonstrative",
    "Definite=Def": "definite",
    "Definite=Ind": "indefinite",
    **{f"PronType={sort}": "quantifier" for sort in ("Tot", "Neg", "Ind")},
}


class Treebank:
    """An analyser that adds only each mention's head and kind."""

    def analyse(self, documents: Sequence[Document]) -> list[Document]:
        if any(document.mentions is None for document in documents):
            raise RcmError('"ud" cannot find mentions; it takes those of the treebank')
        return [with_heads(document) for document in documents]

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        return np.zeros((len(words), 1), np.float32)


class FeatureDescriber(Describer):
    """Reads from the FEATS column what other languages look up in a lexicon."""

    def features(self, token: int) -> list[str]:
        return self.tokens.feats[token].split("|") if self.tokens.feats else []

    def row(self, mention: Mention, depth: int) -> Description:
        row = super().row(mention, depth)
        features = self.features(row.head_token)
        case = next((feature for feature in features if feature.startswith("Case=")), "")
        return row._replace(reflexive="Reflex=Yes" in features, marker=row.marker or case.lower())

    def traits(
        self,
        head: int,
        inside: list[int],
        kind: str,
        broad: str,
        name_words: list[str],
        coordinated: bool,
    ) -> Pronoun:
        # Where a noun does not show its gender or number, its determiner may.
        marked = [i for i in inside if self.deprel[i] == "det"] + [head]
        own = dict(feature.partition("=")[::2] for i in marked for feature in self.features(i))
        if kind == "pronoun" and any("[psor]" in name for name in own):
            # A possessive agrees with what is owned, and shows its owner only in these.
            owner = {name.removesuffix("[psor]"): own[name] for name in own if "[psor]" in name}
            own = {"Person": own.get("Person", "")} | owner
        person, number, gender, animacy = (
            values.get(own.get(name, ""), "unknown") for name, values in _VALUES.items()
        )
        return Pronoun(
            self.lemma[head] if kind == "pronoun" else "",
            "third" if person == "unknown" else person,
            "plural" if coordinated else number,
            "unknown" if coordinated else gender,
            "animate" if broad in ("person", "animal") else animacy,
        )

    def determiner(self, first: int, head: int, inside: list[int]) -> str:
        if any(self.deprel[i].endswith(":poss") for i in inside):
            return "possessive"
        # Scandinavian and Balkan languages mark definiteness on the noun itself.
        marked = [i for i in inside if self.base[i] == "det"] + [head]
        features = {feature for i in marked for feature in self.features(i)}
        return next((name for sign, name in _DETERMINERS.items() if sign in features), "none")


class Universal(Language):
    def describe(self, document: Document, mentions: Sequence[Mention]) -> list[Description]:
        return FeatureDescriber(document, self.lexicon).describe(mentions) if mentions else []

    def objection(self, document: Document) -> tuple[str, str] | None:
        tokens = document.tokens
        if not tokens or None in (tokens.upos, tokens.parent, tokens.deprel):
            return "has no syntax", '"ud" has no analyser, so give it parsed CoNLL-U'
        if document.mentions is None:
            return "has no mentions", '"ud" cannot find any, so give them as CorefUD does'
        return None


def language(folder: Path | None) -> Language:
    return Universal("ud", None, Treebank(), load_lexicon("ud"))
