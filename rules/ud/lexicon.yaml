# The treebank's features describe the mentions, so only quotation marks are listed.
pronouns: {}
quotes: '"" “” „“ «» 「」'
