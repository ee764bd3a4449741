# People, organisations and places. docs/own-names.md explains the patterns.
# Of matches that are as long as each other, the earlier rule wins.
# @title and @office come from ../titles.yaml, and @designator from ../legal_forms.yaml.
lists:
  relative: [wife, husband, son, daughter, father, mother, brother, sister, uncle, aunt, nephew, niece, cousin,
    widow, grandson, granddaughter, grandfather, grandmother, friend]
  particle: [al, el, bin, ibn, ben, da, de, del, della, der, den, di, dos, du, la, le, van, von, ter]
  generation: [jr, sr, ii, iii]
  organisation-head: [agency, airlines, airways, administration, alliance, assembly, association, authority, bank,
    board, bureau, church, club, college, commission, committee, company, council, court, department, exchange,
    federation, foundation, front, fund, group, holdings, industries, institute, institution, ministry, motors,
    movement, network, news, office, organisation, organization, party, press, school, service, services, society,
    systems, technologies, times, trust, union, university]
  kind-of-organisation: [company, firm, consortium, conglomerate, bank, maker, manufacturer, retailer, airline,
    insurer, broker, brokerage, subsidiary, unit, charity, agency, group, organisation, organization]
  officer: [chairman, chairwoman, ceo, spokesman, spokeswoman, spokesperson, analyst, economist, executive,
    shareholders, shares, stock, subsidiary]
  place-head: [avenue, bay, beach, boulevard, canal, coast, county, desert, gulf, island, islands, lake, mountains,
    ocean, peninsula, province, river, road, sea, square, strait, street, valley]
  kind-of-place: [area, region, province, district, suburb, neighbourhood, neighborhood]
  settlement: [city, town, village, capital, port, province, state, island, region, district, suburb]
  compass: [northern, southern, eastern, western, central, northeastern, northwestern, southeastern, southwestern]
  saint: [san, santa, santo, sao, saint]
  control: [click, tap, hide, show, toggle, replay, read, watch, view, see, manage, continue, story, article]
  controlled: [here, more, caption, videos, comments, newsletters, preferences, reading, continued, continues,
    highlights, below]
  web-page: [newsletter, newsletters, privacy policy, cookie policy, terms of service, terms of use]
  artefact: [shuttle, spacecraft, hurricane, typhoon, cyclone, uss, hms]
  storm: [hurricane, typhoon, cyclone]

# Names in which "and" or a possessive would otherwise be taken for the end.
names:
  ORGANIZATION: [McDonald's, Moody's, Sotheby's, Christie's, Lloyd's, Macy's, Wendy's, Sainsbury's,
    Standard & Poor's, Standard and Poor's, Marks and Spencer, Procter and Gamble, Johnson and Johnson,
    Ernst and Young, Securities and Exchange Commission, Food and Drug Administration]

parts:
  word: '%name&!@title&!@office'
  personal: '%name&!@title&!@office&!@profession&!@place-adjective&!@organisation-head&!@designator&!@place-head'
  person: '$personal (("-"&%joined | @particle+ "-"?)? $personal)* @generation?'
  name: '$word (("-"&%joined | "&")? $word)*'
  first-word: '%name&!@title&!@office&!@place-adjective'
  designator: '","? (("&" | and) co | @designator&%capital | @designator&:NNP)+'
  description: (a | an | the | who is)? (:JJ | former | :NN | @place-adjective)*

