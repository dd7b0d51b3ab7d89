"""What the example packs gain, how right the groups are, and what many rules and aliases cost.

python -m benchmarks.stages CORPORA [packs] [groups] [speed]
"""

import argparse
import random
import re
import tempfile
import time
from collections import Counter
from itertools import islice, product
from pathlib import Path

from rcm_rules import load
from rcm_rules.core.document import Document
from rcm_rules.formats import read
from rcm_rules.scoring import paired_bootstrap, score

PACKS = Path(__file__).parents[1] / "examples" / "packs"
SYLLABLES = ["ka", "lo", "mi", "ru", "te", "vo", "sa", "ne", "di", "po", "gu", "be"]


def raw(keys: list) -> list[Document]:
    return [Document(key.document.id, key.document.text) for key in keys]


def packs(corpora: Path) -> None:
    for corpus, pack in (("redocred", "names-only.rcm"), ("craft", "biomedical.rcm")):
        keys = list(read(corpora / "en" / corpus / "dev.jsonl"))
        responses = [list(load(rules=rules).pipe(raw(keys))) for rules in (None, PACKS / pack)]
        for singletons in (True, False) if corpus == "redocred" else (False,):
            old, new = (score(keys, r, match="head", singletons=singletons) for r in responses)
            gain = paired_bootstrap(new, old)
            print(
                f"{corpus}, {'with' if singletons else 'no'} singletons: {100 * old.conll:.1f} to"
                f" {100 * new.conll:.1f}, gain {100 * gain.low:+.1f} to {100 * gain.high:+.1f}"
            )


def groups(corpora: Path) -> None:
    """Against GUM's SplitAnte, with its mentions given. A group is right if all its members are."""
    counts: Counter[str] = Counter()
    resolver = load()
    for path in sorted((corpora / "en" / "gum" / "dev").iterdir()):
        [key], stated = read(path), {}
        for values in re.findall(r"SplitAnte=([^|\s]+)", path.read_text("utf-8")):
            for member, group in (value.split("<") for value in values.split(",")):
                stated.setdefault(group, set()).add(member)
        chains = resolver(key.document).chains
        theirs = {own: key.chains.entity[id] for id, own in reversed(chains.entity.items())}
        found = {
            theirs[e.id]: set(map(theirs.get, e.members)) for e in chains.entities if e.members
        }
        right = sum(stated.get(group) == members for group, members in found.items())
        counts.update(stated=len(stated), found=len(found), right=right)
    print("groups:", dict(counts))


def many_rules(words: list[str]) -> str:
    """A hundred rules of all kinds, about words that the text uses."""
    forms = [
        'when mention.lemma == "{0}" and mention.determiner == "none" then drop',
        'when mention.head == "{0}" then set type "OWN"',
        'when mention has ["{0}"] and mention.kind == "name" then trim to head',
        r'find "\b{0}-?\d+" then add',
        'find [token.pos == "ADJ"] ["{0}"] then add',
    ]
    return "\n".join(f"mention rule r{n}: {forms[n % 5].format(words[n])}" for n in range(100))


def speed(corpora: Path) -> None:
    """CPU time to load and resolve, the least of two runs. The list has the text's own names."""
    texts = raw(list(islice(read(corpora / "en" / "tne" / "dev.jsonl"), 250)))
    text = " ".join(document.text for document in texts)
    words = [word for word, _ in Counter(re.findall(r"\b[a-z]{5,}\b", text)).most_common(200)[100:]]
    names = sorted(set(re.findall(r"\b[A-Z][a-z]+ [A-Z][a-z]+\b", text)))[::2]
    invented = ["".join(parts).title() for parts in product(SYLLABLES, repeat=3)]
    chance = random.Random(0)
    names += [" ".join(chance.sample(invented, 2)) for _ in range(100_000 - len(names))]
    with tempfile.TemporaryDirectory() as folder:
        rules, known = Path(folder, "many.rcm"), Path(folder, "known.csv")
        rules.write_text(many_rules(words), "utf-8")
        rows = (
            f"Q{n},,{one}|{other}\n"
            for n, (one, other) in enumerate(zip(names, names[:49_999:-1], strict=False))
        )
        known.write_text("id,type,aliases\n" + "".join(rows), "utf-8")
        settings = {"plain": {}, "rules": {"rules": rules}, "aliases": {"known": known}}
        settings["both"] = settings["rules"] | settings["aliases"]
        load()(texts[0])
        seconds: dict[str, list[tuple[float, float]]] = {name: [] for name in settings}
        for name in [*settings] * 2:
            began = time.process_time()
            resolver = load(**settings[name])
            resolver(texts[0])
            loaded = time.process_time()
            list(resolver.pipe(texts))
            seconds[name].append((time.process_time() - loaded, loaded - began))
    print(f"{len(text.split()):,} words")
    for name, runs in seconds.items():
        working, loading = map(min, zip(*runs, strict=True))
        ratio = working / min(seconds["plain"])[0]
        print(f"{name}: {working:.2f} s, {ratio:.2f} times plain; {loading:.2f} s to load")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (packs, groups, speed)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("parts", nargs="*", help="by default all")
    args = parser.parse_args()
    for name in args.parts or parts:
        parts[name](args.corpora)
