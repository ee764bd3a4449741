# Character-level rules, tried in order at each place in a run of characters without white space.
# {L} is a letter, {W} a letter or digit, and {ABBREVIATION} one of those below.
# A character that no rule takes is a token by itself.
rules:
  address: '(?:https?://|www\.)[^<>"“”]{0,2000}[\w/]|[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]{1,64}){1,5}'
  site: '{W}{1,40}\.(?:com|org|net|gov|edu|COM)(?!{W})'
  currency: '(?:US|U\.S\.|[ACNRS]|AU|CA|HK|NZ|NT)\$'
  initials: '(?:[A-Z]\.){2,8}(?:[A-Z](?!{W}))?|(?:[a-z]\.){2,4}(?!{W})|[A-Z]\.[A-Z](?!{W})|[ap]\.m(?!{W})|[A-Z]\.'
  abbreviation: '{ABBREVIATION}\.'
  day: '\d{4}-\d\d-\d\d(?!\d)|[0-3]?\d-[0-3]?\d-(?:19|20)\d\d(?![\d-])'
  patronymic: '(?i:[sdw]/o|a/[lp])(?!{W})'
  decade: '(?:[''’]\d0s|\d{1,3}0[''’]s)(?!{W})'
  number before a unit: '\d{1,15}(?:[.,:]\d{1,15}){0,6}(?=(?:m|mn|mln|b|bn|bln|tn|k|p|pc|pct|[ap]\.?m|[AP]M|GMT)(?!{W}))'
  sum before a capital: '(?<=[$£€])\d{1,15}(?:[.,]\d{1,15}){0,6}(?=(?:[KMB]|Mn|Bn)(?!{W}))'
  number: '\d{1,15}(?:[.,:/]\d{1,15}){1,6}'
  before a negation: '{L}{1,8}(?=[nN][''’][tT](?!{W}))'
  clitic: '(?i:n[''’]t|[''’](?:s|re|ve|ll|d|m))(?!{W})'
  ampersand: '[A-Z]{1,4}&[A-Z]{1,4}(?!{W})'
  # An atomic group, since Python before 3.11.5 mishandles a possessive one that holds a lookahead.
  word: '(?i:(?:e|co|re|de|un|non|pre|sub|semi|multi)-(?=(?-i:[a-z])))?{W}++(?>(?:[''’](?!(?i:s|re|ve|ll|d|m)(?!{W})){L}++)*)'
  marks: '\.{2,}|-{2,}|``|''''|[?!]{2,}|\*{2,}|={2,}|_{2,}'

# These keep their full stop, as written here or in capitals.
abbreviations: >-
  Mr Mrs Ms Messrs Mme Smt Dr Prof Rev Fr Sr Jr St Ste Mt Ft Sen Sens Rep Reps Gov Govs Pres Hon Amb Atty
  Gen Lt Col Maj Capt Cpl Sgt Pvt Pfc Spc Adm Cmdr Cdr Brig Supt Det Insp Msgr Ph.D
  Inc Corp Co Cos Ltd Bros Pty Mfg Assn Dept Univ Ave Blvd Rd Hwy
  Jan Feb Aug Sep Sept Oct Nov Dec Apr Jun Jul
  Ala Ariz Calif Colo Conn Fla Ga Kan Kans Ky Md Mich Minn Mont Neb Nev Okla Tenn Tex Va Vt Wis Wyo W.Va
  vs v etc approx mr mrs dr inc corp ltd

# These are also words, so they keep it only as written here.
capitalised abbreviations: Ark Del Ill Ind La Mass Miss Mo Ore Pa Wash
