"""The `value` of a time or an amount, where the phrase settles it."""

import re
from datetime import datetime
from decimal import Decimal

_LONGEST = 60
"""Characters of a phrase that may have a value."""

_TIME_MARKER = re.compile(r"(?:(?:in|on|of|at|since|from|until|till|by|the)\s+)+", re.IGNORECASE)
_RANGE = re.compile(r"\s+(?:to|until|till|through|and)\s+|\s*–\s*|(?<=^\d{4})-(?=\d{4}$)")
_YEAR = re.compile(r"(?<![\d,.])[12]\d{3}(?![\ds'])")
_MONTH_FIRST, _DAY_FIRST = datetime(2000, 1, 1), datetime(2004, 3, 3)
"""Two sets of defaults. What two readings agree on, the phrase has said."""

_SIGNS = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW", "₽": "RUB", "rs": "INR"}
_DOLLARS = {
    country: code
    for code, countries in {
        "USD": "us u.s.",
        "CAD": "c ca can canadian",
        "AUD": "a au australian",
        "NZD": "nz",
        "HKD": "hk",
        "SGD": "s singapore",
        "TWD": "nt",
        "BRL": "r",
    }.items()
    for country in countries.split()
}
_UNITS = {
    **dict.fromkeys(("%", "percent", "per cent", "pct", "pc"), "%"),
    **dict.fromkeys(("dollar", "dollars"), "USD"),
    **dict.fromkeys(("euro", "euros"), "EUR"),
    **dict.fromkeys(("pounds sterling", "british pounds"), "GBP"),
    **{f"{country} dollars": code for country, code in _DOLLARS.items()},
    "yen": "JPY",
    "yuan": "CNY",
    "swiss francs": "CHF",
}
SCALES = {
    **dict.fromkeys(("k", "thousand"), 3),
    **dict.fromkeys(("m", "mn", "mln", "million"), 6),
    **dict.fromkeys(("b", "bn", "bln", "billion"), 9),
    **dict.fromkeys(("tn", "trn", "trillion"), 12),
    "lakh": 5,
    "crore": 7,
}
_SUM = re.compile(
    rf"""(?:(?P<dollar>[A-Z.]{{1,4}})\ ?\$|(?P<sign>[$€£¥₹₩₽]|Rs)\.?|(?P<code>[A-Z]{{3}}))?\ ?
    (?P<number>\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?|\d+(?:\.\d+)?)
    (?:[\ -]?(?P<scale>(?i:{"|".join(SCALES)}))\b)?
    [\ -]?(?P<unit>%|[^\W\d_][^\d]*)?""",
    re.VERBOSE,
)
_APPROXIMATELY = re.compile(
    r"(?:(?:about|around|approximately|roughly|some|an estimated|an?|the)\s+)*", re.IGNORECASE
)


def value_of(role: str, text: str) -> str | None:
    read = {"time": date_value, "amount": amount_value}.get(role)
    return read(" ".join(text.split())) if read and len(text) <= _LONGEST else None


def date_value(text: str) -> str | None:
    """ISO 8601, as precise as the phrase: "2019", "2019-05", "2019-05-03", "--05-03" or "2001/2009"."""
    text = text.removeprefix("between ")
    if marker := _TIME_MARKER.match(text):
        text = text[marker.end() :]
    dates = [_date(part) for part in _RANGE.split(text, maxsplit=1)]
    if len(dates) == 2 and any(date is None or date.startswith("-") for date in dates):
        return None
    return "/".join(filter(None, dates)) or None


def _date(text: str) -> str | None:
    from dateutil.parser import ParserError, parse

    has_year = bool(_YEAR.search(text))
    if not (has_year or (re.search(r"[A-Za-z]{3}", text) and re.search(r"\d", text))):
        return None
    if re.search(r"\d:\d|\d ?[ap]\.?m\b|\b[A-Z]{3,5}$", text):  # the library warns of time zones
        return None
    is_iso = bool(_YEAR.match(text))
    try:
        one, other = parse(text, default=_MONTH_FIRST), parse(text, default=_DAY_FIRST, dayfirst=not is_iso)
    except (ParserError, OverflowError):
        return None
    month, day = one.month == other.month, one.day == other.day
    if has_year and one.year == other.year and _YEAR.findall(text) == [str(one.year)]:
        return f"{one:%Y-%m-%d}"[: 10 if month and day else 7 if month else 4]
    return f"--{one:%m-%d}" if month and day and not has_year else None


def amount_value(text: str) -> str | None:
    """A number with its unit: "4000000 USD", "5 %", "300 tonnes". A bound or a range has none."""
    from number_parser import parse

    text = _APPROXIMATELY.sub("", text, count=1)
    if not re.search(r"\d", text):
        if re.search(r"(?:half|halve|third|quarter|th|ion|dred|sand|zen)s\b|half|third|quarter|th\b", text):
            return None  # the library reads fractions as whole numbers
        text = parse(text, language="en")
    if not (found := _SUM.fullmatch(text)):
        return None
    unit, scale = (found["unit"] or "").strip(), (found["scale"] or "").lower()
    currency = _DOLLARS.get((found["dollar"] or "").lower()) or _SIGNS.get((found["sign"] or "").lower())
    if found["dollar"] and not currency:
        return None
    currency = currency or found["code"]
    if len(scale) == 1 and not (currency or unit):  # "400m" may be metres
        return None
    number = Decimal(found["number"].replace(",", "")).scaleb(SCALES.get(scale, 0))
    stated = _UNITS.get(unit.lower(), unit)
    if currency and re.fullmatch("[A-Z]{3}", stated):  # "$5m CAD"
        currency, stated = stated, ""
    return " ".join(filter(None, (f"{number.normalize():f}", currency, stated)))
