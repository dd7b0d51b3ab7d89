"""What spelling and word lists show the network to have got wrong, and how it is put right.

Each repair waits for an analysis that cannot be right, so a better network needs fewer.
Models of format version 1 read the analyser without them.
"""
