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
# Quantifiers bind a pronoun rather than name it, and a pronoun would shift its reference.
NOT_A_NAME = re.compile(
    r"(?i)^(no|every|each|any|either|neither|many|much|more|most|few|several|all|both|such|another"
    r"|other|what|which|whose|a (few|lot|little)|(one|some) of|(no|some|any|every)(one|body|thing)"
    r")\b|(?-i:\b([Hh](e|im|is|er)|[Ss]he|[Ii]ts?|[Tt]he(y|m|ir)|I|me|you|we|us)\b)"
)
# A description with one of these holds only while the same person speaks.
SPEAKERS_OWN = re.compile(r"(?i)\b(my|our|your)\b")
# Without its title, "Mrs. Bennet" would be taken for her husband.
_TITLES = _any(
    """Mrs? Ms Miss Madame? Dr Sir Dame Lady Lord King Queen Princess Prince Pope Saint St Aunt
    Uncle Captain Professor Count Countess Duke Duchess Emperor Empress"""
)
TITLE = re.compile(rf"\b({_TITLES})\.?\s+$")
LEGAL_FORM = re.compile(r",? (Inc|Ltd|Corp|Co|Jr|Sr)\b\.?|,? (LLC|PLC|plc|GmbH|AG)\b")
_OFFICES = (
    _any("President Minister Secretary Chair(man|woman)? Governor Mayor Speaker Queen Earl Emperor")
    + r"|(King|Duke|Bishop)(?= of )"
)  # alone, these are surnames too
TAKES_ARTICLE = re.compile(
    r"^United (States|Kingdom|Nations|Arab)\b|^(Netherlands|Philippines|Bahamas|Maldives|EU|UN"
    r"|U\.?[SK]\.?)$|^(\w+ Republic|(European|Soviet) Union)$"
    rf"|^(University|Ministry|Department) of |^((Vice|Prime|Deputy|Chief) )?({_OFFICES})( of |$)"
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
# After these verbs, "her" may be an object although a noun follows: "gave her money".
TWO_OBJECTS = re.compile(
    _any(
        """(for)?g[ia]v(e[sn]?|ing) (sen|len)(t|ds?|ding) (tell|sell)(s|ing)? told sold
        (ask|show|offer|hand|grant|award|pass|wish|allow|call|help|watch|consider|elect|appoint|cook
        |earn|mail|email|fetch|cost|owe|serve|promise|refuse|spare|save|name|charge|cause|fine
        |notice|declare)(e?[sd]|ing)? (ow|serv|promis|refus|spar|sav|nam|charg|caus)ing shown
        bring(s|ing)? brought teach(es|ing)? taught pay(s|ing)? paid buy(s|ing)? bought
        mak(es?|ing) made let(s|ting)? see(s|n|ing)? saw hear(s|d|ing)? feel(s|ing)? felt
        g[eo]t(s|ting|ten)? find(s|ing)? found leav(es?|ing) left keep(s|ing)? kept read(s|ing)?
        writ(es?|ing|ten) wrote den(y|ies|ied|ying) feed(s|ing)? fed bid(s|ding)? bade
        throw[sn]? threw w[io]n(s|ning)? d(o|oes|id|one|oing) build(s|ing)? built"""
    ),
    re.IGNORECASE,
)
# These may be adverbs as well as nouns: "drove her home", "called her last night".
ADVERBIAL = re.compile(
    _any("home back upstairs downstairs right left well last next every all first half round"),
    re.IGNORECASE,
)
_JUDGMENTS = _any(
    """(im)?possible (un)?likely (un)?clear (un)?known true obvious evident certain important
    essential necessary vital crucial useful worth (un)?fair natural surprising said thought
    believed estimated reported expected hoped assumed"""
)
# "It is raining", "it is clear that", "it turns out": the pronoun stands for nothing.
EMPTY_IT = re.compile(
    rf"""(?ix) it \s+ (?: (?:seem|appear|follow)(?:s|ed) \s+ (?:that|as|like) | turn(?:s|ed) \s+ out
                   | rain(?:s|ed) | snow(?:s|ed) ) \b
    | it (?: ['’]s | \s+ (?:is|was|has\s+been|(?:will|would|may|might)\s+be) ) \s+
      (?: (?:{ADVERBS}|very|quite) \s+ )*
      (?: raining | snowing | time | noon | midnight | \w+ \s+ o['’]clock
        | (?:{_JUDGMENTS}) \s+ (?:that|whether|how|why|if|noting)
        | (?:(?:im)?possible|important|essential|necessary|vital|crucial) \s+ to ) \b"""
)
