"""Replacing references in Chinese."""

import re

from rcm_rules.languages.unspaced import UnspacedRewriter


class ChineseRewriter(UnspacedRewriter):
    kept = re.compile("自己|自身|本人|本身|[我咱你您]")
    possessive = re.compile("(?<![对對将將与與把给給向为為使让讓由被])其")
    pointing = re.compile("[该該这這那此][^的]{1,5}")
    possessive_particle = "的"
    subject_particle = ""


REWRITER = ChineseRewriter
