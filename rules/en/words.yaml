# Lists of English words for the analyser's repairs and for the attributes that the shipped rules
# read. Spaces separate words, all in lower case. Verbs and nouns are lemmas.

# Words that never begin a name, however they are spelled.
function_words: >
  a an the this that these those i me my we us our you your he him his she her it its they them
  their who whom whose which what when where why how whether if unless because although though
  while whereas since until till as than and or but nor so yet for of to in on at by with from into
  onto upon about above across after against along among around before behind below beneath beside
  between beyond despite during except inside near off out outside over past per through throughout
  toward towards under unlike up via within without is are was were be been being am has have had
  do does did can could shall should would might must not no yes all any both each either neither
  every few many more most much other others several some such another there here then now today
  yesterday tomorrow tonight later earlier afterwards meanwhile however also only even just still
  once please thanks thank dear hi hello hey oh ah um uh er erm hmm mhm yeah yep nope well ok okay let poor last next former said says
  everyone everybody someone somebody nobody anyone anybody something nothing everything anything
  one two three four five six seven eight nine ten men women children people

# They stay in lower case in a heading.
small_words: a an the of and or to in on at by for vs. v. de

times: >
  monday tuesday wednesday thursday friday saturday sunday january february march april may june
  july august september october november december jan. feb. aug. sept. oct. nov. dec.

# Inside a name, in lower case.
particles: von van de der den del della da di du dos das la le bin ibn bint al el ter ten zu af
generations: jr jr. sr sr. junior senior i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi

# Titles that are nothing else, and then those that are also nouns or names.
honorifics: >
  mr mr. mrs mrs. ms ms. mx mx. miss dr dr. prof prof. sir dame madam madame mme mme. mlle mlle.
  monsieur herr frau señor señora signor signora rev rev. fr. hon. sen. rep. gov. gen. col. maj.
  capt. lt. sgt. cpl. pvt. adm. cmdr. det. insp. supt. pres.
titles: >
  lord lady king queen prince princess duke duchess archduke archduchess count countess baron
  baroness earl viscount viscountess marquis marquess marchioness margrave margravine landgrave
  landgravine emperor empress tsar tsarina sultan sheikh emir infante infanta pope cardinal
  archbishop bishop father mother brother sister reverend pastor rabbi imam deacon uncle aunt auntie
  cousin grandma grandpa granny president premier chancellor minister secretary senator governor
  mayor ambassador councillor commissioner speaker chairman chairwoman chair director ceo cfo cto
  coo chief judge justice magistrate attorney professor doctor dean principal nurse coach captain
  major colonel general lieutenant sergeant corporal private admiral commander marshal officer
  constable inspector detective superintendent sheriff deputy agent chef master mistress
  representative congressman congresswoman spokesman spokeswoman
# These go with a given name: Sir Miles, Aunt Polly.
familiar_titles: >
  sir dame duke duchess count countess king queen prince princess emperor empress pope archduke
  archduchess uncle aunt auntie cousin sister brother
# A title of these may be followed by its seat: "Thomas Dale, Earl of Wick".
ranks: >
  lord lady king queen prince princess duke duchess archduke archduchess count countess baron
  baroness baronet earl viscount viscountess marquis marquess marchioness margrave landgrave
  elector emperor empress tsar sultan bishop archbishop

men: >
  mr mr. sir lord monsieur herr señor signor man boy gentleman father dad daddy papa son brother
  husband uncle nephew grandfather grandpa grandson boyfriend widower king prince duke archduke
  emperor tsar baron earl viscount marquis marquess margrave landgrave pope monk sheikh sultan
  spokesman congressman businessman policeman lad stepfather stepson fiancé infante
women: >
  mrs mrs. ms ms. miss madam madame mme mme. mlle mlle. frau señora signora dame lady woman girl
  mother mom mum mommy mama daughter sister wife aunt auntie niece grandmother grandma granny
  granddaughter girlfriend widow queen princess duchess archduchess empress tsarina baroness
  countess viscountess marchioness margravine landgravine infanta nun actress waitress hostess
  chairwoman spokeswoman congresswoman businesswoman policewoman bride mistress stepmother
  stepdaughter fiancée

# Last words of names. A legal form is no part of what tells two firms apart.
legal_forms: >
  inc inc. incorporated ltd ltd. limited llc llp lp plc corp corp. corporation co. co gmbh ag sa
  s.a. nv n.v. bv b.v. ab asa oy spa pty
firm_endings: >
  company group holdings industries systems technologies technology tech networks airlines airways
  air motors motor records pictures studios studio entertainment communications media services
  solutions partners capital ventures investments securities bank bancorp financial finance credit
  lending insurance assurance mutual trust energy power oil gas petroleum mining minerals steel
  metals chemicals materials pharma pharmaceuticals therapeutics biotech biosciences medical health
  healthcare dental labs laboratories software digital data analytics robotics electronics
  semiconductor telecom wireless logistics freight shipping marine aerospace aviation rail foods
  food brewing beverages brands stores retail markets supermarkets hotels resorts books publishing
  games tools works mills manufacturing engineering construction properties realty consulting
  associates enterprises brothers homes grocers brewers builders bakeries farms
  fitness care audio staffing funding mortgage optical textiles timber haulage electric advisors international global automotive dynamics devices instruments products
