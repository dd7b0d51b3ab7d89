"""Replacing references in Chinese and Japanese, which have no agreement or capitals to mend."""

import re

from rcm_rules.core.document import Document, Mention
from rcm_rules.core.marking import Mark
from rcm_rules.engine.naming import Wording


class _Unspaced:
    kept: re.Pattern[str]  # reflexives, and the first and second person
    possessive: re.Pattern[str]  # pronouns that hold a possessive particle in themselves
    pointing: re.Pattern[str]  # how a nominal starts when it only points back
    possessive_particle: str
    subject_particle: str

    def __init__(self, document: Document) -> None:
        self._text = document.text

    def replace(self, mention: Mention, best: Wording, near: list[Mention]) -> Mark[str] | None:
        said = self._text[mention.start : mention.end]
        if any(
            other.start == mention.end or other.end == mention.start
            for other in near
            if other.kind == "name"
        ):
            return None  # in apposition to its name
        if mention.kind == "pronoun" and not self.kept.search(said):
            owns = self.possessive.match(self._text, mention.start)
            particle = self.possessive_particle if owns and owns.end() == mention.end else ""
            return Mark(mention.start, mention.end, best.text + particle)
        if mention.kind != "pronoun" and best.proper and self.pointing.fullmatch(said):
            return Mark(mention.start, mention.end, best.text)
        return None

    def subject(self, best: Wording) -> str:
        return f"[{best.text}{self.subject_particle}]"


class ChineseRewriter(_Unspaced):
    kept = re.compile("自己|自身|本人|本身|[我咱你您]")
    possessive = re.compile("(?<![对對将將与與把给給向为為使让讓由被])其")
    pointing = re.compile("[该該这這那此][^的]{1,5}")
    possessive_particle = "的"
    subject_particle = ""


class JapaneseRewriter(_Unspaced):
    kept = re.compile("自分|自身|自ら|[私僕俺我君]|わたし|あなた")
    possessive = re.compile("[こそあ]の")
    pointing = re.compile("(同|[こそあ]の)[^の]{1,5}")
    possessive_particle = "の"
    subject_particle = "が"
