"""The rules that come before pairs: those for mentions, for relations and for known names."""
