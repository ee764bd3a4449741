# The legal forms of companies, folded, from the surest to the least sure.
# Never a name alone. With the next, the grammars' @designator.
never a name: [inc, llc, llp, ltd, plc]
designator: [corp, corporation, co, cos, limited, lp, ag, gmbh, nv, n.v, sa, s.a, spa, s.p.a, ab, asa, oy, bv, b.v,
  pty, bhd]
# The rest are too often something else to find a name by. They are read only in a name.
other: [incorporated, company, kg, kgaa, se, oyj, pte, sarl, srl, kk, fc]
# These can stand before the name.
leading: [pt, oao, ooo, zao, pao, jsc, pjsc, ojsc, ab, oy, nv, sa, fc]
