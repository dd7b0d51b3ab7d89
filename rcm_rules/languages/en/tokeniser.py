"""English words with their offsets, split as in the Universal Dependencies treebanks."""

import re
from functools import cache

from tokenizers import Regex
from tokenizers.pre_tokenizers import Split

_ABBREVIATIONS = (
    "Mr Mrs Ms Mx Messrs Mme Mlle Dr Drs Prof Rev Fr Hon Pres Gov Sen Sens Rep Reps Gen Col Maj "
    "Capt Cmdr Adm Brig Lt Sgt Cpl Pvt Pfc Det Insp Supt Atty Jr Sr Esq St Mt Ft Ave Blvd Rd "
    "Inc Corp Co Cos Ltd Bros Pty Dept Univ Assn Jan Feb Apr Aug Sep Sept Oct Nov Dec "
    "Ala Ariz Calif Colo Conn Fla Ga Kan Ky Md Mich Minn Mont Neb Nev Okla Tenn Va Vt Wis Wyo "
    "Ph.D M.Sc B.Sc etc vs v al cf ca approx viz"
)
_BEFORE_NUMBERS = "no nos mar jun jul fig figs vol art sec ch eq p pp c b d"
_PREFIXES = (
    "anti bi co counter cross de e ex inter intra macro micro mid mini multi neo non pan post "
    "pre pro pseudo quasi re semi socio sub trans tri ultra un"
)


def _any_of(words: str) -> str:
    return "|".join(map(re.escape, words.split()))


_LETTER = r"[\p{L}\p{N}\p{M}]"
_END = rf"(?!{_LETTER})"
_NOT = rf"(?i:n['’]t){_END}"
_CLITIC = rf"['’](?i:s|m|d|re|ve|ll){_END}"
_EMOJI = r"[\p{So}\p{Sk}][\x{FE0F}\x{1F3FB}-\x{1F3FF}]{0,2}"
# The first that matches wins. Whatever may fail after a long scan is bounded, to keep time linear.
_PATTERNS = (
    rf"(?i:can(?=not{_END})|(?:gon|wan)(?=na{_END})|got(?=ta{_END}))",
    r"(?>[A-Za-z]{1,30})(?=[ ,\n])",  # most words
    r"""(?:https?://|www\.)[^\s<>"“”]{0,2000}[^\s<>"“”'’.,;:!?)\]]""",
    r"\w(?>[\w.+-]{0,63})@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}",
    rf"(?:(?>[A-Za-z0-9]{{1,63}})\.){{1,4}}(?:com|org|net|gov|edu|io)(?:\.[a-z]{{2}})?{_END}",
    rf"(?:{_any_of(_ABBREVIATIONS)})\.(?!\.\.)",
    rf"(?i:{_any_of(_BEFORE_NUMBERS)})\.(?=\s?\d)",
    rf"(?:\p{{L}}\.){{2,8}}|(?:\p{{Lu}}\.){{1,8}}\p{{Lu}}{_END}|(?!I)\p{{Lu}}\.(?!\.)",
    r"(?>\d{1,20})(?:[.,:/](?>\d{1,20})){1,8}(?:st|nd|rd|th)?",
    rf"\p{{Lu}}{{1,3}}(?:&\p{{Lu}}{{1,3}}{_END}|\$)",  # AT&T, US$
    rf"{_NOT}|(?<=[\p{{L}}\p{{N}}.)]){_CLITIC}|(?<=\s){_CLITIC}(?=\s)|['’]\d0s",
    rf"(?<!{_LETTER})[@#]\p{{L}}\w*",
    rf"(?:(?i:{_any_of(_PREFIXES)})[-‐‑](?={_LETTER}))?{_LETTER}"
    rf"(?:(?!{_NOT}){_LETTER}|(?!{_CLITIC})['’_\x{{AD}}\x{{200C}}\x{{200D}}](?={_LETTER})){{0,200}}",
    r"\.{2,}|-{2,}|[!?]+|\*+|=+|_+|``|''|[:;]-?[()](?!\S)",
    rf"[\x{{1F1E6}}-\x{{1F1FF}}]{{2}}|{_EMOJI}(?:\x{{200D}}{_EMOJI}){{0,8}}",
    r"[^\s\p{Z}\p{Cc}\p{Cf}]",
)
_BLOCK = re.compile(r".{1,20000}\S{0,2100}", re.DOTALL)  # the splitter is hungry for memory
_SURROGATE = re.compile("[\ud800-\udfff]")


def tokenise(text: str) -> tuple[list[str], list[int], list[int]]:
    """The words, their starts and their ends. Only spaces and invisible marks are left out."""
    starts: list[int] = []
    ends: list[int] = []
    for block in _BLOCK.finditer(encodable(text)):
        shift, found = block.start(), _splitter().pre_tokenize_str(block[0])
        starts += [start + shift for _, (start, _) in found]
        ends += [end + shift for _, (_, end) in found]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)], starts, ends


def encodable(text: str) -> str:
    """A text of the same length without lone surrogates, which JSON allows and UTF-8 does not."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


@cache
def _splitter() -> Split:
    # Without the look ahead, every pattern is tried on every space.
    return Split(Regex(f"(?=[^ ])(?:{'|'.join(_PATTERNS)})"), "removed", invert=True)
