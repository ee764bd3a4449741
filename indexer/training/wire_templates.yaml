# Kinds of wire copy that the labelled news lacks. <x> is one of the lines under x, chosen afresh each time.
# {x} is a name or number made by training/wire_copy.py; {x1} is the same one all through a story.
# [text|TYPE] is a name as written. <x*> is several lines of one choice of x.
story:
  - "<sport headline>\n\n<dateline><table intro>\n<club result*>"
  - "<sport headline>\n\n<dateline><table intro>\n<club result*>\n<standings intro>\n<club standing*>"
  - "<sport headline>\n\n<dateline><standings intro>\n<club standing*>\n<group>\n<club standing*>"
  - "<sport headline>\n\n<dateline><table intro>\n<country result*>\n<standings intro>\n<country standing*>"
  - "<sport headline>\n\n<dateline><table intro>\n<event>\n<placing*>\n<event>\n<placing*>"
  - "<sport headline>\n\n<dateline><table intro>\n<event>\n<match*>"
  - "<sport headline>\n\n<dateline><standings intro>\n<group>\n<franchise standing*>\n<group>\n<franchise standing*>\n<schedule>\n<fixture*>"
  - "<sport headline>\n\n<dateline><table intro>\n<franchise result*>"
  - "<sport headline>\n\n<dateline><table intro>\n{country} <innings>\n<batting*>\nExtras (lb-{n} nb-{n} w-{n}) {nn}\nTotal (for {n} wickets, {nn} overs) {nnn}\nFall of wickets: 1-{nn} 2-{nn} 3-{nnn}\nDid not bat: {person}, {person}, {person}\nBowling: {surname} {n}-{n}-{nn}-{n}, {surname} {n}-{n}-{nn}-{n}, {surname} {nn}-{n}-{nn}-{n}"
  - "<sport headline>\n\n<dateline><table intro>\n<summary*>"
  - "<club headline>\n\n<dateline><club line> <club line><break><club line><break><club line> <club line><break><club line>"
  - "<club headline>\n\n<dateline><club line><break><club line><break><club line><break><line-up>"
  - "<country headline>\n\n<dateline><country line><break><country line><break><club line><break><country line-up>"
  - "<franchise headline>\n\n<dateline><franchise line><break><franchise line><break><franchise line><break><franchise line>"
  - "<company headline>\n\n<company lead><break><company line><break><company line><break><sign-off>"
  - "<company headline>\n\n<dateline><company lead><break><company line><break><company line> <company line>"
  - "<company headline>\n\n<earnings*>\n\nNOTE: <company line>"
  - "<market headline>\n\n<dateline><market line><break><market line><break><market line><break><sign-off>"
  - "<trade news><break><trade news><break><trade news><break><trade news>"
  - "<trade news><break><affairs><break><affairs><break><things>"
  - "<affairs><break><things><break><affairs><break><things><break><trade news>"
  - "<trade news>"
  - "<trade news>"
  - "<trade news>"
  - "<affairs>"
  - "<things>"
  - "<firm or person>"
  - "<firm or person>"
  - "<firm or person> <firm or person><break><firm or person>"
break: ["\n", "\n\n", "\n\n", " "]
dateline:
  - "{CITY} {iso}\n"
  - "{CITY}, {country} {iso}\n"
  - "{person}\n{CITY} {iso}\n"
  - "{CITY} (<agency>) - "
  - "{CITY}, {country} (<agency>) <dash> "
  - "By {person}\n\n{CITY}, {month} {date} (<agency>) - "
  - "{CITY} <dash> "
  - "{CITY}, {country} <dash> "
  - "{city}, {month} {date} <dash> "
  - "{city}: "