rules:
  - {name: name of a thing, type: MISC, defer: false, match: '[ @storm&%capital $name ] | @artefact [ $name ]'}
  - {name: ticker, type: MISC, defer: false, match: '"<" [ /[A-Z]{1,5}\.?/ ("."? /[A-Z]{1,2}/&%joined)? ] ">"'}
  - {name: page furniture, type: MISC, defer: false, match: '[ @control&%capital @controlled+ ]'}
  - {name: page furniture, type: MISC, defer: false, match: '[ (daily | weekly | email)? @web-page ]'}
  - {name: title, type: PERSON, match: '@title+ (seri | sri)? [ (@particle "-"?)* $person ]'}
  - {name: office, type: PERSON, match: '@office [ $person ]'}
  - {name: relative, type: PERSON, match: '(his | her | their | whose) @relative ","? [ $person ]'}
  - {name: profession, type: PERSON, match: '[ $person ] "," $description (@profession | @relative)'}
  - {name: age, type: PERSON, match: '[ $person ] "," (aged /\d\d?/ | /[1-9]\d/ ",")'}
  - {name: himself, type: PERSON, match: '[ $person ] (himself | herself)'}
  - {name: designator, type: ORGANIZATION, match: '[ $name $designator ]'}
  - {name: angle brackets, type: ORGANIZATION, defer: false, match: '"<" [ %capital (%capital | and | of | de | "&" | "-" | "," | "." | "''s")* (@designator | @organisation-head) "."? ] ">"'}
  - {name: shares of, type: ORGANIZATION, match: '(shares | subsidiary) (of | in) [ $name ]'}
  - {name: officer, type: ORGANIZATION, match: '[ %name&!@country&!@place&!@place-adjective $word* ] "''s" @officer'}
  - {name: officer, type: ORGANIZATION, match: '(a | an) [ %name&!@country&!@place&!@place-adjective $word* ] @officer&%lower'}
  - {name: employer, type: ORGANIZATION, match: '@profession&%lower (at | with) [ $name ]'}
  - {name: kind of organisation, type: ORGANIZATION, match: '[ $name ] "," (a | an) (:JJ | :NN | @place-adjective)* @kind-of-organisation'}
  - {name: area, type: LOCATION, match: 'the [ $first-word $word* ] @kind-of-place&%lower'}
  - {name: town of, type: LOCATION, match: '@settlement&%lower of [ $name ]'}
  - {name: compass, type: LOCATION, match: '@compass&%lower [ $first-word $word* ]'}
  - {name: place in a country, type: LOCATION, match: '(in | near) [ @place&%name ] "," [ @country&%name ]'}

  - {name: acronym, phase: relaxed, type: ORGANIZATION, match: '<ORGANIZATION> "(" [ %capitals ] ")"'}
  - {name: designator, phase: relaxed, type: ORGANIZATION, match: '[ $name (and $name)? $designator ]'}
  - {name: head word, phase: relaxed, type: ORGANIZATION, match: '[ $name @organisation-head&%name ]'}
  - {name: head word, phase: relaxed, type: ORGANIZATION, match: '[ $word* @organisation-head&%name (of | for | on) the? $name (and $name)? ]'}
  - {name: head word, phase: relaxed, type: LOCATION, match: '[ $name @place-head&%name | (lake&%name | mount | mt | gulf of | cape&%name) $name ]'}
  - {name: given name, phase: relaxed, type: PERSON, match: '(@office | @profession | @place-adjective)? [ (@given-name&%name&!@common-word&!@saint | /[A-Z]\.(?:[A-Z]\.)?/&!@country) @particle* $person ]'}
  - {name: given name and surname, phase: relaxed, type: PERSON, match: '(@office | @profession | @place-adjective)? [ @given-name&%name /[A-Z]\./? @surname&%name&!@place-head ]'}
  - {name: speaker, phase: relaxed, type: PERSON, match: '[ %name&!@title&!@common-word&!@place&!%capitals&/\D+/ $personal? ] (said | says | told | added)'}
  - {name: like entities, phase: relaxed, type: LOCATION, match: '<LOCATION> (and | or) [ %name&!@title&!@common-word&!@place-adjective $word* ]'}
  - {name: like entities, phase: relaxed, type: PERSON, match: '<PERSON> (and | or) [ %name&!@title&!@common-word&!@place $personal* ]'}
  - {name: country, phase: relaxed, type: LOCATION, match: '[ @country&%name | us&%capitals&%name ]'}
