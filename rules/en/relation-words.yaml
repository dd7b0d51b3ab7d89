# The words and patterns of the English relation tagger (docs/relations.md).

# Lemmas of nouns, by category and class. A word stands in one class.
nouns:
  person:
    executive:
      [president, chairman, chairwoman, chairperson, chair, ceo, cfo, coo, cto, chief, executive,
       director, leader, head, premier, chancellor, minister, secretary, secretary-general,
       director-general, governor, governor-general, mayor, king, queen, emperor, empress, monarch,
       sultan, emir, ruler, dictator, commander, commissioner, founder, co-founder, cofounder,
       vice-president, vp, principal, dean, provost, rector, superintendent, treasurer, speaker,
       publisher, editor-in-chief, taoiseach, strongman, warlord, bishop, archbishop, prince,
       princess]
    manager: [boss, manager, coach, captain, supervisor, administrator]
    staff:
      [spokesman, spokeswoman, spokesperson, official, officer, employee, staff, staffer, worker,
       personnel, aide, adviser, advisor, assistant, deputy, agent, analyst, engineer, programmer,
       developer, researcher, professor, lecturer, instructor, teacher, reporter, correspondent,
       columnist, editor, anchor, presenter, host, lawyer, attorney, counsel, solicitor, prosecutor,
       judge, justice, ambassador, envoy, diplomat, delegate, representative, negotiator, senator,
       congressman, congresswoman, lawmaker, legislator, mp, councillor, councilman, soldier, serviceman, troop,
       trooper, marine, general, colonel, lieutenant, sergeant, admiral, major, inspector,
       investigator, detective, policeman, sheriff, guard, pilot, crew, astronaut, consultant,
       accountant, economist, strategist, clerk, technician, intern, regulator, authority, source,
       fellow, curator, gen., col., lt., sgt., sen., rep., prof.]
    professional:
      [scientist, doctor, physician, nurse, surgeon, journalist, writer, author, expert, specialist,
       designer, architect, producer, driver, player, striker, midfielder, defender, goalkeeper,
       quarterback, pitcher, forward, winger, singer, guitarist, drummer, bassist, vocalist,
       frontman, footballer, bowler, batsman, star, veteran, volunteer, contractor, historian, photographer]
    member:
      [member, student, graduate, alumnus, alumna, pupil, candidate, nominee, politician, activist,
       militant, fighter, rebel, insurgent, operative, trustee]
    follower: [supporter, follower, fan, backer, voter, loyalist, critic, opponent]
    resident:
      [citizen, resident, native, national, inhabitant, people, population, immigrant, refugee]
    relative:
      [husband, wife, spouse, widow, widower, father, mother, parent, dad, mom, mum, son, daughter,
       child, kid, baby, brother, sister, sibling, twin, uncle, aunt, nephew, niece, cousin,
       grandfather, grandmother, grandparent, grandma, grandpa, grandson, granddaughter, grandchild,
       stepfather, stepmother, stepson, stepdaughter, father-in-law, mother-in-law, son-in-law,
       daughter-in-law, brother-in-law, sister-in-law, relative, family, ancestor, descendant, heir,
       consort, bride, ex-wife, ex-husband]
    friend:
      [friend, girlfriend, boyfriend, fiance, fiancee, fiancé, fiancée, lover, neighbor, neighbour,
       companion, roommate, classmate]
    colleague:
      [colleague, coworker, co-worker, teammate, associate, client, patient, employer, mentor,
       counterpart, successor, predecessor, bodyguard, publicist]
    partner: [partner, ally]
    owner: [owner, co-owner, proprietor, shareholder]
    user: [user, customer]
    maker: [maker, manufacturer, inventor, builder, creator]
  organization:
    unit:
      [subsidiary, division, unit, branch, arm, affiliate, wing, department, ministry, bureau,
       agency, committee, subcommittee, commission, board, council, cabinet, faculty, regiment,
       battalion, brigade, squadron, chapter]
    state_body:
      [government, administration, regime, parliament, congress, senate, legislature, assembly,
       army, navy, military, force, police, court, embassy, consulate]
    group:
      [company, firm, corporation, corp., inc, inc., ltd, ltd., llc, plc, business, bank, airline,
       carrier, retailer, conglomerate, startup, group, organization, organisation, enterprise, venture, association,
       union, federation, society, foundation, charity, institute, institution, university, college,
       school, academy, hospital, party, campaign, coalition, alliance, movement, militia,
       opposition, team, club, squad, league, band, orchestra, newspaper, magazine, broadcaster,
       network, channel, studio, church, office, panel, jury]
  place:
    polity:
      [country, nation, state, city, town, village, province, county, district, republic, kingdom,
       territory, capital, municipality, borough, prefecture]
    terrain:
      [region, area, coast, border, island, river, lake, mountain, valley, desert, forest, bay,
       peninsula, suburb, neighborhood, neighbourhood, outskirts, part, north, south, east, west,
       centre, center, sea, ocean, beach, hill]
    seat: [headquarters, hq]
    building:
      [building, house, home, apartment, residence, palace, factory, plant, refinery, mine,
       facility, laboratory, lab, store, shop, restaurant, hotel, airport, port, station, base,
       camp, prison, jail, stadium, arena, theater, theatre, museum, library, campus, mosque,
       temple, cathedral, bridge, road, street, highway, tower, park, farm, room, compound,
       warehouse]
  object:
    artifact:
      [car, bike, bicycle, motorcycle, yacht, aeroplane, truck, van, bus, vehicle, train, plane, aircraft, airplane, airliner, jet, helicopter,
       drone, ship, boat, vessel, ferry, submarine, tanker, warship, tank, rocket, missile,
       satellite, spacecraft, shuttle, bomb, weapon, sword, knife, gun, rifle, pistol, computer, phone, engine]
    body:
      [hand, eye, face, hair, leg, foot, finger, body, back, shoulder, mouth, lip, neck, heart,
       knee, skin, chest, ear, nose, tooth, brain, throat, tongue]

