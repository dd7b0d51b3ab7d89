"""Chinese: words from jieba, names from a CRF, and phrases and syntax by rule."""
