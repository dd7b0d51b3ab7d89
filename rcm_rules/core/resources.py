"""Where the shipped grammar, rules and models lie, in a checkout and in the wheel alike."""

from pathlib import Path

DATA = Path(__file__).parents[1] / "data"
GRAMMAR = DATA / "grammar"
RULES = DATA / "rules"
MODELS = DATA / "models"
