"""Replacing references in a language that has no spaces, agreement or capitals to mend."""

import re

from rcm_rules.core.document import Mention
from rcm_rules.core.marking import Mark
from rcm_rules.engine.naming import Wording
from rcm_rules.languages.rewriting import Rewriter


class UnspacedRewriter(Rewriter):
    kept: re.Pattern[str]  # reflexives, and the first and second person
    possessive: re.Pattern[str]  # pronouns that hold a possessive particle in themselves
    pointing: re.Pattern[str]  # how a nominal starts when it only points back
    possessive_particle: str
    subject_particle: str

    def replace(self, mention: Mention, source: Wording, near: list[Mention]) -> Mark[str] | None:
        if not self._points_back(mention, source, near):
            return None
        owns = self.possessive.match(self.text, mention.start)
        particle = self.possessive_particle if owns and owns.end() == mention.end else ""
        return Mark(mention.start, mention.end, source.text + particle)

    def note(self, mention: Mention, source: Wording, near: list[Mention]) -> Mark[str] | None:
        if not self._points_back(mention, source, near):
            return None
        return Mark(mention.start, mention.end, f"[{source.text}]")

    def subject(self, place: int, source: Wording) -> str | None:
        return f"[{source.text}{self.subject_particle}]"

    def _points_back(self, mention: Mention, source: Wording, near: list[Mention]) -> bool:
        names = [other for other in near if other.kind == "name"]
        if any(name.start == mention.end or name.end == mention.start for name in names):
            return False  # in apposition to its name
        said = self.text[mention.start : mention.end]
        if mention.kind == "pronoun":
            return not self.kept.search(said)
        return source.proper and bool(self.pointing.fullmatch(said))