words:
  personal: [i, me, my, you, your, he, him, his, she, her, himself, herself]
  relative: [who, whom, whose, which, that]
  quantifier:
    [one, two, three, four, five, each, both, some, many, most, several, all, none, few, either,
     neither, another, half, dozen, dozens, hundreds, thousands, millions]
  ideology:
    [republican, democratic, democrat, conservative, liberal, socialist, communist, maoist,
     nationalist, islamist, muslim, islamic, christian, catholic, protestant, buddhist, hindu,
     sunni, shiite, shia]
  ethnicity:
    [arab, kurdish, jewish, hispanic, latino, tamil, pashtun, basque, maori, aboriginal, uighur,
     hutu, tutsi, roma]
  # Capitalised words before a title that name no organisation.
  portfolio:
    [prime, vice, deputy, acting, interim, former, senior, junior, assistant, associate, managing,
     executive, chief, general, lieutenant, supreme, grand, crown, first, foreign, home, state,
     defense, defence, finance, interior, justice, health, education, energy, oil, trade, transport,
     environment, labor, economy, information, security, national, affairs, press, financial,
     operating, technology, marketing, communications, shadow, majority, minority, attorney, mr,
     mr., mrs, mrs., ms, ms., dr, dr., sir, monday, tuesday, wednesday, thursday, friday, saturday,
     sunday]
  # Last words that make a name an organisation's, beyond the nouns above.
  designator:
    [co., corp, gmbh, ag, bv, nv, sa, holdings, industries, systems, technologies, networks,
     airlines, airways, motors, records, pictures, studios, entertainment, communications, media,
     news, post, times, herald, tribune, journal, press, radio, television, tv, service, services, partners,
     capital, fc, united, forces, front, fund, trust, authority, survey, watch, international]
  # Titles that only an organisation gives.
  corporate: [ceo, cfo, coo, cto, executive, chairman, chairwoman, co-founder, cofounder, employee]
  # Verbs after which a noun describes the subject or object: "became chief", "served as chief".
  linking:
    [become, remain, name, appoint, elect, re-elect, make, serve, work, act, join, hire, retire,
     resign, swear]
  # "Her debut for Chile" puts her in its service, and "her diplomatic debut" at its head.
  appearance: [debut, appearance, visit, trip, tour, mission]
  degree: [degree, doctorate, diploma, phd, ph.d., ph.d, mba, ba, b.a., bsc, bs, b.s., ma, m.a., msc, m.s.]
  # The name after "the city of" is the city's own, unless it is a country's.
  named_place:
    [city, town, village, state, province, county, district, region, territory, municipality,
     borough, prefecture, island, suburb, neighborhood, neighbourhood, port, hill, river, valley,
     area]
  sovereign: [country, nation, republic, kingdom]
  statecraft: [policy, diplomatic, state, presidential, summit]

