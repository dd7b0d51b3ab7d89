"""Replacing references in Japanese."""

import re

from rcm_rules.languages.unspaced import UnspacedRewriter


class JapaneseRewriter(UnspacedRewriter):
    kept = re.compile("自分|自身|自ら|[私僕俺我君]|わたし|あなた")
    possessive = re.compile("[こそあ]の")
    pointing = re.compile("(同|[こそあ]の)[^の]{1,5}")
    possessive_particle = "の"
    subject_particle = "が"


REWRITER = JapaneseRewriter
