# Common words by which a text is told to be in another language than English.
# None may be a common word of English.

Catalan: els les amb una que és per però dels seva seu aquest aquesta més molt ella també són quan havia del al
Croatian or Serbian: je da se su na koji koja koje što ali bila nije kao od za iz ona će sa samo kada može
Czech or Slovak: se je na že ale jako ako byl byla bol bola jsou sú sa jeho její který která ktorý není nie nebo alebo když
Danish or Norwegian: og ikke det er til som på af av jeg han hun har med en et var fra hans hendes hennes blev ble kan ved sig seg
Dutch: het een en niet dat zijn hij zij ze voor ook maar aan naar heeft wordt werd haar hem deze dit bij uit te op de van zich
Estonian: ja ei oli ta kui aga et tema ning või oma ka mis kes seda siis
Finnish: ja ei oli että hän hänen se mutta kun ovat joka tai myös niin kuin tämä ole sen jos sitä voi olla
French: le la les des du un une et est dans que qui pas il elle ils sur avec au aux ce cette sa ses ne se sont était été lui leur de en où nous vous je très à
German: der das und ist nicht ein eine einen einem einer er sie es sich mit auf für von zu im dem des ihr ihre ihn ihm sein seine auch wird wurde sind hatte aber nach bei dass sehr ich wir oder
Hungarian: az és hogy nem egy van volt ez azt csak már vagy ő még el kell nincs amely
Indonesian: yang dan di dengan untuk tidak ini itu dari dalam akan pada adalah dia ke mereka saya juga sudah oleh sebuah
Italian: il lo la gli le di che è un una del della dei con sono lei lui suo sua nel nella alla si ma anche più questo molto da al e
Latin: et est ut quod qui quae sed esse sunt atque eius enim autem erat nec
Latvian or Lithuanian: ir kad un yra buvo bija kas jis ji viņš viņa nav su ar kaip kā iš uz į tai vai
Polish: się nie na że jest jak ale był była jego jej przez dla od po który która oraz są tego jako ją bardzo
Portuguese: os um uma que não em para com da dos das ele ela seu sua é foi mais se na ao pelo pela muito são está de e
Romanian: și şi în cu este că pe nu un din pentru sunt fost lui ea el să mai sau la de
Spanish: el la los las que un una en es por con para del su sus se al lo ella él está fue como pero más muy le de y tiene
Swahili: na ya wa kwa ni za katika la kuwa cha yake hii lakini sana kama
Swedish: och att det är som på inte av jag han hon har med en ett var från hans hennes för den sig kan
Tagalog: ang ng sa mga na ay si siya niya hindi ito kanyang ni ako
Turkish: ve bir bu için ile çok da de daha olarak değil gibi ama onu onun kadar sonra olan veya
Vietnamese: và của là không có được một trong cho với người này đã các những anh cô ấy
Welsh: yn ar mae oedd ei wedi gyda bod ddim hefyd
