# Ji, Westbrook and Grishman (2005), as published.

mention_finder: nymble
rules: paper
first_pass: maxent
drop_harmful_heuristics: false
relation_tagger: knn
inherit_relations: false
rescorer: paper

# Section 5.1 gives each model its own features, and names their sorts: agreement, string
# similarity, distance, and determiners. It also has synonymy, for which rcm has no word list.
features:
  name: [
    kind, category, same_type, category_clash, number_clash, gender_clash, animacy_clash,
    same_text, same_head, same_first_word, same_last_word, text_within, shared_name_word,
    names_differ, acronym, sentence_distance, apposition, predication, contains,
  ]
  nominal: [
    kind, category, determiner, same_type, category_clash, number_clash, gender_clash,
    animacy_clash, same_text, same_head, same_lemma, text_within, shared_words, new_words,
    shared_modifier, modifiers_differ, sentence_distance, mention_distance, apposition,
    predication, contains,
  ]
  pronoun: [
    kind, pronoun, determiner, role, reflexive, number_clash, gender_clash, person_clash,
    animacy_clash, same_number, same_gender, same_pronoun, sentence_distance, mention_distance,
    word_distance, coarguments, contains,
  ]

cross_validate: false
templates: [rule1, rule2, rule3]
unfiltered: [rule2]
support: 1
lower_bound: 0
beat_base_rate: false
least_weight: 0
corrections: 0
