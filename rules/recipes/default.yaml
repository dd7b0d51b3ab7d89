# The best that rcm can build. A recipe of your own needs only the settings that it changes.

mention_finder: analyser    # or nymble: the paper's HMM name tagger and maxent chunker
rules: shipped              # or paper: only its heuristics and its three rules
window: 30                  # nearest mentions that are always candidates
first_pass: ranker          # or maxent: one model each for names, nominals and pronouns;
                            # or bilinear: that of en-large, which needs the large extra to train
without: []                 # attributes that neither the first pass nor corrections may use
features: {}                # by kind of anaphor, all that its maxent model may see
epochs: 3                   # of the ranker, or the bilinear one
train_on: [given]           # add `found` to learn from the analyser's own mentions too
search: best_first          # or closest_first, or tournament: candidates meet two at a time
drop_harmful_heuristics: true
relation_tagger: default    # or knn: the paper's; a corpus with relations trains its own
ontology: null              # a name or a file, for relation labels that are symmetric
mapping: null               # a name or a file, to rename given relations
inherit_relations: true     # an antecedent has the relations of its entity's earlier mentions
rescorer: weights           # or paper
folds: 4

# What is mined, and what a mined rule must reach.
cross_validate: true        # `rcm mine` also finds mention rules and a threshold, and writes
                            # only what raises the score on held-out documents
templates: []               # the only ones to mine; none listed means all
unfiltered: []              # templates that become rules as they stand, however reliable
reliability: 0.7
support: 10                 # applicable pairs
lower_bound: 0.5            # of the reliability's 95% interval
beat_base_rate: true
least_weight: 0.1           # a rule that is fitted a smaller one is dropped
corrections: 50             # the most rules to search for where the first pass is wrong
