# The recipe of the embedded Japanese model.

window: 20
# WAC is small: with these open vocabularies the ranker memorises it. Word vectors remain.
without: [text, core, head, lemma, governor, first_word, last_word, word_before, word_after]
epochs: 8
folds: 2
corrections: 20
