# ACE 2004, the ontology of Ji, Westbrook and Grishman (2005).
# arg1 is the employee, member, citizen, owner, part or located thing.
types:
  PHYS: [Located, Near, Part-Whole]
  PER-SOC: [Business, Family, Other]
  EMP-ORG:
    - Employ-Executive
    - Employ-Staff
    - Employ-Undetermined
    - Member-of-Group
    - Subsidiary
    - Partner
    - Other
  ART: [User-or-Owner, Inventor-or-Manufacturer, Other]
  OTHER-AFF: [Ethnic, Ideology, Other]
  GPE-AFF: [Citizen-or-Resident, Based-In, Other]
  DISC: []
symmetric: [PHYS/Near, PER-SOC, EMP-ORG/Partner, EMP-ORG/Other, OTHER-AFF/Other]
