"""Documents as people have them: speakers, markup and pasted pages.

python -m benchmarks.documents CORPORA [speakers] [markup] [pages]

`pages` sets texts in lines with the hyphenation of pyphen, which must be installed.
"""

import html
import json
import re
import sys
from collections import Counter
from pathlib import Path
from time import process_time

import rcm_rules
from rcm_rules.core.document import Document
from rcm_rules.formats.prose import in_prose, markdown, prose_of

GENRES = ("news", "inquiry", "science", "speeches", "novels")


def texts(corpora: Path, genre: str) -> list[str]:
    lines = (corpora / f"en/raw/{genre}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line)["text"] for line in lines]


def paragraphs(text: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split(r"\n\s*\n", text) if part.strip()]


def speakers(corpora: Path) -> None:
    """The key is the corpus's layout: each paragraph is "Name: words"."""
    tally: Counter[bool] = Counter()
    for result in rcm_rules.load().pipe(texts(corpora, "hearings")[::4]):
        entity = {(m.start, m.end): result.chains.entity[m.id] for m in result.mentions}
        for turn in re.finditer(r"(?m)^([^:(\n]+?) ?(?:\(.*?\))?: (.*)", result.text):
            # A straight single mark opens a quotation only before a word, and closes it after one.
            quoted = r"\"[^\"]*(?:\"|$)|“[^”]*”|(?<!\w)['‘](?=\w).*?(?:['’](?!\w)|$)"
            words = re.sub(quoted, lambda found: " " * len(found[0]), turn[2])
            for found in re.finditer(r"\b(?:I|[Mm]e|[Mm]y)\b", words):
                span = turn.start(2) + found.start(), turn.start(2) + found.end()
                tally[span in entity and entity[span] == entity.get(turn.span(1))] += 1
    print(f"I, me and my that reach their speaker: {tally[True] / tally.total():.1%}", dict(tally))


def markup(corpora: Path) -> None:
    """Every seventh word is bold or a link, and code stands between the paragraphs."""
    plain = [paragraphs(text) for genre in GENRES for text in texts(corpora, genre)[:10]]
    forms = {
        "plain": (str, ("{}", "{}"), "{}\n\n"),
        "markdown": (markdown.escape, ("**{}**", "[{}](a.md)"), "{}\n\n```\nit = she()\n```\n"),
        "html": (html.escape, ("<b>{}</b>", '<a href="it">{}</a>'), "<p>{}</p><pre>it = 1</pre>"),
    }
    resolver, wanted = rcm_rules.load(), []
    resolver("Loading comes first.")
    for name, (escape, marks, block) in forms.items():
        documents = [
            Document("", "".join(block.format(_marked(escape(p), marks)) for p in its), markup=name)
            for its in plain
        ]
        start = process_time()
        results = list(resolver.pipe(documents))
        seconds = process_time() - start
        found = [[list(map(r.words, c)) for c in r.clusters()] for r in map(in_prose, results)]
        wanted = wanted or found
        same = sum(a == b for a, b in zip(found, wanted, strict=True))
        print(f"{name}: the chains of plain text in {same} of {len(plain)}; {seconds:.1f} CPU-s")


def _marked(paragraph: str, marks: tuple[str, str]) -> str:
    words = enumerate(paragraph.split(" "))
    return " ".join(marks[n % 2].format(w) if n % 7 == 3 and w.isalpha() else w for n, w in words)


def pages(corpora: Path) -> None:
    import pyphen

    hyphens, tally = pyphen.Pyphen(lang="en_US", left=2, right=3), Counter()
    for text in (text for genre in GENRES for text in texts(corpora, genre)[2::4]):
        lines, split = [""], []
        for word in text.split():
            room = 62 - len(lines[-1])
            if len(word) > room:
                ways = [word.split("-", 1)] if "-" in word else hyphens.iterate(word)
                fitting = (w for w in ways if len(w[0]) <= room and (w[0] + w[1][:2]).isalpha())
                first, rest = next(fitting, ("", word))
                lines[-1:] = [f"{lines[-1]} {first}{'-' * bool(first)}", rest]
                split += [word] * bool(first)
            else:
                lines[-1] += f" {word}"
        read = set(prose_of(Document("", "\n".join(lines))).text.split())
        tally.update(("compounds" if "-" in word else "words", word in read) for word in split)
    for kind in ("words", "compounds"):
        total = tally[kind, True] + tally[kind, False]
        print(f"split {kind} that are read rightly: {tally[kind, True] / total:.1%} of {total}")


if __name__ == "__main__":
    for measure in (speakers, markup, pages):
        if measure.__name__ in (sys.argv[2:] or [measure.__name__]):
            measure(Path(sys.argv[1]))
