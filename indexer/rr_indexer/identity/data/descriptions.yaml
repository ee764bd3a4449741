# The nouns that can head a description of each type, in lower case. People also have the roles of vocabulary.yaml.
PERSON: republican democrat independent fellow scholar student teacher veteran businessman businesswoman
  billionaire entrepreneur magnate tycoon financier developer neurosurgeon surgeon physician nurse comedian
  musician rapper filmmaker novelist poet blogger operative lobbyist organizer organiser donor fundraiser cleric
  priest preacher evangelist legislator councilman councilwoman assemblyman assemblywoman politician co-founder
  cofounder chairperson co-chair co-chairman co-host co-author co-director frontrunner front-runner hopeful
  challenger broker specialist principal dean lecturer psychologist psychiatrist sociologist biologist physicist
  photographer moderator contributor speechwriter staffer agent soldier athlete champion farmer advocate
  coordinator controller supervisor regulator delegate pundit personality whistleblower astronaut solicitor
  barrister magistrate monarch ruler dissident vice-president vice-chairman president-elect secretary-general
  director-general editor-in-chief cfo
ORGANIZATION: company firm group maker manufacturer producer brewer bank lender insurer reinsurer retailer chain
  airline carrier automaker carmaker drugmaker steelmaker chipmaker conglomerate subsidiary unit affiliate division
  arm venture partnership concern utility refiner miner distributor supplier operator provider developer publisher
  broadcaster brokerage broker dealer trader contractor consultancy thrift fund trust cooperative consortium
  processor marketer exporter importer wholesaler builder giant startup agency regulator body watchdog
  organization organisation nonprofit non-profit charity foundation institute tank association union federation
  coalition alliance party movement militia committee panel pac lobby club team university college school
  hospital newspaper daily weekly magazine journal publication tabloid website site blog outlet network channel
  station service platform app cartel bloc
LOCATION: city town village capital suburb port province region county district island peninsula enclave
  territory neighborhood neighbourhood borough resort stronghold hamlet river lake mountain waterway base
MISC: law bill act statute measure program programme initiative policy treaty pact agreement accord deal
  film movie documentary show series sitcom book novel memoir album song game app drug vaccine disease virus
  missile jet aircraft pipeline system index festival tournament conference holiday
# What may stand before such a noun with no article to show where the phrase starts.
modifiers: former acting interim deputy assistant associate senior chief executive managing general vice special
  top lead retired presidential vice-presidential gubernatorial congressional parliamentary political press
  campaign communications national security foreign defense defence finance interior trade economic economics
  energy oil agriculture prime majority minority opposition party state federal deputy policy legal law
  financial investment research market polling marketing media radio television talk show film news real estate
  hedge fund civil rights human conservative liberal progressive libertarian supreme military police army
  central bank football basketball baseball soccer tennis pop billionaire ranking city district county union
  think consulting accounting brokerage insurance mining software technology tech internet computer drug
  pharmaceutical steel auto food retail holding advocacy militant terrorist extremist rebel watchdog parent
  commerce treasury labor labour education transport transportation housing justice industry planning
  environment council committee board commission private equity social ratings rating credit health care intelligence
# These are verbs or adjectives too, and describe nobody by themselves.
doubtful: host head forward star chair coach anchor judge author partner marshal whip pastor doctor officer
  official executive expert general major chief deputy fellow independent principal champion advocate agent
  counsel engineer broker delegate nurse justice cardinal prime premier representative
# Titles that are only forms of address, or only part of a longer title.
no roles: mr mrs ms miss madam madame herr frau senor senora monsieur sir dame lady lord father fr brother sister
  hon dr former acting elect vice prime
# After these, a title is one that the person does not hold at the time.
unreal: future next would-be possible potential prospective hypothetical then fake mock
# Words that are in no description: they show a clause, or point at something outside it.
clause words: is are was were be been being has have had do does did will would could should may might must can
  said says say told tells asked added wrote called made took he she it they we i you him them us me this these
  those that which who whom whose where when while if because but not no also his her their its our my your
  other another such same latter only here there now as than so or
abbreviations:
  Sen: Senator
  Sens: Senator
  Rep: Representative
  Reps: Representative
  Gov: Governor
  Gen: General
  Lt: Lieutenant
  Col: Colonel
  Maj: Major
  Capt: Captain
  Sgt: Sergeant
  Adm: Admiral
  Cmdr: Commander
  Prof: Professor
  Rev: Reverend
