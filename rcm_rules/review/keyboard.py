"""Asking a review's questions at the terminal, one key for each."""

import sys
from collections import Counter
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from rcm_rules.audit.wording import NO_EVIDENCE, percent, span
from rcm_rules.core.terminal import printable, shortened
from rcm_rules.review.sampling import Review
from rcm_rules.study.passages import STYLES, Passage

_KEYS = {"y": "yes", "n": "no", "s": "skip", "m": "more", "b": "back", "q": "quit"}
_CONTEXT = 160  # characters on each side of a mention
_SECOND_PART = (
    "Those were the decisions that the rules change. The rest are random firings, which tell how"
    " often each rule is right. Press q to stop here."
)


def ask(review: Review, console: Console) -> int:
    """Returns how many questions were answered. Ctrl-C and Ctrl-D stop as q does."""
    place, furthest, context = 0, 0, _CONTEXT
    while place < len(review.questions):
        question = review.questions[place]
        if place and place == review.on_decisions and context == _CONTEXT:
            console.print(_SECOND_PART, style="bold", end="\n\n")
        total = review.on_decisions if place < review.on_decisions else len(review.questions)
        try:
            _show(question, f"{place + 1} of {total}", context, console)
            choice = _choice()
        except (KeyboardInterrupt, EOFError):
            choice = "quit"
        console.print(choice, style="bold", end="\n\n")
        context = 3 * context if choice == "more" else _CONTEXT
        if choice == "quit":
            break
        if choice == "back":
            place = max(place - 1, 0)
        elif choice != "more":
            review.answer(question, choice)
            furthest = max(furthest, place := place + 1)
    return furthest


def print_estimates(review: Review, console: Console) -> None:
    estimates, results = review.reliabilities(), review.results()
    if estimates or results:
        console.print(f"fixes  breaks  unjudged  {'right':>9}  rate  95% CI  rule", style="bold")
    for name in estimates | results:
        counts = results.get(name, Counter())
        figures = f"{counts['fixed']:>5}  {counts['broken']:>6}  {counts['unknown']:>8}  "
        if (found := estimates.get(name)) and found.applicable:
            right, interval = f"{found.correct}/{found.applicable}", span(found.low, found.high)
            figures += f"{right:>9}  {percent(found.value):>4}  {interval:>6}"
        else:
            figures += f"{NO_EVIDENCE:>23}"
        console.print(Text.assemble(figures, "  ", (name, "cyan")))


def _choice() -> str:
    while (key := _key().lower()) not in _KEYS:
        if key in ("", "\x03", "\x04"):  # the terminal has gone, Ctrl-C or Ctrl-D
            raise EOFError
    return _KEYS[key]


def _key() -> str:
    """From the terminal itself, since the corpus may have come on stdin."""
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.getwch()
    import termios
    import tty

    with Path("/dev/tty").open("rb", buffering=0) as terminal:
        usual = termios.tcgetattr(terminal)
        tty.setraw(terminal.fileno())
        try:
            return terminal.read(32).decode(errors="replace")  # an arrow sends several bytes
        finally:
            termios.tcsetattr(terminal, termios.TCSADRAIN, usual)


def _show(question: Passage, count: str, context: int, console: Console) -> None:
    console.rule(Text(printable(f"{count} · {question.document.id}")), align="left", style="dim")
    console.print(Padding(question.for_terminal(context), (1, 2)))
    first, second = (
        Text(printable(f"[{shortened(question.words(role))}]"), STYLES[role])
        for role in ("antecedent", "anaphor")
    )
    console.print(Text.assemble("Do ", first, " and ", second, " refer to the same thing?"))
    keys = (Text.assemble((key, "bold reverse"), word[1:]) for key, word in _KEYS.items())
    console.print(Text("  ").join(keys) + Text("  > "), end="")
