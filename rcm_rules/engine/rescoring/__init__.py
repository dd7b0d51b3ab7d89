"""The second stage: what the rules that fired add to the first pass's log-odds."""
