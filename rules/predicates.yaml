# The relation rules whose findings are specific enough for a graph.
# Each has the name of its fact, and how many of its judged triples were true.
# With ^ before the name, the fact's subject is the relation's arg2.
rules:
  executive_of: WORKS_FOR 0 of 0
  staff_of: WORKS_FOR 0 of 0
  professional_of: WORKS_FOR 0 of 0
  works_for: WORKS_FOR 0 of 0
  employs: WORKS_FOR 0 of 0
  joins: WORKS_FOR 0 of 0
  retires_from: WORKS_FOR 0 of 0
  runs: LEADS 0 of 0
  governs: LEADS 0 of 0
  member_of: MEMBER_OF 0 of 0
  sits_on: MEMBER_OF 0 of 0
  elected_to: MEMBER_OF 0 of 0
  studies_at: STUDIED_AT 0 of 0
  degree_from: STUDIED_AT 0 of 0
  unit_of: PART_OF 0 of 0
  part_of_firm: PART_OF 0 of 0
  parent_of: ^OWNS 0 of 0
  based_in: BASED_IN 0 of 0
  seat_in: BASED_IN 0 of 0
  organization_of_place: BASED_IN 0 of 0
  firm_is_in: BASED_IN 0 of 0
  person_based_in: BASED_IN 0 of 0
  lives_in: LIVES_IN 0 of 0
  national_of: FROM 0 of 0
  comes_from: FROM 0 of 0
  is_from: FROM 0 of 0
  born_in: FROM 0 of 0
  part_of_place: LOCATED_IN 0 of 0
  place_is_in: LOCATED_IN 0 of 0
  situated_in: LOCATED_IN 0 of 0

symmetric: [MARRIED_TO, MERGED_WITH]

# Where two mentions stand in one of these facts, the wider one is left out.
narrower:
  WORKS_FOR: [LEADS, FOUNDED, OWNS]
  LEADS: [FOUNDED, OWNS]
  PART_OF: [OWNS, BOUGHT]
