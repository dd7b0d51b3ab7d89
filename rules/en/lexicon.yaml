# The words from which the attributes of English mentions are read. Spaces separate words.

# Forms, the citation form first: person, number, gender, animacy.
pronouns:
  i me my mine myself: first singular unknown animate
  we us our ours ourselves 's ’s: first plural unknown animate
  you your yours yourself yourselves ya u thou thee thy thine ye: second unknown unknown animate
  he him his himself: third singular male animate
  she her hers herself: third singular female animate
  it its itself: third singular neuter inanimate
  they them their theirs themselves themself em 'em: third plural unknown unknown
  this: third singular neuter inanimate
  that: third singular neuter inanimate
  these: third plural unknown unknown
  those: third plural unknown unknown
reflexives: myself ourselves yourself yourselves himself herself itself themselves themself

determiners:
  definite: the
  indefinite: a an another
  demonstrative: this that these those
  quantifier: >
    all any both each either every few many more most much neither no other several some such
    what which

numbers:
  singular: one each another
  plural: >
    people police both many several few all two three four five six seven eight nine ten
    others dozens hundreds thousands
plural_tags: NNS NNPS

genders:
  male: >
    mr mr. sir lord man boy guy gentleman father dad daddy papa son brother husband uncle nephew
    grandfather grandpa grandson boyfriend widower king prince duke emperor baron earl count
    pope monk priest bishop sheikh sultan chairman spokesman congressman businessman policeman
    statesman lad fellow master monsieur
  female: >
    mrs mrs. ms ms. miss madam madame dame lady woman girl mother mom mum mommy mama daughter
    sister wife aunt niece grandmother grandma granddaughter girlfriend widow queen princess
    duchess empress baroness countess nun actress waitress hostess chairwoman spokeswoman
    congresswoman businesswoman policewoman bride maid mistress

# Other given names take the gender towards which their word vector leans.
given_names:
  male: >
    aaron abdul adam ahmed alan albert alexander ali andrew anthony antonio arthur barack
    benjamin bill bob boris brian bruce carl carlos charles christopher daniel david dennis
    diego dmitri donald douglas edward eric frank gary george gordon gregory hans harry hassan
    henry hiroshi hugo ian ibrahim igor ivan jack jacob james jason jeff jim joe john jonathan
    jorge jose joseph juan karl keith kenneth kevin lars lawrence leo louis luis luke mahmoud
    marco mark martin matthew michael mike mohammed muhammad nicholas oliver olle omar oscar
    patrick paul pedro peter philip pierre rahul raj richard robert roger ronald samuel scott
    sergei simon stephen steve thomas tim tom tony victor vladimir walter william yusuf
  female: >
    aisha alice amanda amy ana angela ann anna anne barbara betty carmen carol caroline
    catherine charlotte christine claire clara deborah diana donna dorothy elena elizabeth ellen
    emily emma eva fatima frances grace hannah helen hillary ina ingrid irene isabel jane janet
    jennifer jessica joan judith julia julie karen kate katherine kathleen laura leila linda
    lisa louise lucy margaret maria marie martha mary maya mei melissa mia michelle nadia nancy
    natalia nicole nina olga olivia pamela patricia priya rachel rebecca rosa ruth sandra sara
    sarah sharon sofia sophie susan teresa theresa victoria virginia yuki

name_fillers: >
  the of for and & de la van von al el mr mr. mrs mrs. ms ms. miss dr dr. sir lord lady prof.
  president senator professor jr jr. sr sr. inc inc. ltd ltd. llc co. corp corp. plc

speech_verbs: >
  say tell ask add reply answer explain state write declare announce note comment claim argue
  insist warn admit shout cry whisper exclaim continue remark respond conclude recall tweet
  observe mutter murmur call think wonder testify
quotes: '"" “” «»'
