# ACE 2005. It does not tell executives from staff.
types:
  PHYS: [Located, Near]
  PART-WHOLE: [Geographical, Subsidiary, Artifact]
  PER-SOC: [Business, Family, Lasting-Personal]
  ORG-AFF:
    - Employment
    - Ownership
    - Founder
    - Student-Alum
    - Sports-Affiliation
    - Investor-Shareholder
    - Membership
  ART: [User-Owner-Inventor-Manufacturer]
  GEN-AFF: [Citizen-Resident-Religion-Ethnicity, Org-Location]
symmetric: [PHYS/Near, PER-SOC]