dash: ["-", "--", "—", "_"]
agency: ["[Reuters|ORGANIZATION]", "[AP|ORGANIZATION]", "[AFP|ORGANIZATION]", "[UPI|ORGANIZATION]", "[Xinhua|ORGANIZATION]", "[dpa|ORGANIZATION]", "{acronym}"]
sign-off: [Reuter, REUTER, "-- [{city} Newsroom|ORGANIZATION] +{nn} {nnn} {nnn}", "-- {person}, {city} bureau {nnn}-{nnn}", "(Reporting by {person}; Editing by {person})"]
sport: [SOCCER, FOOTBALL, TENNIS, GOLF, CRICKET, RUGBY UNION, RUGBY LEAGUE, BASEBALL, BASKETBALL, ICE HOCKEY, CYCLING, ATHLETICS, SWIMMING, ALPINE SKIING, MOTOR RACING, SQUASH, BADMINTON, ROWING, BOXING, HANDBALL, VOLLEYBALL, SPEED SKATING]
stop: [".", ""]
sport headline:
  - "<sport> - {NATIONAL} <division> <listing><stop>"
  - "<sport> - <listing> AT {COMPETITION}<stop>"
  - "<sport> - {COMPETITION} <listing><stop>"
  - "<sport> - {COUNTRY} V {COUNTRY} <listing><stop>"
  - "<sport> - {SURNAME} WINS IN {CITY}<stop>"
division: [FIRST DIVISION, PREMIER DIVISION, LEAGUE, CUP, CHAMPIONSHIP, SECOND DIVISION]
listing: [RESULTS, STANDINGS, SUMMARIES, SCORES, SCOREBOARD, RESULTS/STANDINGS, LEADING RESULTS]
table intro:
  - "Results of {national} first division matches on {day}:"
  - "Results from the {competition} on {day} (prefix denotes seeding):"
  - "Leading scores after the second round of the {competition} on {day}:"
  - "Summaries of {national} league games played at the weekend:"
  - "Results of {competition} games on {day} (home team in CAPS):"
standings intro: ["Standings (played, won, drawn, lost, for, against, points):", "Standings:", "Table after {day}'s matches (tabulated under games played, points):", "{competition} standings after play on {day} (won, lost, percentage, games behind):"]
group: [Division one, Group A, Second division, Pool B, "W L PCT GB", "W L T PF PA", Premier division]
schedule: ["{DAY}, {MONTH} {date} SCHEDULE", "{day}'s games"]
event: ["Men's singles, second round", "Women's 400 metres", "Men's long jump", Final, Semifinals, "Overall standings", "Women's downhill", "Quarter-finals", "Men's doubles"]
innings: [innings, first innings, second innings]
club result: ["{club} {n} {club} {n}", "{club} {n} {club} {n}", "{club} {nn} {club} {nn}", "{club} {n} - {n} {club}", "{club} v {club}", "{club} ({country}) {nn} {club} ({country}) {nn}"]
club standing: ["{club} {n} {n} {n} {n} {nn} {n} {nn}", "{n}. {club} {nn} {n} {n} {n} {nn} {nn} {nn}", "{club} {nn} {nn}"]
country result: ["{country} {n} {country} {n}", "{country} beat {country} {n}-{n} (halftime {n}-{n})"]
country standing: ["{country} {n} {n} {n} {n} {n} {n} {n}", "{n}. {country} {nnn} points"]
franchise standing: ["{HOME} {nn} {nn} .{nnn} {n}", "{HOME} {n} {n} {n} {nnn} {nnn}", "{home} {nn} {nn} .{nnn} {n} 1/2"]
franchise result: ["{home} {n} {HOME} {n}", "{HOME} {nn} {home} {nn}"]
fixture: ["{HOME} AT {HOME GROUND}", "{home} at {home ground}"]
placing:
  - "{n}. {person} ({country}) {nn}.{nn}"
  - "{n}. {person} ({country}) {club} {n}:{nn}.{nn}"
  - "{nnn} {person} ({country}) {nn} {nn}, {person} {nn} {nn}"
  - "{nn} {person}, {person} ({country}), {person}"
  - "{n}. {country} ({person}, {person}) {nn}.{nn}"
  - "{n}. {surname} {nnn}"