# HEAD classes, the LINKS, the PARTNER's classes and the label. The head is arg1 unless `swap`
# follows. A link is a preposition, `poss` ("its chief") or `pre` ("the Orrin chief"). An argument
# is tried by its word's class, then by its category. Names are often mistyped, so `untyped` is
# a name in none of these categories, and `name` is "it" or any name but a person's full name.
phrases:
  - executive manager | pre poss of at for | organization polity | EMP-ORG/Employ-Executive
  - executive | pre poss of at | name | EMP-ORG/Employ-Executive
  - executive | pre poss of | building | EMP-ORG/Employ-Executive
  - manager | pre of | name | EMP-ORG/Employ-Executive
  - manager staff professional member | poss | person | PER-SOC/Business
  - staff | for to | person | PER-SOC/Business
  - staff | pre poss of at for with from in | organization | EMP-ORG/Employ-Staff
  - staff | pre poss of for | polity | EMP-ORG/Employ-Staff
  - staff | pre poss at for | name building | EMP-ORG/Employ-Staff
  - staff | of with from | untyped | EMP-ORG/Employ-Staff
  - professional | pre poss of at for with from | organization untyped | EMP-ORG/Employ-Staff
  - member | pre poss of at for in from | organization | EMP-ORG/Member-of-Group
  - member | pre poss of from | polity | GPE-AFF/Citizen-or-Resident
  - member | pre poss of at | name | EMP-ORG/Member-of-Group
  - follower | pre poss of | organization | EMP-ORG/Other
  - follower | pre poss of | person | PER-SOC/Other
  - relative | poss of | person | PER-SOC/Family
  - friend partner | poss of | person | PER-SOC/Other
  - colleague | poss of to | person | PER-SOC/Business
  - partner | pre poss of | organization polity | EMP-ORG/Partner
  - partner | at in with | organization | EMP-ORG/Employ-Executive
  - owner | pre poss of | organization | EMP-ORG/Employ-Executive
  - user | pre poss of | organization | EMP-ORG/Other
  - owner user | pre poss of | object building | ART/User-or-Owner
  - maker | poss of | object building | ART/Inventor-or-Manufacturer
  - resident | pre poss of | place | GPE-AFF/Citizen-or-Resident
  - resident | of | name | GPE-AFF/Citizen-or-Resident
  - relative | poss | name | PER-SOC/Family
  - person | pre poss of from | polity | GPE-AFF/Citizen-or-Resident
  - person | pre of from at with | organization | EMP-ORG/Employ-Undetermined
  - person | of | untyped | EMP-ORG/Employ-Undetermined
  - person organization | pre | ideology | OTHER-AFF/Ideology
  - person organization | pre | ethnicity | OTHER-AFF/Ethnic
  - person | in at inside aboard | polity terrain seat building | PHYS/Located
  - unit state_body | pre poss of | organization polity | EMP-ORG/Subsidiary
  - unit state_body | poss of | untyped | EMP-ORG/Subsidiary
  - unit | of | name | EMP-ORG/Subsidiary
  - parent | pre poss of | organization name | EMP-ORG/Subsidiary | swap
  - organization | poss | organization | EMP-ORG/Subsidiary
  - organization | pre poss of in from | polity | GPE-AFF/Based-In
  - organization | in at | place | PHYS/Located
  - organization | poss | person | EMP-ORG/Employ-Undetermined | swap
  - state_body group | pre | person | EMP-ORG/Employ-Executive | swap
  - polity | poss | person | GPE-AFF/Citizen-or-Resident | swap
  - seat building | pre poss of | organization | ART/User-or-Owner | swap
  - seat | pre poss of | name | ART/User-or-Owner | swap
  - seat building | poss of | person | ART/User-or-Owner | swap
  - polity terrain seat building | pre poss of on | place | PHYS/Part-Whole
  - place | in comma | polity terrain seat building | PHYS/Part-Whole
  - place person organization object | near outside off | place | PHYS/Near
  - artifact | pre poss | organization polity | ART/User-or-Owner | swap
  - artifact | poss | person name | ART/User-or-Owner | swap
  - artifact | in at | place | PHYS/Located
  - quantifier | of | person organization place object | DISC

