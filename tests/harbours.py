"""Corpora in which every count can be checked by hand: each document has one candidate pair."""

import json
from pathlib import Path

from rcm_rules import formats, load

NEWS = Path(__file__).parents[1] / "examples" / "news.jsonl"
FERRY = 'rule ferry:\n    when anaphor.head == "ferry"\n    then more_likely\n'
# The model's corrections change whenever it is trained, and would crowd the largest conflicts.
NO_CORRECTIONS = "disable missed_link\ndisable wrong_link\n"


def line(number, noun, corefer, name=None, first="A boat"):
    """With `corefer` None the mentions have no entity."""
    text = f"{first} left on day {number}. The {noun} was late."
    start = text.index(f"The {noun}")
    spans = [(0, len(first)), (start, start + 4 + len(noun))]
    entities = [None, None] if corefer is None else ["a", "a" if corefer else "b"]
    mentions = [
        {"id": f"m{i}", "start": a, "end": b, "entity": entity}
        for i, ((a, b), entity) in enumerate(zip(spans, entities, strict=True))
    ]
    return {"id": name or f"d{number}", "text": text, "mentions": mentions}


def write(path, lines):
    path.write_text("".join(json.dumps(data) + "\n" for data in lines), "utf-8")
    return path


def harbour(path, *groups):
    """Each group is a count, the anaphor's noun, and whether the pair corefers."""
    cases = [(noun, corefer) for count, noun, corefer in groups for _ in range(count)]
    return write(path, [line(number, *case) for number, case in enumerate(cases)])


def rules(folder, text, name="own.rcm"):
    (folder / name).write_text(text, "utf-8")
    return folder / name


def only_own():
    """Statements that disable the model's rules, whatever they are today."""
    return "".join(f"disable {name}\n" for name in load().engine.ruleset.rules)


def news(start=0, stop=20):
    return list(formats.read(NEWS))[start:stop]