match:
  - "{person} ({country}) beat {person} ({country}) 6-{n} 6-{n}"
  - "{n} - {person} ({country}) beat {n} - {person} ({country}) 7-6 (7-{n}) 6-{n}"
  - "{person}, {country}, def. {person}, {country}, 6-{n}, 6-{n}."
batting: ["{person} c {surname} b {surname} {nn}", "{initialled} lbw b {surname} {n}", "{initialled} c {surname} b {surname} {nn}", "{person} not out {nn}", "{initialled} run out {nn}"]
summary:
  - "{club} {n} ({surname} {nn}th, {surname} {nn}th) {club} {n} ({surname} {nn}th pen). Halftime {n}-{n}. Attendance {nn},000."
  - "{club} {n} ({person} {nn}, {nn}) {club} 0. Attendance: {n},{nnn}."
  - "At {city}: {club} {nnn}-{n} ({initialled} {nn}, {initialled} {nn} not out) v {club}."
line-up: ["{club1}: {person}, {person}, {person} ({person}, {nn}th), {person}, {person}.", "Scorers: {club1} - {person} ({nn}th minute), {person} ({nn}th)"]
country line-up: ["{country1} - 1-{person}, 2-{person}, 3-{person} (14-{person} {nn}th), 4-{person}.", "Squad: {person} ({club}), {person} ({club}), {person} ({club}), {person} ({club})."]
club headline: ["<sport> - {CLUB1} <BEAT> {CLUB2}<stop>", "<sport> - {SURNAME1} JOINS {CLUB1}<stop>", "{club1} <beat> {club2} to go top", "<sport> - {CLUB1} SACK COACH {SURNAME2}<stop>"]
BEAT: [BEAT, HOLD, CRUSH, DRAW WITH, LOSE TO, UPSET]
beat: [beat, held, crushed, drew with, lost to, overcame, thrashed, edged past, defeated]
role: [striker, midfielder, defender, goalkeeper, captain, winger, coach, manager, forward, fly-half, batsman, chairman]
club line:
  - "{club1} <beat> {club2} {n}-{n} in the {national} league on {day}."
  - "{national} <role> {person1} scored twice as {club1} <beat> {club} {n}-{n}."
  - "{club1} <role> {person2} said his side had deserved more."
  - "{club2}, who are {n} points behind leaders {club}, travel to {club} on {day}."
  - "{surname1} joined {club1} from {club} for {n} million pounds in {month}."
  - "Champions {club} were <held> at home by {club}, while {club} won {n}-0 at {club}."
  - "{person} put {club2} ahead in the {nn}th minute, but {surname1} equalised for {club1}."
  - "Former {country} <role> {person} has signed a two-year contract with {national} club {club}."
  - "\"We played badly,\" {surname2} told reporters in {city}."
  - "The win lifted {club1} to third place, level with {club} and {club}."
  - "{club2}'s {person} was sent off for a foul on {surname1}."
  - "{club1} face {club} of {country} in the {competition} in {city} next week."
  - "{club} stayed bottom after a goalless draw against {club}."
held: [held, beaten, stunned]
country headline: ["<sport> - {COUNTRY1} <BEAT> {COUNTRY2} IN {COMPETITION}<stop>", "<sport> - {SURNAME1} RECALLED BY {COUNTRY1}<stop>"]
country line:
  - "{country1} <beat> {country2} {n}-{n} in a {competition} qualifier in {city} on {day}."
  - "{country1} <role> {person1}, who plays for {club}, will miss the match against {country2}."
  - "Top seed {person} of {country} <beat> {national} {person} in the {competition}."
  - "{country2} were all out for {nnn}, with {person} taking {n} for {nn}."