# VERBS, then arg1 and arg2, each as its roles and classes, then the label. A role is `subj`, `obj`
# or a preposition; in the passive, the subject is `obj` and the agent `subj`.
clauses:
  - run lead head chair direct manage command found co-found cofound establish start launch form create own
    | subj | person | obj | organization | EMP-ORG/Employ-Executive
  - run head chair found co-found cofound establish | subj | person | obj | name | EMP-ORG/Employ-Executive
  - lead rule govern | subj | person | obj | polity | EMP-ORG/Employ-Executive
  - preside | subj | person | over | organization | EMP-ORG/Employ-Executive
  - work | subj | person | for at | organization name | EMP-ORG/Employ-Staff
  - work serve teach lecture play write speak | subj | person | for at | organization | EMP-ORG/Employ-Staff
  - join rejoin | subj | person | obj | untyped | EMP-ORG/Employ-Undetermined
  - work serve sign | subj | person | in with | organization | EMP-ORG/Employ-Staff
  - employ hire recruit appoint sign fire sack | obj | person | subj | organization | EMP-ORG/Employ-Staff
  - join rejoin leave quit represent | subj | person | obj | organization | EMP-ORG/Employ-Undetermined
  - affiliate associate | obj | person | with | organization | EMP-ORG/Member-of-Group
  - retire resign | subj | person | from | organization name | EMP-ORG/Employ-Undetermined
  - serve sit belong | subj | person | on to | organization | EMP-ORG/Member-of-Group
  - elect appoint | obj | person | to | organization | EMP-ORG/Member-of-Group
  - study graduate enrol enroll train major | subj | person | at from | organization name | EMP-ORG/Member-of-Group
  - educate train enrol enroll | obj | person | at | organization name | EMP-ORG/Member-of-Group
  - attend enter | subj | person | obj | organization | EMP-ORG/Member-of-Group
  - own acquire buy purchase | obj | organization | subj | organization | EMP-ORG/Subsidiary
  - acquire | obj | name | subj | organization name | EMP-ORG/Subsidiary
  - own | obj | untyped | subj | organization untyped | EMP-ORG/Subsidiary
  - partner merge ally | subj | organization | with | organization | EMP-ORG/Partner
  - marry wed divorce | subj | person name | obj | person name | PER-SOC/Family
  - marry engage bear | obj | person | to | person | PER-SOC/Family
  - survive | obj | person | subj | person | PER-SOC/Family
  - base headquarter locate found establish incorporate | obj | organization | in | place | GPE-AFF/Based-In
  - base | obj | person | in | place | GPE-AFF/Citizen-or-Resident
  - base headquarter | obj | organization name | in at | place name | GPE-AFF/Based-In
  - found | obj | name | in | place | GPE-AFF/Based-In
  - live reside settle grow | subj | person | in | place name | GPE-AFF/Citizen-or-Resident
  - move emigrate immigrate relocate | subj | person | to | place | GPE-AFF/Citizen-or-Resident
  - come hail | subj | person | from | polity | GPE-AFF/Citizen-or-Resident
  - bear raise | obj | person name | in at | place name | GPE-AFF/Citizen-or-Resident
  - arrive stay remain die work land meet speak | subj | person | in at | place | PHYS/Located
  - visit reach enter tour | subj | person | obj | place | PHYS/Located
  - travel go fly return flee | subj | person | to | place | PHYS/Located
  - arrest detain hold kill deploy station | obj | person | in at | place | PHYS/Located
  - operate | subj | organization | in | place | PHYS/Located
  - locate situate | obj | place | in on | place | PHYS/Part-Whole
  - border | subj | place | obj | place | PHYS/Near
  - own drive fly operate buy use | subj | person organization polity | obj | artifact building | ART/User-or-Owner
  - build make manufacture design invent develop produce
    | subj | person organization polity | obj | artifact building | ART/Inventor-or-Manufacturer

