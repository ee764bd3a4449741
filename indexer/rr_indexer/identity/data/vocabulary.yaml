# Words that matter in names, folded to lower case without full stops. Each list is one string.
roles: adviser advisor aide analyst actor actress activist administrator anchor architect artist assistant
  author banker candidate chair columnist commissioner commentator comptroller consultant contender contractor
  correspondent counsel counselor critic dealer defender dictator diplomat economist editor engineer envoy
  executive expert forward founder goalkeeper head historian host investor journalist lawmaker lawyer manager
  marshal midfielder mogul negotiator nominee official owner partner pitcher player pollster producer
  prosecutor publisher quarterback reporter researcher scientist singer spokesperson star strategist striker
  superintendent trader treasurer undersecretary whip writer
kin: son daughter father mother wife husband brother sister widow grandson granddaughter nephew niece uncle
  aunt cousin lady
# Words that can stand before a title, often with a capital, without being part of it.
openers: a an the and but or as at by for from in of to with if when while after before since although though
  because that this then than also even both now so yet said says told asked under like about against between
  his her their its our was is are were has had have be not when what why how did does on meanwhile however
  monday tuesday wednesday thursday friday saturday sunday yesterday today earlier later where whether
particles: van von vom der den de del della di da das dos du la le el al bin ben ibn bint ter ten zu st
generations: jr sr ii iii iv junior senior
degrees: phd md esq qc kc mp obe
# The census lists are American. These are common in the rest of the world.
common names: wang li zhang liu chen yang huang zhao wu zhou xu sun ma zhu hu guo he lin gao luo kim park choi
  jung kang cho nguyen tran singh kumar sharma patel gupta shah khan ahmed ahmad ali hussain hussein hassan
  mohammed mohamed muhammad mohammad abdullah abdul ibrahim rahman omar abu silva santos muller mueller
  schmidt schneider fischer ivanov sato suzuki tanaka takahashi
# What stands before the name of a partnership, as in "the law firm Hale and Orr".
firms: firm brokerage brokers auditors accountants consultancy consultants
speech: said says told added announced wrote argued explained noted tweeted
# A name that ends in one of these, with a country before it or none, is that country's own.
state bodies: ministry department senate congress parliament court army navy force forces police treasury
  government cabinet assembly commission agency administration bureau service office reserve house
  representatives party council guard corps committee board authority command embassy
# Words that a company's short name leaves out.
trade words: group holding holdings industries international enterprises motor motors airlines airways air
  lines systems technologies technology communications financial services bank bancorp banking petroleum oil
  energy electric electronics pharmaceuticals laboratories stores brands partners capital management
  securities resources mining computer software entertainment media news channel television tv network magazine online com
  party university association organization movement club
# A name that ends in one of these is a part of something, and is not called by the name of the whole.
units: committee subcommittee commission department ministry office bureau division council caucus court
  administration campaign foundation institute center school college police service fund tower library
  conference board branch unit force command
# "Department of Justice" is "Justice Department"; "University of Washington" is not "Washington University".
reversible: department ministry committee subcommittee office bureau commission
# Standing alone, these name a body of their own rather than shortening any longer name that holds them.
institutions: house senate congress parliament army navy cabinet state government police republicans
  democrats republican democratic national federal united new north south east west central general american supreme
joining words: of the and for on in at to de du des la le fur der "&"
place kinds: city town village state province county district region prefecture
# Cities with many namesakes. Standing alone, the name means the one in this country.
famous cities:
  united kingdom: london manchester oxford liverpool glasgow edinburgh belfast
  france: paris versailles
  italy: rome milan naples florence venice verona
  germany: berlin hamburg bremen dresden potsdam
  spain: madrid seville valencia
  russia: moscow
  greece: athens
  ireland: dublin
  austria: vienna
  switzerland: geneva
  portugal: lisbon
  netherlands: amsterdam rotterdam
  poland: warsaw
  czech republic: prague
  serbia: belgrade
  sweden: stockholm
  egypt: cairo
  syria: damascus
  india: delhi
  peru: lima
  cuba: havana
  philippines: manila
  australia: sydney melbourne
  canada: toronto ottawa vancouver
nicknames of bodies:
  gop: Republican Party
  grand old party: Republican Party
  dems: Democratic Party
  tories: Conservative Party
  lib dems: Liberal Democrats
spellings:
  organisation: organization
  centre: center
  defence: defense
  labour: labor
  programme: program
  dept: department
  univ: university
  intl: international
  natl: national
  assn: association
  bros: brothers
  mfg: manufacturing
  saint: st
  sainte: ste
  mount: mt
  fort: ft
  street: st
  avenue: ave
  road: rd
  boulevard: blvd
  "n": north
  s: south
  e: east
  w: west
# The first word of "UN Security Council".
unions:
  un: united nations
  eu: european union
# The last words of the names of things that are no person, organisation or place.
things: accord accords act agreement amendment award awards bill bond bonds bowl brief case challenge championship
  championships charter classic code constitution convention cup day deal declaration directive doctrine dollar
  edition election era festival flight format games index initiative law marathon masters medal model olympics open
  operation pact plan policy prix prize product program project protocol rate rates report resolution revolution
  rights round rule scandal scheme series show standard strategy summit syndrome tour tournament treaty trophy
  virus war wars week
# The last words of the names of places.
features: airport avenue basin bay beach bridge canal canyon coast creek delta desert falls field forest gulf
  harbor heights hill hills island islands lake mountain mountains ocean park peninsula plaza port river rd sea
  square st stadium station strait strip territory valley
sport: soccer football rugby cricket baseball basketball hockey handball volleyball league playoff playoffs standings
  striker midfielder goalkeeper quarterback pitcher batsman innings inning wicket wickets touchdown halftime scorer
  scorers goalless equaliser equalizer semifinal semifinals quarterfinal quarterfinals relegation relegated coach
  matches scored fixtures championship champions
continents: africa america americas asia europe oceania caribbean east west
