# KnowledgeNet (Mesquita et al. 2019). arg1 is the subject: the company for CEO and FOUNDED_BY,
# the child for CHILD_OF.
types:
  CEO: []
  CHILD_OF: []
  DATE_FOUNDED: []
  DATE_OF_BIRTH: []
  DATE_OF_DEATH: []
  EDUCATED_AT: []
  EMPLOYEE_OR_MEMBER_OF: []
  FOUNDED_BY: []
  HEADQUARTERS: []
  NATIONALITY: []
  PLACE_OF_BIRTH: []
  PLACE_OF_RESIDENCE: []
  POLITICAL_AFFILIATION: []
  SPOUSE: []
  SUBSIDIARY_OF: []
symmetric: [SPOUSE]