franchise headline: ["<sport> - {SURNAME1} LEADS {NICKNAME1} PAST {NICKNAME2}<stop>", "{nickname1} Beat {nickname2} Behind {surname1}"]
franchise line:
  - "{person1} homered and drove in {n} runs as the [{home1} {nickname1}|ORGANIZATION] beat the [{home2} {nickname2}|ORGANIZATION] {n}-{n}."
  - "In {home ground}, {person} scored {nn} points to lead the {nickname} past the [{home} {nickname}|ORGANIZATION]."
  - "{surname1} ({nn}-{n}) allowed {n} hits in seven innings for {home1}, which has won four straight."
  - "The {nickname2} have lost five of six games."
  - "{home2}'s {person} had a two-run single in the eighth."
  - "At {home ground}, {home} rallied to defeat {home} {nn}-{nn}."
suffix: [Inc, Corp, Co, Ltd, Inc., Corp., Plc, AG, SA, NV, Group Inc, Holdings Ltd, and Co, "& Co."]
company headline:
  - "[{FIRM1} <SUFFIX>|ORGANIZATION] ‹{ticker}› <NEWS>"
  - "{FIRM1} ‹{ticker}› <NEWS>"
  - "‹[{FIRM1} <SUFFIX>|ORGANIZATION]› <NEWS>"
  - "{FIRM1} <DEAL> {FIRM2}"
  - "{firm1} says profit rose<stop>"
SUFFIX: [INC, CORP, CO, LTD, PLC]
NEWS: [1ST QTR NET, 4TH QTR LOSS, YEAR NET, SETS QUARTERLY DIVIDEND, 3RD QTR FEB 28 NET, NAMES NEW PRESIDENT, SEES HIGHER EARNINGS, TO OFFER DEBENTURES, COMPLETES ACQUISITION, SELLS UNIT, QTLY DIV, GETS CONTRACT, RAISES PRIME RATE]
DEAL: [TO BUY, BIDS FOR, UPS STAKE IN, IN TALKS WITH, SUES, TO MERGE WITH]
company lead:
  - "[{firm1} <suffix>|ORGANIZATION] said it agreed to acquire ‹[{firm2} <suffix>|ORGANIZATION]› for {nn} mln dlrs."
  - "‹[{firm1} <suffix>|ORGANIZATION]› said its board declared a two-for-one stock split."
  - "[{firm1} <suffix>|ORGANIZATION] ‹{ticker}› said {person1} was named president and chief executive officer."
  - "{country}'s [{firm1} <suffix>|ORGANIZATION] reported on {day} that first-half net profit rose {nn} percent."
  - "Shares of [{firm1} <suffix>|ORGANIZATION] fell after [{firm2} <suffix>|ORGANIZATION] dropped its bid."
company line:
  - "{firm1} said the offer will be managed by [{firm} <suffix>|ORGANIZATION] and [{firm} <suffix>|ORGANIZATION]."
  - "{firm2}, based in {city}, had sales of {nn} mln dlrs last year."
  - "\"The price is fair,\" said {person}, an analyst at {firm}."
  - "{firm1} chairman {person1} declined to comment."
  - "{firm1} shares closed up {n} cts at {nn}.{nn} dlrs."
  - "A {firm2} spokesman said the {city}-based unit would be kept."
  - "{firm} analyst {person} raised his rating on {firm1} to buy."
  - "Full name is [{firm1} <suffix>|ORGANIZATION]."
