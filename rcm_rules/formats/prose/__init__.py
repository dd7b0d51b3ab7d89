"""The prose in a text that has markup, speakers or page breaks.

The engine reads `prose_of(document).inward(record)`, and its results go back through `outward`.
So no analyser or rule knows about markup, and offsets count the original.
"""

from rcm_rules.formats.prose.markups import in_prose, prose_of
from rcm_rules.formats.prose.view import Prose

__all__ = ["Prose", "in_prose", "prose_of"]
