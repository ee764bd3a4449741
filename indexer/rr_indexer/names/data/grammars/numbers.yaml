# Sums of money and percentages. docs/own-names.md explains the patterns.
lists:
  number-word: [zero, one, two, three, four, five, six, seven, eight, nine, ten, eleven, twelve, thirteen,
    fourteen, fifteen, sixteen, seventeen, eighteen, nineteen, twenty, thirty, forty, fifty, sixty, seventy,
    eighty, ninety]
  scale: [hundred, thousand, million, billion, trillion, lakh, crore, mln, bln, mn, bn, tn, mil]
  short-scale: [k, m, b]
  vague-amount: [tens, hundreds, thousands, millions, billions, trillions]
  currency-sign: [$, US$, U.S.$, A$, AU$, C$, CA$, HK$, N$, NZ$, NT$, R$, S$, £, €, ¥, ₹, ₩, ₽, ₦, ₪, ₱, ₺, usd,
    eur, gbp, jpy, chf, cny, rmb, inr, cad, aud, dlrs, dm, rs]
  currency: [dollar, dollars, dlr, dlrs, cent, cents, ct, cts, euro, euros, yen, yuan, renminbi, sterling, stg,
    pence, marks, deutschemarks, franc, francs, lire, lira, peso, pesos, pesetas, rupee, rupees, rupiah, ringgit,
    baht, rouble, roubles, ruble, rubles, rand, naira, shilling, shillings, dinar, dinars, dirham, dirhams, riyal,
    riyals, rial, rials, shekel, shekels, krona, kronor, krone, kroner, crowns, guilders, schillings, escudos,
    drachmas, zloty, zlotys, forints, reais, cruzados, hryvnia, cedis, birr, taka, ecus, usd, eur, gbp]
  currency-country: [u.s, us, canadian, australian, singapore, taiwan, swiss, french, belgian, german, british,
    japanese, chinese, mexican, indian, russian, swedish, danish, norwegian, egyptian, hong kong, new zealand]

parts:
  digits: '/\d[\d.,\/]*/ ("-"? /\d\/\d\d?/)?'
  spelt: '@number-word ("-"? @number-word)?'
  scales: '("-"? @scale)+'
  number: $digits | $spelt
  amount: >-
    $digits ($scales | @short-scale&%joined)? | $spelt (@scale (and? $spelt)?)*
    | (a | half "-"? a | several | a few) @scale+
  vague: '@vague-amount (of @vague-amount)? of'
  unit: '"-"? @currency-country? @currency'
  percent: '"-"? ("%" | percent | per "-"? cent | pct | pc)'
  to: to | "-" | "--"

# Ranges come last, so that "twenty-five" and "7-1/2" are read as one number.
rules:
  - name: sum after a sign
    type: MONEY
    defer: false
    match: >-
      ((us&%capitals "$" | @currency-sign) $digits
      | /(?:RM|Rs|Rp|DM|Dh|K?[Ss]h|USD|EUR|GBP)\d+/ (("," | ".") /\d[\d.,]*/&%joined)?)
      ($scales | @short-scale&%joined)? (dollars | usd)?
  - name: sum before a currency
    type: MONEY
    defer: false
    match: ($amount | $vague) $unit | $digits (€ | p&%joined&%lower)
  - name: sum in pounds or won
    type: MONEY
    defer: false
    match: ($number $scales | $vague) @currency-country? (pounds? sterling | pounds | won) | $amount pounds sterling
  - name: percentage
    type: PERCENT
    defer: false
    match: (minus | "-"&!%joined)? ($number | "."&!%joined /\d+/&%joined | (a | one) hundred | half a) $percent
  - name: range of sums
    type: MONEY
    defer: false
    match: '[ @currency-sign $digits ] "-" [ $digits ($scales | @short-scale&%joined)? ]'
  - name: range of sums
    type: MONEY
    defer: false
    match: between [ $amount ] and [ $amount $unit ] | [ $amount ] $to [ $amount $unit ]
  - name: range of percentages
    type: PERCENT
    defer: false
    match: between [ $number ] and [ $number $percent ] | [ $number ] $to [ $number $percent ]
