# Ji, Westbrook and Grishman (2005), as published.

mention_finder: nymble
first_pass: maxent
drop_harmful_heuristics: false
relation_tagger: knn
inherit_relations: false
rescorer: paper

templates: [rule1, rule2, rule3]
support: 1
lower_bound: 0
beat_base_rate: false
least_weight: 0
corrections: 0
