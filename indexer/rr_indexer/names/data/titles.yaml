# The titles that stand before a person's name, folded, from the surest to the least sure. Each stands once.
# Never a name, and never part of one. With the next, the grammars' @title.
never a name:
  male: [mr, shri, alhaji]
  female: [mrs, ms, smt, alhaja, datin]
  either: [datuk, dato, dr, sens, rep, reps, gov, gen, sgt]
courtesy:
  male: [sir, sheikh]
  female: [miss, dame]
  either: [messrs, mme, prof, rev, sen, lt, col, maj, capt, adm, cmdr]
# The grammars' @office.
office:
  male: [chairman, congressman, spokesman]
  female: [congresswoman, spokeswoman]
  either: [president, minister, premier, chancellor, senator, governor, mayor, judge, ambassador, professor,
    colonel, sergeant, lieutenant, admiral, pope, bishop, archbishop, cardinal, rabbi, ayatollah, coach,
    secretary, commissioner, director]
# The rest are too often something else to find a name by. They are read only in or beside a name.
rank:
  male: [duke, king, lord, prince]
  female: [queen]
  either: [sultan]
other:
  male: [father, fr, brother, sheik, herr, senor, monsieur]
  female: [madam, madame, lady, princess, duchess, baroness, sister, frau, senora, chairwoman]
  either: [doctor, vice, representative, general, major, captain, cpl, corporal, pvt, pfc, commander, justice,
    chief, prime, speaker, reverend, imam, mullah, pastor, officer, detective, inspector, sheriff, attorney,
    deputy, former, acting, elect, leader, ceo, hon, emperor]
