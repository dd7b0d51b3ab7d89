"""Support for writing rules in an editor: highlighting, the language server and the reference."""