body_endings: >
  university college school academy polytechnic institute hospital clinic museum association
  society foundation union federation council committee commission agency authority bureau
  department ministry office party club league church court board centre center fund service times
  post news herald journal press army navy police
place_endings: >
  city town village county province state republic kingdom island islands isle river lake sea ocean
  bay gulf valley mountain mountains hill hills coast beach desert forest park street road avenue
  lane square bridge harbour harbor port airport station district region

# Nouns by which a text refers back to a firm that it has named, beside any "...maker".
firm_nouns: >
  company firm corporation business conglomerate startup start-up lender bank insurer reinsurer
  retailer grocer chain carrier airline operator manufacturer producer supplier provider vendor
  distributor wholesaler brewer brewery distiller miner refiner driller utility publisher
  broadcaster developer builder homebuilder shipbuilder contractor exporter importer shipper haulier
  brokerage consultancy giant multinational outfit studio bakery biotech fintech telco underwriter
  supermarket agency explorer brand franchise automaker consortium cooperative bookseller
  jeweller jeweler outlet recruiter upstart unicorn exchange acquirer
  processor group packer hotelier railroad marketplace
# Nouns that count with words: "phase two".
series_nouns: >
  phase step stage part chapter level round option plan section room act book volume week day year
  type group tier version number lesson season episode unit floor table figure article gate platform
# And those for a place.
place_nouns: city town village hamlet island port capital province country region resort
# After a name, these are its leader: "the Orrin chief".
leader_nouns: chief head boss

# What stands between a thing and its name, and what may come before that.
naming_words: called named dubbed nicknamed renamed rebranded codenamed titled entitled christened
naming_words_with_as: known trading branded rebranded styled abbreviated writing wrote
naming_alone: aka a.k.a. a.k.a alias formerly previously née nee dba
naming_adverbs: >
  also often sometimes formerly previously once now then later originally better best commonly
  widely popularly locally officially otherwise usually affectionately simply more is was are were
  which who has had been being long still

# "A different Chen Yu" is not the Chen Yu of before.
namesake_words: different another other second unrelated separate namesake

# In "asked Tom to help her", it is Tom who helps.
object_control: >
  ask tell order persuade convince force urge beg invite allow permit enable encourage expect want
  need require get cause lead help teach train remind warn advise instruct command compel oblige
  hire employ pay send bring call use choose pick appoint assign trust leave let make have like
  take give find recruit engage summon challenge dare press prompt inspire authorise authorize wish
  entreat implore bid see hear watch buy build keep wear carry
# Their object may be their subject over again.
equating_verbs: >
  be become remain make mean represent constitute form comprise equal include seem prove turn play
  name call consider mark have

speech_verbs: >
  say tell ask add reply answer explain state write declare announce note comment claim argue insist
  warn admit shout cry whisper exclaim continue remark respond conclude recall tweet observe mutter
  murmur call think wonder testify snap sigh laugh yell scream mumble inquire enquire demand retort
  protest agree repeat suggest promise plead begin interrupt return growl gasp confess assure remind

# Each line is a scale, whose words exclude one another. `=` joins synonyms. WordNet adds the
# pairs of opposite adjectives.
scales:
  - north=northern south=southern east=eastern west=western central
  - northbound southbound eastbound westbound
  - first=1st second=2nd third=3rd fourth=4th fifth=5th sixth=6th seventh=7th eighth=8th ninth=9th
  - first=initial=opening last=final=closing
  - red blue green yellow black white brown grey=gray pink purple orange
  - gold=golden silver bronze
  - front back=rear side
  - top=upper bottom=lower middle
  - left right
  - inner=inside=indoor outer=outside=outdoor
  - old=older=previous=original=existing new=newer=next
  - old=older=elder=eldest=oldest=senior young=younger=youngest=junior
  - big=bigger=large=larger=biggest=largest small=smaller=little=smallest
  - early=earlier late=later
  - long=longer=tall=taller short=shorter
  - high=higher low=lower
  - morning afternoon evening night
  - day night
  - spring summer autumn=fall winter
  - daily weekly monthly quarterly annual=yearly
  - monday tuesday wednesday thursday friday saturday sunday
  - input=incoming=inbound output=outgoing=outbound
  - source target=destination
  - minimum maximum
  - primary=main secondary=backup=spare
  - personal=private=home business=work=corporate
  - free=basic paid=premium
  - home away=visiting
  - upstairs downstairs
  - wooden=wood metal=steel=iron plastic glass stone brick paper
  - electric diesel petrol gas
  - test=staging production
