"""Where the shipped grammar, rules and models lie, in a checkout and in the wheel alike."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
GRAMMAR = DATA / "grammar"
RULES = DATA / "rules"
MODELS = DATA / "models"
LANGUAGES = ("en", "zh", "ja")
