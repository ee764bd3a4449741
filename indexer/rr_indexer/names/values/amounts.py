"""Reads numbers, sums of money and percentages from their folded tokens."""

import re
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from typing import Any

Value = dict[str, Any]

_UNITS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = (
    "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
)  # fmt: skip
_NUMBER_WORDS = {word: n for n, word in enumerate(_UNITS)} | {word: 10 * n for n, word in enumerate(_TENS, 2)}
SCALES = {
    word: 10**power
    for power, words in {
        2: "hundred",
        3: "thousand k",
        5: "lakh",
        6: "million mln mn mil m",
        7: "crore",
        9: "billion bln bn b",
        12: "trillion tn",
    }.items()
    for word in words.split()
}
_VAGUE = frozenset(["tens", "hundreds", "thousands", "millions", "billions", "trillions", "several", "few"])
_CURRENCIES = {
    word: code
    for code, words in {
        "USD": "$ us$ u.s.$ dollar dollars dlr dlrs cent cents ct cts",
        "EUR": "€ euro euros",
        "GBP": "£ pounds sterling stg pence p",
        "JPY": "¥ yen",
        "CNY": "yuan renminbi rmb",
        "INR": "₹ rs rupee rupees",
        "AUD": "a$ au$",
        "CAD": "c$ ca$",
        "HKD": "hk$",
        "NAD": "n$",
        "NZD": "nz$",
        "TWD": "nt$",
        "SGD": "s$",
        "BRL": "r$ reais",
        "KRW": "₩ won",
        "RUB": "₽ rouble roubles ruble rubles",
        "NGN": "₦ naira",
        "ILS": "₪ shekel shekels",
        "PHP": "₱",
        "TRY": "₺",
        "DEM": "dm marks deutschemarks",
        "MYR": "rm ringgit",
        "IDR": "rp rupiah",
        "KES": "ksh",
        "THB": "baht",
        "ZAR": "rand",
        "SEK": "kronor",
        "NLG": "guilders",
        "ESP": "pesetas",
        "ITL": "lire",
        "PLN": "zloty zlotys",
        "HUF": "forints",
        "UAH": "hryvnia",
        "XEU": "ecus",
        "CHF": "",
    }.items()
    for word in (code.lower(), *words.split())
}
_COUNTRIES = {
    "u.s.": "USD",
    "us": "USD",
    "canadian": "CAD",
    "australian": "AUD",
    "singapore": "SGD",
    "taiwan": "TWD",
    "hong": "HKD",
    "zealand": "NZD",
    "swiss": "CHF",
    "french": "FRF",
    "belgian": "BEF",
    "mexican": "MXN",
    "swedish": "SEK",
    "danish": "DKK",
    "norwegian": "NOK",
    "egyptian": "EGP",
}
_HUNDREDTHS = frozenset(["cent", "cents", "ct", "cts", "pence", "p"])
_PREFIXED = re.compile(r"([a-z]+)(\d+)")
_DECIMAL_COMMA = re.compile(r",(?=\d\d?$)")
_LONGEST_NUMBER = 30


def _figure(word: str) -> Decimal:
    if len(word) > _LONGEST_NUMBER:
        raise InvalidOperation
    if "/" in word:
        above, _, below = word.partition("/")
        return _figure(above) / _figure(below)
    if _DECIMAL_COMMA.search(word) or word.count(".") > 1:
        return Decimal(word.replace(".", "").replace(",", "."))
    return Decimal(word.replace(",", ""))


def number(words: Sequence[str]) -> Decimal | None:
    """None if there is no exact number, as in "millions of dollars"."""
    if not _VAGUE.isdisjoint(words):
        return None
    total, group, largest = Decimal(0), None, 0
    for before, word in zip(("", *words), words, strict=False):
        if word[0].isdecimal():
            try:
                group = (group or 0) + _figure("0." + word if before == "." else word)
            except ArithmeticError:
                return None
        elif word in _NUMBER_WORDS or word == "half" or (word == "a" and group is None):
            group = (group or 0) + Decimal(_NUMBER_WORDS.get(word, "0.5" if word == "half" else 1))
        elif word == "hundred":
            group = (group or Decimal(1)) * 100
        elif scale := SCALES.get(word):
            total = (total + (group or 0)) * scale if scale > largest else total + (group or 0) * scale
            group, largest = Decimal(0), max(scale, largest)
    if group is None:
        return None
    return -(total + group) if words[0] in ("-", "minus") else total + group


def plain(amount: Decimal | None) -> int | float | None:
    """As JSON can hold it."""
    if amount is None:
        return None
    return int(amount) if amount == amount.to_integral_value() and abs(amount) < 2**63 else float(amount)


def money(words: Sequence[str]) -> Value:
    """The currency is an ISO 4217 code, or None where the word, such as "pesos", does not settle it."""
    if prefixed := _PREFIXED.fullmatch(words[0]):
        figures = 3 if len(words) > 2 and words[1] in ",." else 1
        words = [prefixed[1], prefixed[2] + "".join(words[1:figures]), *words[figures:]]
    amount = number(words)
    if amount is not None and not _HUNDREDTHS.isdisjoint(words):
        amount /= 100
    codes = (table[word] for table in (_COUNTRIES, _CURRENCIES) for word in words if word in table)
    return {"amount": plain(amount), "currency": next(codes, None)}


def percentage(words: Sequence[str]) -> Value:
    return {"percent": plain(number(words))}
