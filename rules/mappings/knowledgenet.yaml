# KnowledgeNet's labels as ACE 2004's. The three dates have no counterpart.
to: ace2004
labels:
  CEO: {label: EMP-ORG/Employ-Executive, swap: true}
  FOUNDED_BY: {label: EMP-ORG/Employ-Executive, swap: true}
  EMPLOYEE_OR_MEMBER_OF: EMP-ORG/Employ-Undetermined
  EDUCATED_AT: EMP-ORG/Member-of-Group
  POLITICAL_AFFILIATION: EMP-ORG/Member-of-Group
  SUBSIDIARY_OF: EMP-ORG/Subsidiary
  HEADQUARTERS: GPE-AFF/Based-In
  NATIONALITY: GPE-AFF/Citizen-or-Resident
  PLACE_OF_BIRTH: GPE-AFF/Citizen-or-Resident
  PLACE_OF_RESIDENCE: GPE-AFF/Citizen-or-Resident
  CHILD_OF: PER-SOC/Family
  SPOUSE: PER-SOC/Family
