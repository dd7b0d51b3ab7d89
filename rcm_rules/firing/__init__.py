"""Rules compiled to column operations, and the one place where they fire."""