earnings: ["<item> {nn} cts vs {nn} cts\n", "<item> {n},{nnn},000 vs loss {nnn},000\n\n<item> {nn}.{n} mln vs {nn}.{n} mln\n", "<item> {month} {date}\n\n<item> {nn} cts\n"]
item: [Shr, Net, Revs, Sales, Oper shr, Oper net, Avg shrs, Qtly div, Pay, Record, Year, Nine mths, Shr loss, Assets, Turnover, Pretax profit]
market headline: ["{COUNTRY1} <FIGURE> <MOVES> IN {MONTH}", "{CITY} STOCKS CLOSE HIGHER<stop>", "{NATIONAL} <FIGURE> <MOVES> {n}.{n} PCT", "{SURNAME1} SAYS {COUNTRY1} <FIGURE> TOO HIGH", "{ACRONYM} APPROVES LOAN TO {COUNTRY1}", "{country1} inflation slows in {month}<stop>"]
FIGURE: [TRADE DEFICIT, MONEY SUPPLY, INFLATION, WHEAT EXPORTS, UNEMPLOYMENT, OIL OUTPUT, RESERVES, GDP]
MOVES: [RISES, FALLS, UP, DOWN, UNCHANGED]
market line:
  - "Among blue chips, {firm} rose {n} to {nnn}, {firm} lost {n} and {firm} was flat."
  - "Finance Minister {person1} said {country1} would not devalue."
  - "The [Bank of {country1}|ORGANIZATION] bought dollars against the yen, dealers in {city} said."
  - "{firm} gained {n}.{n} percent, while rival {firm} slipped {nn} cents."
  - "Traders said {country} bought {nn},000 tonnes of {national} wheat for {month} shipment."
  - "The {national} unit of {firm} will issue a {nnn} mln dlr bond, lead manager {firm} said."
competition: [World Cup, European Cup, Davis Cup, Champions League, Grand Prix, Asian Cup, Super League, Masters, Major League Baseball, Olympic Games, Premier League, Nations Cup]
club form: ["FC {x}", "{x} United", "{x} City", "Real {x}", "Dynamo {x}", "{x} Rovers", "Sporting {x}", "Atletico {x}", "{x} Town", "Lokomotiv {x}", "Racing {x}", "AC {x}"]
nickname form: [Tigers, Bears, Eagles, Giants, Rangers, Kings, Pirates, Lions, Hawks, Bulls, Jets, Angels, Royals, Rockets, Sharks, Warriors, Wolves, Panthers, Blue Sox, Stars, Flames, Suns, Chiefs, Saints, Twins]
trade: [Bank, Energy, Steel, Cement, Telecom, Motors, Airways, Foods, Mining, Petroleum, Insurance, Capital, Pharma, Shipping, Textiles, Breweries, Power, Securities, Technologies, Logistics, Media, Electric, Industries, Hotels, Sugar, Records, Partners, Research, Properties]
legal form: [Ltd, Limited, Inc., Plc, Pty Ltd, Pvt Ltd, Bhd, Sdn Bhd, Tbk, GmbH, AG, SpA, S.A., Ltda, NV, AB, Oyj, PJSC, LLC, Co., Group, Holdings, Corporation]
field: [Health, Education, Finance, Agriculture, Foreign Affairs, Justice, Energy, Transport, Labour, Tourism, Water, Housing, Trade, Industry, Science, Technology, Culture, Environment, Mines, Fisheries, Planning, Statistics, Revenue, Human Rights, Social Development, Communications, Civil Aviation, Public Works]
authority: [Authority, Commission, Agency, Board, Council, Service, Institute, Bureau, Committee, Corporation, Office, Fund]
calling: [Teachers, Farmers, Doctors, Journalists, Manufacturers, Exporters, Nurses, Miners, Students, Lawyers, Bankers, Workers]
cause: [Democracy, Justice, Change, Progress, Development, Unity, Peace, Reform, Freedom, Renewal]
stem: ["{surname}", "{brand}", "{city}", "{acronym}"]
body form:
  - "<stem> <trade>"
  - "<stem> <trade>"
  - "<stem> <trade> <legal form>"
  - "<stem> <legal form>"
  - "{letter}.{letter}. {surname} <trade>"
  - "{letter}. {letter}. {surname} <legal form>"
  - "{surname} & {surname}"
  - "Ministry of <field>"
  - "Ministry of <field> and <field>"
  - "Department of <field>, <field> and <field>"
  - "{country} <field> <authority>"
  - "National <field> and <field> <authority>"
  - "<field> <authority> of {country}"
  - "National <authority> for <field> and <field>"
  - "<calling> Association of {country}"
  - "{national} Union of <calling>"
  - "Movement for <cause> and <cause>"
  - "{national} <cause> Party"
  - "University of {city}"
  - "{person} University"
  - "{person} Foundation"
  - "{city} <local body>"
  - "Central Bank of {country}"