# An adjective of place and the names of that place. The first that the text uses is chosen.
demonyms:
  Afghan: Afghanistan
  Afghani: Afghanistan
  African: Africa
  Albanian: Albania
  Algerian: Algeria
  American: [United States, U.S., US, USA, America]
  Angolan: Angola
  Argentine: Argentina
  Argentinian: Argentina
  Armenian: Armenia
  Asian: Asia
  Australian: Australia
  Austrian: Austria
  Azerbaijani: Azerbaijan
  Bahraini: Bahrain
  Bangladeshi: Bangladesh
  Belarusian: Belarus
  Belgian: Belgium
  Bolivian: Bolivia
  Bosnian: Bosnia
  Brazilian: Brazil
  British: [Britain, United Kingdom, UK, U.K.]
  Bulgarian: Bulgaria
  Burmese: [Myanmar, Burma]
  Californian: California
  Cambodian: Cambodia
  Cameroonian: Cameroon
  Canadian: Canada
  Catalan: Catalonia
  Chadian: Chad
  Chechen: Chechnya
  Chilean: Chile
  Chinese: China
  Colombian: Colombia
  Congolese: Congo
  Costa Rican: Costa Rica
  Croatian: Croatia
  Cuban: Cuba
  Cypriot: Cyprus
  Czech: [Czech Republic, Czechia]
  Danish: Denmark
  Dominican: Dominican Republic
  Dutch: [Netherlands, Holland]
  Ecuadorian: Ecuador
  Egyptian: Egypt
  Emirati: [United Arab Emirates, UAE]
  English: England
  Eritrean: Eritrea
  Estonian: Estonia
  Ethiopian: Ethiopia
  European: Europe
  Fijian: Fiji
  Filipino: Philippines
  Finnish: Finland
  French: France
  Gambian: Gambia
  Georgian: Georgia
  German: Germany
  Ghanaian: Ghana
  Greek: Greece
  Guatemalan: Guatemala
  Guinean: Guinea
  Haitian: Haiti
  Hawaiian: Hawaii
  Honduran: Honduras
  Hungarian: Hungary
  Icelandic: Iceland
  Indian: India
  Indonesian: Indonesia
  Iranian: Iran
  Iraqi: Iraq
  Irish: Ireland
  Israeli: Israel
  Italian: Italy
  Ivorian: Ivory Coast
  Jamaican: Jamaica
  Japanese: Japan
  Jordanian: Jordan
  Kazakh: Kazakhstan
  Kenyan: Kenya
  Korean: Korea
  Kosovar: Kosovo
  Kuwaiti: Kuwait
  Kyrgyz: Kyrgyzstan
  Laotian: Laos
  Latvian: Latvia
  Lebanese: Lebanon
  Liberian: Liberia
  Libyan: Libya
  Lithuanian: Lithuania
  Macedonian: Macedonia
  Malagasy: Madagascar
  Malawian: Malawi
  Malaysian: Malaysia
  Malian: Mali
  Maltese: Malta
  Mexican: Mexico
  Middle Eastern: Middle East
  Moldovan: Moldova
  Mongolian: Mongolia
  Montenegrin: Montenegro
  Moroccan: Morocco
  Mozambican: Mozambique
  Namibian: Namibia
  Nepalese: Nepal
  Nepali: Nepal
  Nicaraguan: Nicaragua
  Nigerian: Nigeria
  North Korean: North Korea
  Norwegian: Norway
  Omani: Oman
  Pakistani: Pakistan
  Palestinian: Palestine
  Panamanian: Panama
  Paraguayan: Paraguay
  Peruvian: Peru
  Philippine: Philippines
  Polish: Poland
  Portuguese: Portugal
  Puerto Rican: Puerto Rico
  Qatari: Qatar
  Romanian: Romania
  Russian: Russia
  Rwandan: Rwanda
  Salvadoran: El Salvador
  Samoan: Samoa
  Saudi: Saudi Arabia
  Saudi Arabian: Saudi Arabia
  Scottish: Scotland
  Senegalese: Senegal
  Serbian: Serbia
  Singaporean: Singapore
  Slovak: Slovakia
  Slovenian: Slovenia
  Somali: Somalia
  South African: South Africa
  South Korean: South Korea
  South Sudanese: South Sudan
  Soviet: [Soviet Union, USSR]
  Spanish: Spain
  Sri Lankan: Sri Lanka
  Sudanese: Sudan
  Swedish: Sweden
  Swiss: Switzerland
  Syrian: Syria
  Taiwanese: Taiwan
  Tajik: Tajikistan
  Tanzanian: Tanzania
  Texan: Texas
  Thai: Thailand
  Tibetan: Tibet
  Tongan: Tonga
  Tunisian: Tunisia
  Turkish: Turkey
  Ugandan: Uganda
  Ukrainian: Ukraine
  Uruguayan: Uruguay
  Uzbek: Uzbekistan
  Venezuelan: Venezuela
  Vietnamese: Vietnam
  Welsh: Wales
  Yemeni: Yemen
  Yugoslav: Yugoslavia
  Yugoslavian: Yugoslavia
  Zambian: Zambia
  Zimbabwean: Zimbabwe
