"""For the author of rules: explanations, examples that run as tests, and a folder to work in."""