local body: [City Council, High Court, Chamber of Commerce, Stock Exchange, Police Department, State University, Times, Herald, Municipal Corporation, Symphony Orchestra]
patronymic form: ["{given} {given}ovich {surname}", "{given} {given}ovna {surname}", "{given} bin {given}", "{given} binti {given}", "{given} bin {given} Al {surname}", "{given} ibn {given} al-{surname}", "{given} {given} oglu {surname}", "{given} {given}sdottir", "{given} {given} s/o {given}", "{given} d/o {given} {surname}", "{given} a/l {given}", "{given} {given} binti {given}"]
maker: ["{brand1}", "{brand1}", "{brand1}", "{body1}", "[{letter}.{letter}. {surname}|ORGANIZATION]", "[{surname} {surname}|ORGANIZATION]", "[{surname}|ORGANIZATION]'s", "[{surname} & {surname}|ORGANIZATION]"]
said: [said, announced, confirmed, warned, reported, told investors]
trade news:
  - "<maker> <said> on {day} that it would cut {nnn} jobs at its plant in {city}."
  - "<maker> announced a new <product> and raised its forecast for the year."
  - "<maker> <said> it <would> <deed>."
  - "<maker> said its quarterly profit fell {nn} percent."
  - "<maker> has announced plans to open {nn} stores in {country}."
  - "{person}, the owner of <maker>, declined to comment."
  - "The owner of <maker> is in talks to sell the chain to {brand}."
  - "{person}, <post> of <maker>, said sales had doubled."
  - "<maker>, which employs {nnn} people, filed for bankruptcy."
  - "A spokeswoman for <maker> said the company was cooperating."
  - "<maker> recalled {nn},000 units, and its shares fell."
  - "Rivals such as {brand}, {brand} and <maker> have cut prices."
  - "The band {brand} will tour {country} with singer {person}."
post: [founder, co-founder, chief executive, the parent, managing director, a shareholder]
product: [phone, model, chip, service, dividend, factory]
joint: ["-", "-", "–", "–", "—", "/"]
affairs:
  - "The {surname}<joint>{surname} <encounter> ended without a result."
  - "{person1} met {person2} in {city}. The {surname1}<joint>{surname2} <encounter> lasted two hours."
  - "Tickets for the {person}<joint>{person} <encounter> sold out."
  - "{short name1} said he would visit {country}. {short name1}, {nn}, has led the party since {month}."
  - "[{short name2} {given}|PERSON] arrived on {day}. {short name2} told reporters that talks would go on."
  - "{short name} was elected in {month}, and she named {person} as her deputy."
  - "{patronymic} was appointed head of the {body}."
  - "The court sentenced {patronymic} to {n} years."
encounter: [summit, meeting, debate, talks, fight, call, rivalry, ticket, match]
things:
  - "[Hurricane {given}|MISC] struck {city} on {day}."
  - "[<storm> {given}|MISC] left {nn} people dead."
  - "Lawmakers voted to repeal the [{surname} Act|MISC]."
  - "The [{surname}-{surname} Act|MISC] and the [<field> Protection Act|MISC] both apply."
  - "She won the [{person} Award|MISC] for her novel \"[{person}|MISC]\"."
  - "The film \"[{given} and {given}|MISC]\" opens on {day}."
  - "{brand} will sell the [{surname} {n}|MISC] <product> from {month}."
  - "Troops began [Operation {surname}|MISC] at dawn."
  - "{national} and {national} voters watched the [{city} Film Festival|MISC]."
storm: [Typhoon, Cyclone, Storm, Tropical Storm]
would: [would, will, had agreed to, plans to, was ready to, may]
deed: ["cut {nnn} jobs", close its plant, raise prices, appeal, sell the unit, review the decision, "invest {nn} million"]
firm or person: ["{brand} <said> it <would> <deed>.", "{surname} <said> he <would> <deed>.", "{surname} <said> she <would> <deed>."]
