"""Values that tell nothing of who someone is: refusals to answer, and "Unknown" in its usual wordings.

The patterns match the whole of a value's `plain_words`.
"""

import re
from collections.abc import Iterable, Sequence

_WHO = r"((i|id|im|i am|i would|would|(the )?(applicant|candidate|employee|patient|client|respondent)) )?"
_WILL_NOT = (
    r"((declin(e|es|ed|ing)|refus(e|es|ed|ing)|unwilling|not willing) to"
    r"|(prefer|prefers|preferred|choose|chooses|chose|elect|elected|opt|opted|wish|wishes) (not to|to not)"
    r"|(do not|dont|does not|doesnt|did not|didnt) (wish|want|care|choose) to"
    r"|(rather|prefer) not)"
)
_TELL = (
    r"(say|answer|respond|reply|state|disclose|specify|declare|identify|report|share|provide|give|tell"
    r"|reveal|indicate|furnish|self ?(identify|id|disclose|describe|report))"
)
_SUBJECT = (
    r"(race|ethnicity|ethnic (group|origin)|race ethnicity|sex|gender( identity)?|age|religion|nationality"
    r"|(sexual )?orientation|disability( status)?|(protected )?veteran status|marital status|status"
    r"|information|info|data|value|question|answer|response)"
)
_REFUSING = rf"{_WHO}{_WILL_NOT} {_TELL}"
_NOT_DISCLOSED = r"(not disclosed|undisclosed|non ?disclosed)"

_REFUSAL = re.compile(
    rf"{_REFUSING}( or {_TELL})?( (this|that|it))?( (my|an|the))?( {_SUBJECT})?( at this time)?"
    rf"|({_SUBJECT} )?{_NOT_DISCLOSED}"
    r"|information not provided( by (the )?(co )?applicant.*)?"
    r"|(i )?prefer no answer|declined? self ?(identification|identify|id)"
    r"|keine angabe|prefiero no (decir|decirlo|responder|contestar)|je (préfère ne|ne souhaite) pas répondre"
)
# Elsewhere these can be what happened: an offer is declined, and a driver refuses to give a sample.
_REFUSAL_IF_ASKED = re.compile(
    rf"(no )?{_REFUSING}(?! (as|with) )( .*)?"
    rf"|{_WHO}{_WILL_NOT}( to)? (id|be (identified|classified|categori[sz]ed|recorded))"
    rf"|{_WHO}((prefer|prefers|choose|chooses|chose|rather) not( to)?|(do not|dont) (wish|want) to)"
    rf"|{_WHO}(wish|wishes|prefer|prefers) to (remain|stay) anonymous"
    r"|asked (but |and )?(declined|refused|no answer|not answered|did not answer)( to answer)?|pnt[sad]"
    rf"|{_WHO}({_SUBJECT} )?(declined?|declines|refused?|refusal|withheld|opt(ed)? out)"
    rf"|{_WHO}(did not|didnt) {_TELL}"
    rf"|({_SUBJECT} )?not (stated|provided|given|answered|declared|self identified)"
    r"|not stated person asked but declined.*|no (answer|response|reply)|unanswered|unstated|undeclared"
)
_UNKNOWN = re.compile(
    rf"({_SUBJECT} )?"
    r"(unknown|unk|unspecified|unrecorded|unreported|unavailable|undetermined|unidentified|missing|blank|n a"
    r"|not (known|specified|recorded|reported|available|applicable|collected|captured|asked|determined"
    r"|identified|indicated|obtained)|(i )?(do not|dont) know|unable to (determine|obtain|answer)"
    r"|asked but unknown|no (data|information|info)|unbekannt|inconnue?|desconocid[oa])"
    rf"( {_SUBJECT})?"
)
_NEGATED = re.compile(r"\b(?:not |non ?|un)(?:self )?(?P<done>\w+ed|given)$")

# Every refusal holds one of these, so a reader need not judge the other values one by one.
REFUSAL_HINT = (
    r"No|Un|Opt|Pas|(?i:(^|[^a-z])(no|un|pas|opt|pnt)|(do|does|did)n|declin|refus|withheld|anonym|angabe)"
)


def plain_words(value: str) -> str:
    """Returns a value's words in lower case, without punctuation, a leading code or a closing remark.

    "7 - Don’t know (United States)" and "DontKnow" both give "dont know".
    """
    text = re.sub(r"['’‘`´ʼ]", "", value)
    # A capital starts a word, but not in "UnKnown".
    text = re.sub(r"(?<=[a-z])(?<![Uu]n)(?=[A-Z])|(?<=\bI)(?=[A-Z][a-z])", " ", text).casefold()
    text = re.sub(r"(?<=[\w.]) \([^()]*\)\s*$", "", text)
    words = " ".join(re.findall(r"[^\W_]+", text))
    return re.sub(r"^[0-9]+ ", "", words)


def is_refusal(value: str, *, asked: bool = False) -> bool:
    """Says whether a value is a refusal to answer.

    `asked` says that the value answers a question about the person, such as their sex. Only then is a bare
    "Declined" a refusal.
    """
    words = plain_words(value)
    if _REFUSAL.fullmatch(words):
        return True
    return asked and _REFUSAL_IF_ASKED.fullmatch(words) is not None


def says_nothing(value: str) -> bool:
    """Says whether a value tells nothing of who someone is, as "Unknown" and every refusal do.

    "Other" is an answer, but "Other/Unknown" is not, since nobody in it is known to have given one.
    """
    if _is_unknown_or_refusal(value):
        return True
    parts = re.split(r"(?i)[/,;]| or ", value)
    parts = [part for part in parts if plain_words(part) != "other"]
    return bool(parts) and all(_is_unknown_or_refusal(part) for part in parts)


def negates_an_answer(value: str, answers: Iterable[str]) -> bool:
    """Says whether a value is the opposite of another in its column, as "Not provided" is of "Provided"."""
    negated = _NEGATED.search(plain_words(value))
    if not negated:
        return False
    alike = [answer for answer in answers if negated["done"] in plain_words(answer).split()]
    return not all(says_nothing(answer) for answer in alike)


def unanswered(values: Sequence[str]) -> list[bool]:
    """Says of each of a column's values whether it stands for no answer there."""
    return [says_nothing(value) and not negates_an_answer(value, values) for value in values]


def _is_unknown_or_refusal(value: str) -> bool:
    return _UNKNOWN.fullmatch(plain_words(value)) is not None or is_refusal(value, asked=True)
