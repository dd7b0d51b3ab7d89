"""KNP, the format of the Kyoto corpora, and the base phrases and mentions that it defines."""
