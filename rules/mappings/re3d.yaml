# re3d's labels as ACE 2004's. They are broader than ACE's, so each takes the nearest subtype.
# Attitudes, fighting, communication and attributes have no counterpart.
to: ace2004
labels:
  AlliesOf: EMP-ORG/Partner
  BelongsTo: EMP-ORG/Member-of-Group
  CoLocated: PHYS/Located
  InChargeOf: EMP-ORG/Employ-Executive
