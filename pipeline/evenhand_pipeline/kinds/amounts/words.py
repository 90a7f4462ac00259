"""What a column's name suggests that it holds, in a payroll or a table of prices."""

import re

from evenhand_pipeline.reading.refusals import words_of_a_name
from evenhand_warehouse.long_names import on_one_line

_PAY = (
    r"\b(pay|basepay|salary|salaries|wages?|earnings|compensation|comp|r[eé]mun[eé]ration|salaire|salario"
    r"|sueldo|salaris|stipendio|(hourly|day|daily) rate)\b|gehalt|lohn\b|entgelt\b|loon\b"
)
_VARIABLE = (
    r"\b(bonus|bonuses|commissions?|incentives?|overtime|allowances?|variable|tips|gratuities|rsus?"
    r"|(stock|share|equity) (awards?|grants?)"
    r"|profit shar(e|ing)|(shift|night|weekend) (premium|pay)"
    r"|(special|extra) payments?|sti|lti|primes?|zulagen?|sonderzahlung(en)?|provision)\b"
)
_PRICE = r"\b(price|premium|fees?|apr|interest|credit limit|(mortgage|loan) rate|rate spread|rent|quote)\b"
# "Pay with bonus" is neither a bonus nor a part to add up.
_COMBINED = r"\b(incl|including|excl|excluding|with|without|plus|before|after|ex)\b"
# These describe pay, and are no sum of money.
_ABOUT = (
    r"\b(grade|level|scale|step|group|class|code|id|type|basis|period|frequency|date|currency|plan"
    r"|eligible|eligibility|flag|hours|band|range|bracket|quartile|decile|ratio)\b|^pay (year|month|week)$"
)
_NOT_PAID_NOW = r"\b(expected|expectations?|desired|requested|asked|previous|prior|starting|market|target)\b"
_BAND = r"\b(band|range|bracket|quartile|decile|percentile|rank|ratio)\b"
_FOLLOWS_FROM_PAY = r"\b(compa ?ratio|range penetration|tax|pension|deductions?|gross|net)\b"
_SHARE_OF_FULL_TIME = (
    r"\b(fte|full ?time equivalent|activity rate|workload|employment (rate|level|percentage)|pensum"
    r"|(part|working) time (factor|percentage|percent|share)|taux d ?activit[eé])\b|beschäftigungsgrad"
)
_PERIOD = (
    r"((pay|payroll|payment|payslip|tax|fiscal|financial|calendar|reporting|snapshot"
    r"|statement|billing|year) ?)?"
    r"(month|period|year|quarter|week|date|run)( (end|ending|start|no|number|name|date))*"
    r"|(abrechnungs|lohn)?(monat|periode|jahr)|mois|p[eé]riode|ann[eé]e|mes|periodo|año|maand|jaar"
)
_NAME = (
    r"((employee|staff|worker|person|applicant|customer|client|borrower|legal|preferred) )?"
    r"((first|last|full|given|family|middle|display|sur|fore|nick) ?)?names?"
    r"|(first last|last first) name|(vor|nach)name|nom|pr[eé]nom|nombre|apellidos?"
    r"|((employee|work|personal) )?e ?mail( address)?"
)


def _has(name: str, pattern: str) -> bool:
    return re.search(pattern, words_of_a_name(name)) is not None


def names_pay(name: str) -> bool:
    """Says whether a name is that of pay or of a part of it, and not of something about it."""
    return (_has(name, _PAY) or _has(name, _VARIABLE)) and not _has(name, _ABOUT)


def names_present_pay(name: str) -> bool:
    return names_pay(name) and not _has(name, rf"{_NOT_PAID_NOW}|sacrifice") and not names_a_percentage(name)


def names_a_percentage(name: str) -> bool:
    return "%" in name or _has(name, r"\b(pct|percent|percentage)\b")


def names_variable_pay(name: str) -> bool:
    is_combined = _has(name, _COMBINED) or "+" in name or (_has(name, _PAY) and " and " in name.lower())
    return _has(name, _VARIABLE) and not is_combined and not _has(name, r"\b(base|basic|salary|rate)\b")


def names_a_sum(name: str) -> bool:
    """Says whether a name is that of several parts of pay together, or of what is left of them."""
    return _has(name, rf"\b(total|net)\b|{_COMBINED}") and not names_variable_pay(name)


def names_a_further_month(name: str) -> bool:
    return re.match(r"1[34](th|\.|e|ème)", name) is not None


def names_a_price(name: str) -> bool:
    return _has(name, _PRICE) and not _has(name, _ABOUT) and not names_pay(name)


def names_a_charge(name: str) -> bool:
    """Says whether a name is that of a price that the person pays."""
    return names_a_price(name) and not _has(name, r"\blimit\b")


def may_name_a_charge(name: str) -> bool:
    """Like `names_a_charge`, and also of a bare "rate" or "cost", which could be either."""
    is_vague = _has(name, r"\b(rate|cost|charges?|spread|fine|penalty)\b|zins")
    is_pay = _has(name, rf"{_PAY}|{_VARIABLE}") or names_a_rate_for_time(name)
    return names_a_charge(name) or (is_vague and not is_pay)


def names_a_period(name: str) -> bool:
    """Says whether a name is that of a row's period, as "Pay month" is and "Birth year" is not."""
    return re.fullmatch(_PERIOD, words_of_a_name(name)) is not None


def names_a_band_of_pay(name: str) -> bool:
    return _has(name, _PAY) and _has(name, _BAND)


def names_a_band_of(name: str, amount: str) -> bool:
    """Says whether a name is such as "income_decile", beside the amount "income"."""
    return name.casefold().startswith(amount.casefold()) and _has(name, _BAND)


def names_what_follows_from_pay(name: str) -> bool:
    return names_pay(name) or _has(name, _FOLLOWS_FROM_PAY)


def names_a_rate_for_time(name: str) -> bool:
    """Says whether pay is named as being for an hour, or for full time, already."""
    return re.search(r"(?i)hour|/ ?hr?\b|stunden|(\b|_)fte(\b|_)|full.?time", name) is not None


def names_an_hourly_rate(name: str) -> bool:
    return re.search(r"(?i)hourly|per.?hour|/ ?h(ou)?r?\b|stundenlohn", name) is not None


def names_a_share_of_full_time(name: str) -> bool:
    return _has(name, _SHARE_OF_FULL_TIME) and not _has(name, rf"{_PAY}|\bhours\b")


def names_hours(name: str) -> bool:
    is_of_everyone = _has(name, r"\b(usual|standard|full ?time|fte|overtime|training|sick)\b")
    return _has(name, r"\b(hours|hrs|heures)\b|stunden\b") and not is_of_everyone


def names_a_person(name: str) -> bool:
    return re.fullmatch(_NAME, words_of_a_name(on_one_line(name))) is not None


def names_a_currency(name: str) -> bool:
    return _has(name, r"\b(currency|ccy|curr|währung|waehrung|devise|moneda|valuta)\b")
