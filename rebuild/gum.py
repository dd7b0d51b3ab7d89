"""The part of GUM that embedded models may learn from."""

from pathlib import Path

from rcm_rules.core.document import Record
from rcm_rules.formats import read

NON_COMMERCIAL = frozenset({"essay", "fiction", "letter", "podcast", "whow"})


def commercial_gum(corpora: Path) -> list[Record]:
    """The training split, without the genres whose text is not for commercial use."""
    paths = sorted((corpora / "en/gum/train").glob("*.conllu"))
    return list(read(path for path in paths if path.stem.split("_")[1] not in NON_COMMERCIAL))
