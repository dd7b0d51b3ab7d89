"""Any language, from a Universal Dependencies treebank with its syntax and mentions."""
