"""An audit as one HTML page that needs no other file and no network."""

import re
from collections import defaultdict
from pathlib import Path

from markupsafe import Markup

from rcm_rules.audit import wording
from rcm_rules.audit.auditing import Audit
from rcm_rules.audit.grid import by_relation
from rcm_rules.audit.meaning import Interpreter
from rcm_rules.audit.measures import standing
from rcm_rules.core.marking import Mark, marked_html
from rcm_rules.core.pages import templates
from rcm_rules.core.plurals import counted
from rcm_rules.dsl.printing import show
from rcm_rules.dsl.sentences import sentence
from rcm_rules.study.passages import Passage

OPEN = 3  # passages of each sort that an opened rule shows at once
MOST = 50  # decisions of each sort that the page holds for a rule


def page(audit: Audit) -> str:
    folder = Path(__file__).with_name("templates")
    environment = templates(folder, say=wording, counted=counted, show=show, standing=standing)
    environment.filters.update(marked=_marked, prose=_prose, number="{:,}".format)
    left_out, ruleset = audit.leave_out(), audit.engine.ruleset
    conflicts_of = defaultdict(list)
    for place, conflict in enumerate(audit.conflicts):
        for name in conflict[:2]:
            conflicts_of[name].append((place, conflict))
    return environment.get_template("page.html").render(
        audit=audit,
        rules=sorted(audit.rules.values(), key=lambda measured: (measured.shipped, measured.rank)),
        meaning=Interpreter(ruleset, audit.found.relations),
        sentences={name: sentence(rule, ruleset) for name, rule in ruleset.rules.items()},
        left_out=left_out,
        drift=audit.drift,
        conflicts_of=conflicts_of,
        grid=audit.found.grid(by_relation(ruleset)),
        templates=by_relation(ruleset),
        lang=audit.engine.model.lang,
        OPEN=OPEN,
        MOST=MOST,
    )


def _marked(passage: Passage) -> Markup:
    text, marks = passage.excerpt()
    roles = [Mark(start, end, {"class": role.replace(".", "-")}) for start, end, role in marks]
    return Markup(marked_html(text, roles, "mark"))


def _prose(text: str) -> Markup:
    """Text with `code` in it, and the manual's links as plain words."""
    pieces = re.split(r"`([^`]+)`", re.sub(r"\[([^]]+)\]\([\w.#-]+\.md[\w#-]*\)", r"\1", text))
    code = Markup("<code>{}</code>")
    return Markup().join(code.format(p) if place % 2 else p for place, p in enumerate(pieces))
