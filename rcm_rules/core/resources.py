"""Where the shipped grammar, rules and models lie, in a checkout and in the wheel alike."""

from pathlib import Path

DATA = Path(__file__).parents[1] / "data"
MODELS = DATA / "models"
# The wheel holds these two among its data, and a checkout at its top level.
_TOP = DATA if (DATA / "grammar").is_dir() else DATA.parents[1]
GRAMMAR = _TOP / "grammar"
RULES = _TOP / "rules"
