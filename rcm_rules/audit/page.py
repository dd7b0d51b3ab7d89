"""An audit as one HTML page that needs no other file and no network."""

from pathlib import Path

from markupsafe import Markup

from rcm_rules.audit import wording
from rcm_rules.audit.auditing import Audit
from rcm_rules.audit.grid import grid
from rcm_rules.audit.measures import standing
from rcm_rules.core.marking import Mark, marked_html
from rcm_rules.core.pages import templates
from rcm_rules.core.plurals import counted
from rcm_rules.dsl.printing import show
from rcm_rules.study.passages import Passage

EXAMPLES = 3  # of each sort, for each rule
CONFLICTS = 12


def page(audit: Audit) -> str:
    environment = templates(
        Path(__file__).with_name("templates"),
        say=wording,
        counted=counted,
        show=show,
        marked=_marked,
        standing=standing,
    )
    rules = sorted(audit.rules.values(), key=lambda measured: (measured.shipped, measured.rank))
    return environment.get_template("page.html").render(
        audit=audit,
        rules=rules,
        examples={m.name: audit.examples(m.name, EXAMPLES) for m in rules},
        left_out=audit.leave_out(),
        drift=audit.drift,
        conflicts=audit.conflicts[:CONFLICTS],
        grid=grid(audit),
        lang=audit.study.engine.model.lang,
    )


def _marked(passage: Passage) -> Markup:
    text, marks = passage.excerpt()
    roles = [Mark(a, b, {"class": role.replace(".", "-"), "title": role}) for a, b, role in marks]
    return Markup(marked_html(text, roles, "mark"))
