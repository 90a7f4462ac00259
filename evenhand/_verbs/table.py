"""Every verb: those that all kinds answer, and each kind's own."""

from typing import Any

from evenhand._verbs.by_kind import by_kind
from evenhand._verbs.check import CheckVerb
from evenhand._verbs.compare import CompareVerb
from evenhand._verbs.explain import ExplainVerb
from evenhand._verbs.groups import GroupsVerb
from evenhand._verbs.history import HistoryVerb
from evenhand._verbs.report import ReportVerb
from evenhand._verbs.scan import ScanVerb
from evenhand._verbs.verb import Verb
from evenhand_warehouse import registry

SHARED: tuple[Verb[Any], ...] = (
    GroupsVerb(),
    ScanVerb(),
    CompareVerb(),
    HistoryVerb(),
    CheckVerb(),
    ReportVerb(),
    ExplainVerb(),
)


def verbs() -> list[Verb[Any]]:
    own = [verb for module in registry.modules("evenhand._kinds", "verbs") for verb in module.VERBS]
    shared = [by_kind(verb, [each for each in own if each.name == verb.name]) for verb in SHARED]
    names = {verb.name for verb in SHARED}
    return [*shared, *(verb for verb in own if verb.name not in names)]
