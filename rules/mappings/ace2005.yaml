# ACE 2005's labels as ACE 2004's.
to: ace2004
labels:
  PART-WHOLE/Geographical: PHYS/Part-Whole
  PART-WHOLE/Artifact: PHYS/Part-Whole
  PART-WHOLE/Subsidiary: EMP-ORG/Subsidiary
  PER-SOC/Lasting-Personal: PER-SOC/Other
  ORG-AFF/Employment: EMP-ORG/Employ-Undetermined
  ORG-AFF/Ownership: EMP-ORG/Employ-Executive
  ORG-AFF/Founder: EMP-ORG/Employ-Executive
  ORG-AFF/Student-Alum: EMP-ORG/Member-of-Group
  ORG-AFF/Sports-Affiliation: EMP-ORG/Member-of-Group
  ORG-AFF/Membership: EMP-ORG/Member-of-Group
  ORG-AFF/Investor-Shareholder: EMP-ORG/Other
  ART/User-Owner-Inventor-Manufacturer: ART/User-or-Owner
  GEN-AFF/Citizen-Resident-Religion-Ethnicity: GPE-AFF/Citizen-or-Resident
  GEN-AFF/Org-Location: GPE-AFF/Based-In
