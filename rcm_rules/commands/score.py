"""rcm score: a response against a key, against another response, and error by error."""

import argparse
import json
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from rcm_rules import scoring
from rcm_rules.commands.console import console, note, printable
from rcm_rules.commands.inputs import Inputs, add_input_options
from rcm_rules.core.document import KINDS, Record
from rcm_rules.core.errors import RcmError
from rcm_rules.core.plurals import counted
from rcm_rules.languages import LANGUAGES
from rcm_rules.scoring import CAUSES, Mistake, Scores
from rcm_rules.scoring.alignment import fault
from rcm_rules.scoring.matching import MATCHES

if TYPE_CHECKING:
    from rich.table import Table

_TITLES = {
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "mentions": "Mentions",
    "conll": "CoNLL",
    "zeros": "Omitted subjects",
    "gap": "GAP",
    "masculine": "  masculine",
    "feminine": "  feminine",
}
_THRESHOLDS = (0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_EXAMPLES = 2  # for each cause and kind


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("key", metavar="KEY", help="the right answer: a file, a folder or -")
    add("response", metavar="RESPONSE", help="the answer to score")
    add("--json", action="store_true", help="write JSON, with scores from 0 to 1")
    add("--match", choices=MATCHES, default="exact", help="how mentions match (default: exact)")
    add("--lang", choices=LANGUAGES, help="the parser for a key that has no heads to match")
    add("--no-singletons", action="store_true", help="leave out entities of one mention")
    add("--common-mentions", action="store_true", help="score only mentions that both sides have")
    add("--against", metavar="OTHER", help="test the difference from another response")
    add("--across", action="store_true", help="score the whole collection, by its global ids")
    add("--errors", action="store_true", help="sort the errors by cause and kind, with examples")
    add("--sweep", action="store_true", help="score again as the weaker links are dropped")
    add_input_options(parser)


def run(args: argparse.Namespace) -> int:
    inputs = Inputs(args)
    key, response = list(inputs.read(args.key)), list(inputs.read(args.response))
    rival = list(inputs.read(args.against)) if args.against else None
    if inputs.status:  # a score over the readable part would pass for the whole
        return inputs.status
    options: dict[str, Any] = {
        "match": args.match,
        "lang": args.lang,
        "singletons": not args.no_singletons,
        "common_mentions": args.common_mentions,
    }
    if args.across and (args.errors or args.sweep):
        raise RcmError(
            "--errors and --sweep look within documents, so they do not go with --across"
        )
    if not args.across and any(e.global_id for r in response for e in r.chains.entities):
        note("Each document is scored on its own. To score the global ids, add --across.")
    measure = scoring.score_across if args.across else scoring.score
    scores = measure(key, response, **options)
    other = measure(key, rival, **options) if rival else None
    for warning in dict.fromkeys(scores.notes + (other.notes if other else ())):
        note(str(warning))
    if scores.gap:  # its key is silent about every other mention
        options["common_mentions"] = True
    mistakes = scoring.find_mistakes(key, response, **options) if args.errors else None
    sweep = _sweep(key, response, options) if args.sweep else {}
    report = _Report(scores, other, mistakes, sweep)
    if args.json:
        print(json.dumps(report.to_dict()))
    else:
        report.show(_setting(args, scores))
    return 0


def _sweep(
    key: list[Record], response: list[Record], options: dict[str, Any]
) -> dict[float, Scores]:
    if all(link.score is None for record in response for link in record.chains.links.values()):
        message, hint = (
            "the response has no link scores to sweep",
            "rcm resolve writes them in JSON lines",
        )
        raise RcmError(fault(response[0].document, message, hint))
    return {
        threshold: scoring.score(
            key, (scoring.keep_links(r, threshold) for r in response), **options
        )
        for threshold in _THRESHOLDS
    }


def _setting(args: argparse.Namespace, scores: Scores) -> str:
    parts = [counted(len(scores.documents), "document")]
    parts += ["across documents"] * args.across
    if not scores.gap:
        parts += [f"{args.match} match", f"{'no' if args.no_singletons else 'with'} singletons"]
        parts += ["common mentions only"] * args.common_mentions
    return ", ".join(parts)


@dataclass
class _Report:
    scores: Scores
    other: Scores | None
    mistakes: list[Mistake] | None
    sweep: dict[float, Scores]

    def to_dict(self) -> dict[str, Any]:
        result = self.scores.to_dict()
        if other := self.other:
            result["against"] = {
                metric: scoring.paired_bootstrap(self.scores, other, metric)._asdict()
                | {"sign_test": scoring.sign_test(self.scores, other, metric)._asdict()}
                for metric in result
            }
        if self.mistakes is not None:
            result["errors"] = [mistake._asdict() for mistake in self.mistakes]
        if self.sweep:
            result["sweep"] = [{"threshold": t} | s.to_dict() for t, s in self.sweep.items()]
        return result

    def show(self, setting: str) -> None:
        out = console()
        out.print(setting, "", _score_table(self.scores), sep="\n")
        if self.other:
            out.print("", _comparison_table(self.scores, self.other))
        if self.sweep:
            out.print("", _sweep_table(self.sweep))
        if self.mistakes is not None:
            out.print("", _mistake_table(self.mistakes))
            for line in _examples(self.mistakes):
                out.print(printable(line), soft_wrap=True)


def _table(first: str, *numeric: str) -> "Table":
    from rich.table import Column, Table

    columns = (Column(title, justify="right", overflow="fold") for title in numeric)
    return Table(first, *columns, box=None, pad_edge=False)


def _shown(scores: Scores) -> list[str]:
    """A GAP key marks three mentions of a passage, too few for the chain metrics to mean much."""
    chains = (*scoring.METRICS, "mentions", "conll", "zeros")
    names = ("gap", "masculine", "feminine") if scores.gap else chains
    return [name for name in names if getattr(scores, name) is not None]


def _percent(*values: float) -> list[str]:
    return [f"{100 * value:.2f}" for value in values]


def _score_table(scores: Scores) -> "Table":
    table = _table("Metric", "Recall", "Precision", "F1")
    for metric in _shown(scores):
        if metric == "conll":
            table.add_row(_TITLES[metric], "", "", *_percent(scores.conll), style="bold")
        else:
            table.add_row(_TITLES[metric], *_percent(*getattr(scores, metric)))
    if scores.bias is not None:
        table.add_row("  bias (F/M)", "", "", f"{scores.bias:.2f}")
    return table


def _sweep_table(sweep: dict[float, Scores]) -> "Table":
    name = "GAP" if sweep[0].gap else "MUC"
    table = _table("Threshold", f"{name} recall", "Precision", "F1", *["CoNLL"] * (name == "MUC"))
    for threshold, scores in sweep.items():
        table.add_row(f"{threshold:.2f}", *_percent(*scores.gap or (*scores.muc, scores.conll)))
    return table


def _comparison_table(scores: Scores, other: Scores) -> "Table":
    table = _table("Metric", "Other F1", "Gain", "95% interval", "p", "Parts won", "Sign test p")
    for metric in _shown(scores):
        gain, low, high, p = scoring.paired_bootstrap(scores, other, metric)
        signs = scoring.sign_test(scores, other, metric)
        table.add_row(
            _TITLES[metric],
            f"{100 * (other.conll if metric == 'conll' else getattr(other, metric).f1):.2f}",
            f"{100 * gain:+.2f}",
            f"{100 * low:+.2f} to {100 * high:+.2f}" if len(scores.documents) > 1 else "none",
            f"{p:.4f}",
            f"{signs.wins} of {signs.wins + signs.losses + signs.ties}",
            f"{signs.p:.3f}",
        )
    return table


def _mistake_table(mistakes: list[Mistake]) -> "Table":
    counts = Counter((mistake.cause, mistake.kind) for mistake in mistakes)
    kinds = [*KINDS, *sorted({kind for _, kind in counts} - set(KINDS))]
    table = _table("Error", *map(str.capitalize, kinds), "All")
    for cause in CAUSES:
        row = [counts[cause, kind] for kind in kinds]
        table.add_row(cause, *(f"{count:,}" for count in (*row, sum(row))))
    return table


def _examples(mistakes: list[Mistake]) -> list[str]:
    groups: dict[tuple[str, str], list[Mistake]] = {}
    for mistake in sorted(mistakes, key=lambda m: (CAUSES.index(m.cause), m.kind)):
        groups.setdefault((mistake.cause, mistake.kind), []).append(mistake)
    lines = []
    for (cause, kind), group in groups.items():
        lines += ["", f"{cause}, {kind}"]
        # Spread over the corpus, since the first few would all come from one document.
        for mistake in group[:: max(len(group) // _EXAMPLES, 1)][:_EXAMPLES]:
            lines.append(f"  {mistake.document}:{mistake.span[0]}: {mistake.context}")
            details = [
                mistake.chosen and f'linked to "{mistake.chosen}"',
                mistake.expected and f'the key has "{mistake.expected}"',
                mistake.rules and f"rules: {', '.join(mistake.rules)}",
            ]
            if said := [str(detail) for detail in details if detail]:
                lines.append(f"    {'; '.join(said)}")
    return lines
