# Dates and times. docs/own-names.md explains the patterns.
lists:
  month: [january, february, april, june, july, september, october, november, december, august]
  doubtful-month: [march, may]
  short-month: [jan, feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec]
  weekday: [monday, tuesday, wednesday, thursday, friday, saturday, sunday, mondays, tuesdays, wednesdays,
    thursdays, fridays, saturdays, sundays, tues, thurs]
  season: [spring, summer, autumn, winter]
  holiday: [christmas, christmas day, christmas eve, new year's day, new year's eve, easter, thanksgiving,
    halloween, st. patrick's day, valentine's day, memorial day, labor day, independence day, good friday]
  period: [day, days, week, weeks, month, months, year, years, decade, decades]
  before-a-date: [in, since, until, till, by, from, to, through, during, before, after, of, for, last, next, this,
    early, late, mid, between, and]
  zone: [gmt, utc, bst, cet, cest, et, est, edt, ct, cst, cdt, mst, mdt, pt, pst, pdt, ist, jst, aest, local time]
  half-of-day: [a.m, p.m, am, pm]

parts:
  year: /1[0-9]\d\d|20\d\d/
  day: /(?:[0-2]?\d|3[01])(?:st|nd|rd|th|ST|ND|RD|TH)?/
  month: '@month | @doubtful-month&%capital | @doubtful-month&:NNP | @short-month&%capital'
  clock: /[0-2]?\d:[0-5]\d(?::[0-5]\d)?/

rules:
  - name: time of day
    type: TIME
    defer: false
    match: >-
      (/[01]?\d(?:[:.][0-5]\d)?/ | @number-word) (@half-of-day | o'clock) @zone?
      | ($clock | /[0-2]\d\.?[0-5]\d/) (hrs | hours)? @zone
  - name: time of day
    type: TIME
    match: (at | until | by | around | before | after) [ $clock ] | [ (noon | midnight | midday | sundown) @zone? ]
  - name: range of times
    type: TIME
    match: '[ /[01]?\d(?::[0-5]\d)?/ ] (to | "-") [ /[01]?\d(?::[0-5]\d)?/ @half-of-day @zone? ]'
  - name: date in figures
    type: DATE
    defer: false
    match: /\d{4}-[01]\d-[0-3]\d|[0-3]?\d\/[0-3]?\d\/(?:19|20)?\d\d|[0-3]?\d\.[01]?\d\.(?:19|20)\d\d|[0-3]?\d-[0-3]?\d-(?:19|20)\d\d/
  - name: range of days
    type: DATE
    match: '[ $month $day ] "-" [ $day ("," $year)? ] | [ $day ] ("-" | to) [ $day $month $year? ]'
  - name: day of a month
    type: DATE
    defer: false
    match: (@weekday ","?)? ($month the? $day | $day of? $month) (","? $year)?
  - name: month or season of a year
    type: DATE
    match: ($month | @season | fall) ("," | of)? $year | $month (last | this | next) year
  - name: quarter
    type: DATE
    match: (first | second | third | fourth) "-"? quarter of? $year | /Q[1-4]/ $year | fiscal year? $year | $year fiscal year
  - name: month
    type: DATE
    match: '[ @month ] | @before-a-date "-"? [ $month ] | [ march&%capital&!%first ]'
  - name: weekday
    type: DATE
    match: '@weekday'
  - name: holiday
    type: DATE
    match: '@holiday'
  - name: season
    type: DATE
    match: >-
      (last | next | this | in | in the | since | until | early | late | by) [ @season&%lower | fall&%lower&:NN ]
      | [ summer&%lower | winter&%lower | autumn&%lower ]
  - name: range of years
    type: DATE
    match: '[ $year ] "-" [ /\d\d/&%joined ]'
  - name: year
    type: DATE
    match: '[ /1[89]\d\d|20[0-6]\d/ ] | (in | since | until | from | by | year | circa) [ $year ] | [ /(?:19|20)\d\d\/\d\d/ ]'
  - name: decade or century
    type: DATE
    match: /(?:1\d|20|['’])\d0['’]?[sS]/ | /[12]?\d(?:st|nd|rd|th)/ "-"? century
  - name: relative day
    type: DATE
    match: today | yesterday | tomorrow | tonight
  - name: relative period
    type: DATE
    match: (last | next | this) (week | month | year) | ($number | a) @period ago
