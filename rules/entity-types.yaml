# GUM's ten entity types, each with its names in ACE, OntoNotes, spaCy, re3d, IREX and rcm's
# own analysers. Case does not matter.
person: [PER, PERS, people, human]
organization: [ORG, organisation, company, NORP]
place: [GPE, LOC, FAC, location, facility, country, city, nationality]
object: [VEH, WEA, vehicle, weapon, MilitaryPlatform, product, artifact, artefact]
event: [EVT]
time: [date, temporal, timex, timex2, duration]
abstract:
  [work_of_art, law, language, money, percent, quantity, ordinal, cardinal, DocumentReference,
   CommsIdentifier, frequency]
animal: []
plant: []
substance: []
