"""Writing a brat collection: a .txt and an .ann for each document, and annotation.conf."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rcm_rules.core import files
from rcm_rules.core.document import KINDS, Record, Span
from rcm_rules.formats import words
from rcm_rules.formats.brat import COREFERENCE, SUBTYPE, UNTYPED
from rcm_rules.formats.file_names import file_name
from rcm_rules.formats.losses import count_lost

HOLDS = {"kinds", "types", "gaps", "relations", "unknown"}

# No fragment may hold a line break of any sort, or start or end with white space.
_FRAGMENT = re.compile(r"\S+(?:[^\S\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+\S+)*")
_NOT_IN_LABELS = re.compile(r"[^\w-]")


@dataclass
class _Labels:
    """What annotation.conf has to declare."""

    losses: Counter[str]
    types: set[str] = field(default_factory=set)
    relations: set[str] = field(default_factory=set)
    has_chains: bool = False

    def add(self, declared: set[str], given: str) -> str:
        label = _NOT_IN_LABELS.sub("_", given) or "_"
        if declared is self.relations and COREFERENCE.fullmatch(label):
            label = f"_{label}"  # it would read back as a link
        self.losses["spellings of labels that brat forbids"] += label != given
        declared.add(label)
        return label

    def configuration(self) -> str:
        between = "\tArg1:<ENTITY>, Arg2:<ENTITY>"
        lines = ["[entities]", *sorted(self.types or {UNTYPED}), "", "[relations]"]
        lines += [label + between for label in sorted(self.relations)]
        if self.has_chains:
            lines.append(f"Coreference{between}, <REL-TYPE>:symmetric-transitive")
        lines += [f"<OVERLAP>{between}, <OVL-TYPE>:<ANY>", "", "[events]", "", "[attributes]"]
        return "\n".join([*lines, f"Kind\tArg:<ENTITY>, Value:{'|'.join(KINDS)}", ""])


def write_folder(records: Iterable[Record], folder: Path, losses: Counter[str]) -> None:
    labels = _Labels(losses)
    taken: Counter[str] = Counter()
    for record in records:
        name = file_name(record.document.id, taken)
        losses["document ids (changed to suit a file name)"] += name != record.document.id
        with files.writing(folder / f"{name}.txt") as stream:
            # Half an emoji has no UTF-8, and its escape would shift the offsets.
            stream.write(_encodable(record.document.text))
        with files.writing(folder / f"{name}.ann") as stream:
            stream.writelines(_encodable(line) + "\n" for line in _annotations(record, labels))
    with files.writing(folder / "annotation.conf") as stream:
        stream.write(labels.configuration())


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _annotations(record: Record, labels: _Labels) -> Iterator[str]:
    ids: dict[str, str] = {}
    yield from _span_lines(record, labels, ids)
    for number, relation in enumerate(record.document.relations or (), 1):
        if relation.arg1 in ids and relation.arg2 in ids:
            given = SUBTYPE.join(filter(None, [relation.type, relation.subtype]))
            label = labels.add(labels.relations, given)
            yield f"R{number}\t{label} Arg1:{ids[relation.arg1]} Arg2:{ids[relation.arg2]}"
        else:
            labels.losses["relations of a mention that was left out"] += 1
    chains = defaultdict(list)
    for mention, id in ids.items():
        if mention in record.chains.entity:
            chains[record.chains.entity[mention]].append(id)
    yield from (f"*\tCoreference {' '.join(chain)}" for chain in chains.values() if chain[1:])
    if chains:
        labels.has_chains = True
        count_lost("unknown", record, labels.losses)


def _span_lines(record: Record, labels: _Labels, ids: dict[str, str]) -> Iterator[str]:
    """Fills `ids` with brat's id for each mention that is written."""
    text, mentions = record.document.text, record.document.mentions or ()
    keeps_ids = all(re.fullmatch(r"T\d+", mention.id) for mention in mentions)
    seen: set[tuple[Span, ...]] = set()
    for number, mention in enumerate(mentions, 1):
        fragments = [f for part in words.parts(mention) for f in _FRAGMENT.finditer(text, *part)]
        spans = tuple(fragment.span() for fragment in fragments)
        if not spans or spans in seen:
            what = "on the same span as another" if spans else "of white space alone"
            labels.losses[f"mentions {what}"] += 1
            continue
        seen.add(spans)
        ids[mention.id] = id = mention.id if keeps_ids else f"T{number}"
        label = labels.add(labels.types, mention.type or UNTYPED)
        offsets = ";".join(f"{start} {end}" for start, end in spans)
        yield f"{id}\t{label} {offsets}\t{' '.join(fragment[0] for fragment in fragments)}"
        if mention.kind:
            yield f"A{number}\tKind {id} {mention.kind}"
