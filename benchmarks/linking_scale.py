"""How the time and memory of `rcm link` grow: python -m benchmarks.linking_scale 10000 100000

The documents are synthetic and already resolved, so only reading, linking and writing are timed.
Names follow Zipf's law, and about four documents report each story.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

GIVEN = ("Ina", "Olle", "Tomas", "Ana", "Hilda", "Marek", "Yusuf", "Mei", "Carl", "Priya")
POSTS = ("chief", "spokesman", "engineer", "lawyer", "director", "analyst")
THINGS = ("plant", "contract", "ship", "report", "loan", "bridge", "patent", "mine")
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def word(number: int) -> str:
    return "".join(random.Random(number).choices(SYLLABLES, k=4))


def story(chance: random.Random, size: int) -> dict:
    def zipf(first: int) -> int:
        return first + int(size ** chance.random())

    person = zipf(10**7)
    return {
        "person": f"{GIVEN[person % len(GIVEN)]} {word(person // 2).title()}",
        "firm": f"{word(2 * 10**7 + person // 3).title()} Systems",
        "rival": f"{word(zipf(2 * 10**7)).title()} Systems",
        "town": word(zipf(3 * 10**7)).title(),
        "post": POSTS[person % len(POSTS)],
        "thing": chance.choice(THINGS),
        "words": [word(chance.randrange(size * 2)) for _ in range(8)],
    }


def document(id: int, of: dict, chance: random.Random) -> dict:
    about = " ".join(chance.sample(of["words"], 5))
    parts = [
        (of["person"], "name", "PER", ", the "),
        (of["post"], "nominal", "PER", " of "),
        (of["firm"], "name", "ORG", ", said in "),
        (of["town"], "name", "GPE", " that "),
        (f"the {of['thing']}", "nominal", "OBJECT", f" for {about} went to "),
        (of["rival"], "name", "ORG", "."),
    ]
    text, mentions, entities = "", [], []
    for number, (words, kind, type, after) in enumerate(parts):
        entity, end = f"e{0 if number == 1 else number}", len(text) + len(words)
        mention = {"id": f"m{number}", "start": len(text), "end": end, "kind": kind, "type": type}
        mentions.append(mention | {"entity": entity})
        entities += [{"id": entity, "name": words, "type": type}] * (number != 1)
        text += words + after
    relations = [
        {"type": "EMP-ORG", "subtype": "Employ-Staff", "arg1": "m0", "arg2": "m2"},
        {"type": "NOUN", "subtype": of["post"], "arg1": "m1", "arg2": "m2"},
        {"type": "PHYS", "subtype": "Located", "arg1": "m0", "arg2": "m3"},
    ]
    return {
        "id": id,
        "text": text,
        "mentions": mentions,
        "relations": relations,
        "entities": entities,
    }


def documents(size: int) -> Iterator[dict]:
    chance = random.Random(0)
    stories = [story(chance, size) for _ in range(size // 4)]
    return (document(id, chance.choice(stories), chance) for id in range(size))


def measure(size: int, folder: Path) -> tuple[float, float]:
    """CPU seconds and peak gigabytes."""
    source = folder / f"{size}.jsonl"
    with source.open("w") as stream:
        stream.writelines(json.dumps(each) + "\n" for each in documents(size))
    command = [sys.executable, "cli.py", "link", source, "-o", folder / "out.jsonl"]
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status:
        raise SystemExit(f"rcm link failed on {size:,} documents")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[10_000, 100_000])
    with tempfile.TemporaryDirectory() as folder:
        first = None
        for size in parser.parse_args().sizes:
            seconds, memory = measure(size, Path(folder))
            first = first or seconds
            print(
                f"{size:>9,} documents {seconds:7.1f} s {seconds / first:5.1f}x {memory:5.2f} GB",
                flush=True,
            )
