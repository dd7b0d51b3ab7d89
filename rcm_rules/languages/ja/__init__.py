"""Japanese: GiNZA for raw text, and on any syntax the mentions and the omitted subjects."""
