"""Why the miner found little, and what to try."""

from collections import Counter
from collections.abc import Iterator

from rcm_rules.core.plurals import counted
from rcm_rules.mining.stages import Proposal
from rcm_rules.mining.validation import Validation
from rcm_rules.study.study import Study

_FEW = 10  # documents


def advise(study: Study, found: Proposal, validation: Validation | None) -> Iterator[str]:
    for stage, change in validation.losses.items() if validation else ():
        yield f"left out {stage}, which changed the held-out score by {100 * change:+.1f}"
    if found.statements:
        return
    documents = len(study.documents)
    if reasons := Counter(rejection.reason.partition(",")[0] for rejection in found.rejected):
        reason, count = reasons.most_common(1)[0]
        yield f'{counted(count, "candidate")} fell short with "{reason}"; --rejected lists all'
    elif not (validation and validation.losses):
        yield f"no sort of error recurs often enough in {counted(documents, 'document')}"
    if documents < _FEW:
        yield f"label more documents: rules must hold in several, and {_FEW} is a good start"
    options = study.engine.options
    if options.first_pass == "model" and not any(d.found for d in study.documents):
        yield "the mentions were given; if you will resolve raw text, try --mentions found"
    yield "`rcm score --errors` sorts the errors that are left, for rules of your own"
