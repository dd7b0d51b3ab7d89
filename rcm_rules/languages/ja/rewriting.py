"""Replacing references in Japanese."""

import re

from rcm_rules.engine.naming import Wording
from rcm_rules.languages.unspaced import UnspacedRewriter

# A subject cannot part a word from its modifier or complement: 文法の|用語, 成分と|する.
_BINDS_TO_NEXT = re.compile("[のとな\u30a1-\u30ff\u3400-\u9fff]$")


class JapaneseRewriter(UnspacedRewriter):
    kept = re.compile("自分|自身|自ら|[私僕俺我君]|わたし|あなた")
    possessive = re.compile("[こそあ]の")
    pointing = re.compile("(同|[こそあ]の)[^の]{1,5}")
    possessive_particle = "の"
    subject_particle = "が"

    def subject(self, place: int, source: Wording) -> str | None:
        inside = _BINDS_TO_NEXT.search(self.text[max(place - 2, 0) : place].rstrip(" \u3000"))
        return None if inside else super().subject(place, source)


REWRITER = JapaneseRewriter
