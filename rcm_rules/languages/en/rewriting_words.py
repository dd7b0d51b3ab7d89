"""The closed classes of English that replacing references needs, with or without tags."""

import re


def _any(words: str) -> str:
    return "|".join(words.split())


POSSESSIVES = frozenset({"his", "hers", "its", "their", "theirs"})
CONTRACTIONS = {"ll": "will", "re": "are", "ve": "have"}
# Those that give way to "the" once the thing has been introduced.
DETERMINERS = frozenset({"a", "an", "the", "this", "that", "these", "those", "some", "one"})
AFFILIATING = frozenset({"at", "for", "from", "in", "with"})

ADVERBS = _any(
    r"""not never always also just already still now then often ever long once almost all both
    \w{3,}ly"""
)
COPULAS = _any(
    """is was are were be been being am isn['’]t wasn['’]t becomes? became remains? remained as
    named called elected appointed"""
)
AUXILIARIES = _any("is was are were do does did has have had will wo would ca can could should")

NUMBER = re.compile(
    _any(r"\d{1,3} two three four five six seven eight nine ten eleven twelve"), re.IGNORECASE
)
# Quantifiers bind a pronoun rather than name it, and a pronoun would shift with the speaker.
NOT_A_NAME = re.compile(
    r"(?i)^(no|every|each|any|either|neither|many|much|more|most|few|several|all|both|such|another"
    r"|other|what|which|whose|a (few|lot|little)|(one|some) of|(no|some|any|every)(one|body|thing)"
    r")\b|\b(i|me|my|you|your|we|our|he|him|his|she|her|its?|they|them|their)\b"
)
TAKES_ARTICLE = re.compile(
    r"^United |^(Netherlands|Philippines|Bahamas|Maldives|U\.?[SK]\.?)$| (Republic|Union)$"
)
PLURAL = re.compile(r"(?i)([^su'’i]s|\b(people|children|(wo)?men|police|cattle|feet|teeth|mice))$")
PARTICIPLE = re.compile(
    _any(
        r"""\w+[^e]ed agreed been got had done gone made said seen taken given known left lost met
        paid sent sold told won written bought brought built caught chosen driven eaten fallen felt
        found forgotten grown heard held kept led meant shown spent spoken stood taught thought"""
    )
)
# What follows "her" when she is an object, not an owner.
AFTER_OBJECT = re.compile(
    _any(
        """a an the this that these those some any no my your his her its our their it to of in on
        at by for from with about into onto over under after before up down out off away through
        around across against without and or but as if when while because so than how what why
        where who whether is was are were has had would could again today yesterday tomorrow there
        here too twice once now then go be do"""
    ),
    re.IGNORECASE,
)
