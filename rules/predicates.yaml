# The relation rules whose findings are specific enough for a graph.
# Each has the name of its fact, and how many of its judged triples were true. Those were
# model-labelled, from the training split of TNE.
rules:
  buys: BOUGHT 4 of 5
  sells_to: BOUGHT 0 of 0
  purchase_of: BOUGHT 0 of 0
  founded: FOUNDED 5 of 5
  founder_of: FOUNDED 9 of 9
  owns: OWNS 2 of 3
  owner_of: OWNS 0 of 2
  subsidiary_of: OWNS 0 of 0
  weds: MARRIED_TO 0 of 0
  spouse_of: MARRIED_TO 5 of 6
  child_of: CHILD_OF 4 of 4
  sues: SUED 0 of 0
  merged_with: MERGED_WITH 0 of 0
  head_of: LEADS 26 of 28
  capital_of: CAPITAL_OF 3 of 3
  executive_of: WORKS_FOR 15 of 16
  staff_of: WORKS_FOR 8 of 9
  professional_of: WORKS_FOR 1 of 1
  works_for: WORKS_FOR 1 of 1
  employs: WORKS_FOR 0 of 0
  joins: WORKS_FOR 0 of 0
  retires_from: WORKS_FOR 0 of 0
  employee_at: WORKS_FOR 0 of 0
  runs_named: LEADS 0 of 0
  chief_before_name: LEADS 0 of 0
  runs: LEADS 0 of 0
  governs: LEADS 1 of 1
  member_of: MEMBER_OF 7 of 7
  sits_on: MEMBER_OF 0 of 0
  elected_to: MEMBER_OF 0 of 0
  studies_at: STUDIED_AT 1 of 1
  degree_from: STUDIED_AT 1 of 1
  unit_of: PART_OF 0 of 0
  part_of_firm: PART_OF 0 of 0
  based_in: BASED_IN 9 of 11
  seat_in: BASED_IN 0 of 1
  organization_of_place: BASED_IN 13 of 16
  lives_in: LIVES_IN 3 of 3
  national_of: FROM 25 of 30
  comes_from: FROM 0 of 0
  is_from: FROM 2 of 2
  born_in: FROM 3 of 3
  part_of_place: LOCATED_IN 25 of 28
  place_is_in: LOCATED_IN 0 of 0
  situated_in: LOCATED_IN 0 of 0

# What each fact's subject and object must be. A seat is a body or a place.
ends:
  BOUGHT: any seat
  FOUNDED: any seat
  OWNS: any seat
  MERGED_WITH: body body
  SUED: any any
  MARRIED_TO: person person
  CHILD_OF: person person
  LEADS: person seat
  WORKS_FOR: person body
  MEMBER_OF: person body
  STUDIED_AT: person seat
  PART_OF: body body
  BASED_IN: body place
  LIVES_IN: person place
  FROM: person place
  CAPITAL_OF: place place
  LOCATED_IN: place place

symmetric: [MARRIED_TO, MERGED_WITH]

# Where two mentions stand in one of these facts, the wider one is left out.
narrower:
  WORKS_FOR: [LEADS, FOUNDED, OWNS]
  LEADS: [FOUNDED, OWNS]
  PART_OF: [OWNS, BOUGHT]
  LOCATED_IN: [CAPITAL_OF]
  FROM: [LEADS]
