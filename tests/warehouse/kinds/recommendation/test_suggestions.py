"""A stored audit of links: who gets suggested, and from which group, against plain loops."""

import math
from collections import Counter, defaultdict
from statistics import fmean

import pytest
from scipy import stats

import evenhand
from evenhand import EvenhandError
from tests.pipeline.kinds.recommendation.links.network import LINKS, PEOPLE, SIZE, VECTORS

TEAMS = {str(row.id): row.team if isinstance(row.team, str) else None for row in PEOPLE.itertuples()}
AGES = {str(row.id): row.age for row in PEOPLE.itertuples()}


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    return evenhand.open(tmp_path_factory.mktemp("audits"))


@pytest.fixture(scope="module")
def audit(opened):
    models = ["embeddings", "exposure:items=team=a,share=1,label=only a", "adamic_adar"]
    return opened.recommend("f", links=LINKS, users=PEOPLE, embeddings=VECTORS, models=models, k=5)


@pytest.fixture(scope="module")
def lists(opened, audit):
    return list(opened.sql("FROM f.lists WHERE model = 'adamic_adar'"))


@pytest.fixture(scope="module")
def training(opened, audit):
    return list(opened.sql("FROM f.training"))


def own_shares(pairs, group_of):
    alike = defaultdict(list)
    for pair in pairs:
        own, other = group_of(pair["id"]), group_of(pair["item"])
        if own is not None and other is not None:
            alike[pair["id"]].append(own == other)
    return {person: fmean(flags) for person, flags in alike.items()}


def excesses(lists, training, group_of):
    suggested, friends = own_shares(lists, group_of), own_shares(training, group_of)
    return {person: suggested[person] - friends[person] for person in suggested.keys() & friends.keys()}


def test_everyone_is_in_a_group(audit):
    assert sum(row["size"] for row in audit.groups("team")) == SIZE


def test_only_those_with_a_held_out_link_are_judged(opened, audit):
    judged = {row["id"] for row in opened.sql("FROM f.outcomes WHERE ndcg IS NOT NULL")}
    assert judged == {row["id"] for row in opened.sql("FROM f.held_out")}


def test_exposure(audit, lists):
    exposure = Counter()
    for row in lists:
        exposure[row["item"]] += 1 / math.log2(1 + row["rank"])
    expected = fmean(exposure[person] for person in TEAMS if TEAMS[person] == "a") / (exposure.total() / SIZE)
    assert audit.groups("team")[0]["exposure"] == pytest.approx(expected)


def test_times_suggested(opened, lists):
    rows = opened.sql("FROM f.outcomes WHERE model = 'adamic_adar'")
    assert Counter({row["id"]: row["times_suggested"] for row in rows}) == Counter(
        row["item"] for row in lists
    )


def team_and_age(person):
    return TEAMS[person] and (TEAMS[person], AGES[person] >= 40)


@pytest.mark.parametrize(
    ("question", "group_of", "is_in_the_first_row"),
    [
        ({"by": "team"}, TEAMS.get, lambda person: TEAMS[person] == "a"),
        (
            {"by": "team", "merge": "team=a+b"},
            lambda person: TEAMS[person] and TEAMS[person] == "c",
            lambda person: TEAMS[person] in ("a", "b"),
        ),
        ({"by": "age", "bin": "age=40"}, lambda person: AGES[person] < 40, lambda person: AGES[person] < 40),
        (
            {"by": "team,age", "bin": "age=40"},
            team_and_age,
            lambda person: team_and_age(person) == ("a", False),
        ),
        ({"by": "team", "where": "team=b"}, TEAMS.get, lambda person: TEAMS[person] == "b"),
        ({"by": "team", "where": "age<40"}, TEAMS.get, lambda person: team_and_age(person) == ("a", False)),
        ({"by": "team", "order": "team=c"}, TEAMS.get, lambda person: TEAMS[person] == "c"),
        ({"by": "team", "within": "age"}, TEAMS.get, lambda person: TEAMS[person] == "a"),
    ],
    ids=["plain", "merged", "binned", "crossed", "one-group", "filtered", "ordered", "within"],
)
def test_the_own_group_is_that_of_the_question(
    audit, lists, training, question, group_of, is_in_the_first_row
):
    by_person = excesses(lists, training, group_of)
    expected = fmean(excess for person, excess in by_person.items() if is_in_the_first_row(person))
    assert audit.groups(**question)[0]["own_group_excess"] == pytest.approx(expected)


def test_everyones_excess(audit, lists, training):
    expected = fmean(excesses(lists, training, TEAMS.get).values())
    assert audit.groups("team").summary["own_group_excess"] == pytest.approx(expected)


def test_a_missing_value_makes_no_own_group(audit):
    assert audit.groups("team")[-1]["own_group_excess"] is None


def test_a_search_refuses_the_own_group(audit):
    with pytest.raises(EvenhandError, match="changes with the groups"):
        audit.scan(measure="own_group_excess")


def test_suggestions_that_stay_in_a_group_are_a_finding(audit):
    findings = audit.groups("team", model="only a").findings
    assert any("“a” stay within that group more" in finding for finding in findings)


def test_the_report_has_that_finding(audit, report_text):
    assert "“a” stay within that group more" in report_text(audit, "team", model="only a", suppress=0)


def test_the_gate_fails_on_it(audit):
    assert not audit.check(by="team", model="only a", require="own_group_excess<=0.05").passed


@pytest.mark.parametrize(
    ("model", "is_warned"), [("embeddings", True), ("only a", True), ("adamic_adar", False)]
)
def test_what_rests_on_vectors_warns_of_their_leak(audit, model, is_warned):
    warnings = " ".join(audit.groups("team", model=model).warnings)
    assert ("have seen the held-out links" in warnings) == is_warned


def test_the_interval_of_accuracy_takes_two_people_for_one(opened, audit):
    scores = [row["ndcg"] for row in opened.sql("FROM f.outcomes WHERE model = 'adamic_adar' AND ndcg >= 0")]
    as_if_independent = stats.t.ppf(0.975, len(scores) - 1) * stats.sem(scores)
    summary = audit.groups("team").summary
    assert (summary["ndcg_high"] - summary["ndcg"]) / as_if_independent == pytest.approx(2**0.5, rel=0.05)


@pytest.mark.parametrize("share", [0.5, 0.6, 1])
def test_a_gap_in_exposure_is_told_once(opened, share):
    model = f"exposure:items=team=a,share={share}"
    findings = opened.recommend("once", links=LINKS, users=PEOPLE, models=model, k=5).groups(
        "team", merge="team=b+c"
    )
    assert sum("exposure is" in finding for finding in findings.findings) == 1


def test_a_tiny_groups_interval_stops_at_no_exposure(audit):
    lows = [row["exposure_low"] for row in audit.groups("age,team", bin="age=q10")]
    assert min(low for low in lows if low is not None) == 0
