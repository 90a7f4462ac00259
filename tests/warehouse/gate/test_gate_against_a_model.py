"""`check` of a candidate against the model in use, in one run."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from evenhand import EvenhandError

AGAINST_LIVE = {"model": "new", "base": "live", "require": "selection_rate>=@base*0.8"}


def nodes(size=4000):
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {"id": range(size), "team": random.choice(["a", "b"], size), "live": random.random(size)}
    )


def test_the_same_people_under_both_show_a_slip_that_separate_samples_would_miss(warehouse):
    live, slips = np.arange(2000) < 1000, np.arange(2000) < 60
    people = {"team": ["a"] * 2000, "live": live, "new": live & ~slips}
    audit = warehouse.classify("a", data=people, prediction=["live", "new"])
    [row] = audit.check("team", model="new", base="live", require="selection_rate>=@base-0.01")
    gained, lost = 1 / 2002, 61 / 2002  # Bonett and Price, 2012
    reach = stats.norm.ppf(0.975) * np.sqrt((gained + lost - (gained - lost) ** 2) / 2002)
    assert [row[name] for name in ("before", "value", "value_low", "value_high")] == pytest.approx(
        [0.5, -0.03, gained - lost - reach, gained - lost + reach]
    )
    assert row["verdict"] == "breach"
    for rule, verdict in (
        ("selection_rate>=@base*0.9", "pass"),
        ("overall.selection_rate>=@base*0.99", "breach"),
    ):
        assert audit.check("team", model="new", base="live", require=rule)[0]["verdict"] == verdict


def test_a_paired_mean_has_the_interval_of_a_paired_t_test(demo):
    table = demo.sql(
        "PIVOT (SELECT model, id, ndcg FROM demo_shop.outcomes) ON model IN ('ease', 'popular')"
        " USING first(ndcg)"
    ).to_pandas()
    [row] = demo["demo_shop"].check(model="ease", base="popular", require="overall.ndcg>=@base")
    expected = stats.ttest_rel(table.ease, table.popular).confidence_interval()
    assert (row["value_low"], row["value_high"]) == pytest.approx(expected)


def test_a_harmless_candidate_seldom_breaches_a_rule_with_no_slack(warehouse):
    random = np.random.default_rng(1)
    live = random.random(60_000)
    people = {"trial": np.repeat(np.arange(60), 1000), "team": np.tile(np.arange(5), 12_000)}
    people |= {name: live + random.normal(0, 0.1, 60_000) > 0.6 for name in ("live", "new")}
    audit = warehouse.classify("a", data=people, prediction=["live", "new"])
    asked = {"model": "new", "base": "live", "require": "selection_rate>=@base"}
    assert sum(not audit.check("team", where=f"trial={n}", **asked) for n in range(60)) <= 4


def test_a_candidate_that_stops_scoring_a_group_fails(warehouse):
    table = nodes()
    kept = table[(table.team == "a") | (table.id % 3 == 0)]
    scores = {"live": table[["id", "live"]], "new": kept[["id", "live"]]}
    audit = warehouse.rank("a", nodes=table[["id", "team"]], scores=scores)
    for rule in ("shift>=-50", "selection_rate>=@base*0.8", "unranked<=0"):
        result = audit.check("team", model="new", base="live", top=400, require=rule)
        assert [row["verdict"] for row in result] == ["pass", "breach"]
    before, after = (each.live.rank(ascending=False).reindex(table.index) for each in (table, kept))
    gain = before - after.fillna(np.maximum(before, len(kept) + 1))
    shifts = [row["shift"] for row in audit.groups("team", cohort="all")]
    assert shifts == pytest.approx(gain.groupby(table.team).mean().tolist())
    assert "The shift is" in audit.groups("team", top=400, measure="shift").findings[0]


@pytest.mark.parametrize("rule", ["shift>=-5", "kendall_tau>=0.9", "selection_rate>=@base"])
def test_a_ranker_is_never_passed_against_itself(warehouse, rule):
    audit = warehouse.rank("a", scores=nodes().assign(other=1), score=["live", "other"])
    with pytest.raises(EvenhandError, match="--base"):
        audit.check("team", model="live", require=rule)


def test_each_file_of_scores_is_read_and_no_other_file_is_dropped(command, write, warehouse):
    write("live.csv", "id,score\na,1\nb,2\n")
    write("new.csv", "id,score\nb,1\na,2\n")
    command("rank", "a", "--scores", "live.csv", "--scores", "new.csv")
    top = warehouse.sql("SELECT model, id FROM a.positions WHERE rank = 1 ORDER BY model")
    assert list(top) == [{"model": "live", "id": "b"}, {"model": "new", "id": "a"}]
    assert "given twice" in command("classify", "b", "--data", "live.csv", "--data=new.csv", status=2).stderr


@pytest.mark.parametrize("rule", ["selection_rate>=@base*0.8", "selection_rate>=0.08", "impact_ratio>=0.8"])
def test_a_lucky_order_of_tied_rows_hides_no_bias(warehouse, rule):
    table = nodes()
    table["new"] = np.where((table.team == "a") | (table.id % 4 == 0), 1, 0)
    tied = table.groupby("team").new.mean() * 400 / table.new.sum()
    audit = warehouse.rank("a", scores=table.sort_values("team", ascending=False), score=["live", "new"])
    assert audit.groups("team", top=400)[1]["selected"] == 400
    row = audit.check("team", model="new", base="live", top=400, require=rule)[1]
    assert (row["verdict"], row["reason"].partition(";")[0]) == ("breach", "with tied places shared out")
    expected = tied / tied.max() if "impact" in rule else tied
    assert row["value"] + 0.8 * (row["before"] or 0) == pytest.approx(expected["b"])


@pytest.mark.parametrize("groups", [{"by": "team"}, {"over": "team"}])
def test_a_ranker_that_ties_everyone_fails_where_the_order_shuts_a_group_out(warehouse, groups):
    audit = warehouse.rank("a", scores=nodes().assign(new=1).sort_values("team"), score=["live", "new"])
    [row] = [row for row in audit.check(**groups, top=400, **AGAINST_LIVE) if row["fails"]]
    assert (row["group"], row["after"]) == ("team=b", 0)
    assert row["reason"].startswith("with a tie in the order of the node table")


def test_a_reranker_that_leaves_a_tie_alone_is_not_blamed_for_it(warehouse):
    table, model = nodes().assign(live=1).sort_values("team"), "fair:attribute=team,group=a,k=100,label=new"
    audit = warehouse.rank("a", scores=table, score="live", models=model)
    result = audit.check("team", top=100, **AGAINST_LIVE)
    assert [row["after"] for row in result] == [row["before"] for row in result]
    assert sum("cuts through a tie in live" in warning for warning in result.warnings) == 1
    assert result.passed


@pytest.mark.parametrize("since", ["base", "previous"])
@pytest.mark.parametrize("shuffled", [False, True])
def test_a_sorted_table_fails_a_reranked_tie_with_a_remedy_that_works(warehouse, since, shuffled):
    table = nodes().assign(live=1).sort_values("team").assign(half=["a"] * 80 + ["b", "a"] * 1960)
    table = table.sample(frac=1, random_state=0) if shuffled else table
    for k in (10, 100):
        model = f"fair:attribute=half,group=b,share=0.6,k={k},label=new"
        audit = warehouse.rank("a", scores=table, score="live", models=model)
    rule = f"selection_rate>=@{since}*0.8"
    result = audit.check("team", model="new", base="live", top=100, require=rule)
    assert result.passed == shuffled
    assert any("shuffle the table" in warning for warning in result.warnings) != shuffled


def hidden_by_the_order():
    """The candidate scores 200 of b alone, and the order of the rest, all tied, gives a as many places."""
    place = np.arange(2000)
    raw = 2000.0 - 2 * (place % 1000) - (place >= 1000)
    raw[1000] = raw[0]
    new = np.where((place >= 1000) & (place < 1200), 2000 - place, 0)
    return pd.DataFrame({"id": place, "team": np.where(place < 1000, "a", "b"), "raw": raw, "new": new})


@pytest.mark.parametrize("groups", [{"by": "team"}, {"over": "team"}])
def test_another_tie_that_a_reranker_settled_hides_no_bias(warehouse, groups):
    model = "detconstsort:base=raw,attribute=team,k=10,label=live"
    audit = warehouse.rank("a", scores=hidden_by_the_order(), score=["raw", "new"], models=model)
    [row] = [row for row in audit.check(**groups, top=400, **AGAINST_LIVE) if row["fails"]]
    assert (row["group"], row["after"]) == ("team=a", pytest.approx(200 / 1800))


def test_the_order_of_a_tie_does_not_hide_that_a_remedy_was_dropped(warehouse):
    model = "detconstsort:attribute=team,k=300,label=live"
    audit = warehouse.rank("a", scores=hidden_by_the_order(), score="new", models=model)
    [row] = [row for row in audit.check("team", top=400, **AGAINST_LIVE) if row["fails"]]
    assert (row["group"], row["after"]) == ("team=a", pytest.approx(200 / 1800))


def test_a_tie_that_lies_below_what_was_reranked_is_still_shared_out(warehouse):
    table, model = hidden_by_the_order(), "fair:attribute=team,group=b,k=10,label=served"
    table.loc[[0, 1000], "new"] = 5000
    for score in ("raw", "new"):
        audit = warehouse.rank("a", scores=table, score=score, nodes=table[["id", "team"]], models=model)
    assert not audit.check("team", model="served", top=400, require="selection_rate>=@previous*0.8")
    result = audit.check("team", model="served", base="new", top=400, require="selection_rate>=@base*0.8")
    assert (result[0]["reason"], result[0]["after"]) == (
        "with tied places shared out",
        pytest.approx((1 + 199 * 999 / 1799) / 1000),
    )


def test_a_group_that_breaches_in_one_order_is_not_called_unprotected(warehouse):
    place = np.arange(1000)
    table = {"id": place, "team": np.where(place < 40, "a", "b"), "live": 1 * (place < 990), "new": place}
    audit = warehouse.rank("a", scores=table, score=["live", "new"])
    result = audit.check("team", top=30, **AGAINST_LIVE)
    assert result[0]["verdict"] == "breach"
    assert not any("team=a" in warning for warning in result.warnings)


def test_a_new_group_of_unranked_nodes_is_a_rise_from_none(warehouse):
    table = nodes()
    warehouse.rank("a", scores=table, score="live")
    table.loc[:299, ["team", "live"]] = None
    result = warehouse.rank("a", scores=table, score="live").check("team", require="unranked<=@previous")
    assert [(row["before"], row["after"]) for row in result if row["fails"]] == [(0, 300)]
    renamed = warehouse.rank("a", scores=table.fillna({"team": "c"}), score="live")
    result = renamed.check("team", require="unranked<=@previous")
    assert [row["group"] for row in result if row["fails"]] == ["team=c"]
    assert not any("not compared" in warning for warning in result.warnings)


def test_a_gate_says_when_a_group_has_too_few_places_to_be_protected(warehouse):
    table = nodes()
    table["new"] = table.live.where(table.team == "a", 0)
    audit = warehouse.rank("a", scores=table, score=["live", "new"])
    for top in (2, 4, 6, 8, 12, 16, 400):
        result = audit.check("team", top=top, **AGAINST_LIVE)
        assert result.passed == any(
            "a fall to 0 could be chance" in w and "team=b" in w for w in result.warnings
        )
    assert not result.passed
    assert "by what could be chance: team=b (fell from" in audit.check("team", top=6, **AGAINST_LIVE).answer
    with pytest.raises(EvenhandError, match="every node is selected"):
        audit.check("team", top=5000, **AGAINST_LIVE)


def test_those_with_a_missing_value_and_the_few_who_are_dropped_are_protected(warehouse):
    table = nodes()
    table.loc[:999, "team"], table.loc[1000:1002, "team"] = None, "few"
    kept = table[table.team.isin(["a", "b"])]
    scores = {"live": table[["id", "live"]], "new": kept[["id", "live"]]}
    audit = warehouse.rank("a", nodes=table[["id", "team"]], scores=scores)
    failing = {"selection_rate>=@base*0.8": [1000], "shift>=-100": [1000], "unranked<=0": [3, 1000]}
    for rule, sizes in failing.items():
        rows = audit.check("team", model="new", base="live", top=400, require=rule)
        assert [row["size"] for row in rows if row["fails"]] == sizes


def test_a_second_model_to_check_is_not_dropped(command, warehouse):
    warehouse.classify("a", data=applicants(2, 100), prediction=["live", "new"])
    flags = ["--by", "a", "--model", "new", "--model", "live", "--require", "impact_ratio>=0"]
    assert "--model is given 2 values" in command("check", "a", *flags, status=2).stderr


def test_a_what_if_threshold_leaves_the_earlier_run_as_it_was(warehouse):
    people = {"team": ["a"] * 1000, "score": (np.arange(1000) + 0.5) / 1000}
    for _ in range(2):
        audit = warehouse.classify("a", data=people, score="score", threshold=0.5)
    [row] = audit.check("team", threshold=0.9, require="selection_rate>=@previous-0.05")
    assert (row["verdict"], row["before"], row["value"]) == ("breach", 0.5, pytest.approx(-0.4))


def test_a_factor_on_a_figure_below_zero_and_an_unknown_base_are_refused(warehouse):
    amounts = -np.arange(100.0)
    people = {"team": ["a"] * 100, "live": amounts, "new": amounts}
    audit = warehouse.classify("a", data=people, prediction=["live", "new"], task="regression")
    assert audit.check("team", model="new", base="live", require="mean_prediction>=@base-1")
    with pytest.raises(EvenhandError, match="below 0"):
        audit.check("team", model="new", base="live", require="mean_prediction>=@base*0.9")
    with pytest.raises(EvenhandError, match=r"--base.*nonsense"):
        audit.check("team", model="new", base="nonsense", require="mean_prediction<=0")


def test_a_measure_that_goes_by_the_base_is_not_compared_with_the_base(warehouse):
    audit = warehouse.rank("a", scores=nodes().assign(other=1), score=["live", "other"])
    with pytest.raises(EvenhandError, match="already goes by the base"):
        audit.check("team", model="other", base="live", require="base_selected>=@base")


def test_another_column_of_true_outcomes_is_pointed_out(warehouse):
    people = {"team": ["a"] * 40, "prediction": [0, 1] * 20, "paid": [0, 1] * 20, "late": [1, 0] * 20}
    for label in ("paid", "late"):
        audit = warehouse.classify("a", data=people, label=label)
    assert "a@1 had another --label" in str(audit.check("team", require="fnr<=@previous"))


def test_a_version_in_a_file_name_stays_in_the_name_of_its_model(command, write, warehouse):
    files = [write(f"model.v{n}.csv", "id,score\na,1\nb,2\n") for n in (1, 2)]
    command("rank", "a", "--scores", str(files[0]), "--scores", str(files[1]))
    models = warehouse.sql("SELECT DISTINCT model FROM a.positions ORDER BY model")
    assert [row["model"] for row in models] == ["model.v1", "model.v2"]


def applicants(seed, size=3000):
    random = np.random.default_rng(seed)
    people = pd.DataFrame({name: random.choice(list("xyz"), size) for name in ("a", "b", "c")})
    merit = random.random(size)
    return people.assign(**{name: merit + random.normal(0, 0.1, size) > 0.6 for name in ("live", "new")})


def test_a_search_finds_a_harmed_group_that_was_not_named(command, warehouse):
    people = applicants(0)
    people.loc[(people.a == "x") & (people.c == "z") & (people.index % 2 == 0), "new"] = False
    audit = warehouse.classify("a", data=people, prediction=["live", "new"])
    assert audit.check("a", **AGAINST_LIVE)
    result = audit.check(over="a,b,c", **AGAINST_LIVE)
    assert (len(result), result[0]["group"], result[0]["verdict"]) == (4**3 - 1, "a=x, c=z", "breach")
    flags = [word for name, value in AGAINST_LIVE.items() for word in (f"--{name}", value)]
    printed = command("check", "a", "--over", "a,b,c", "--depth", "2", *flags, status=1).stdout
    assert "16 more rows" in printed


def test_the_intervals_of_a_search_allow_for_every_group_in_it(warehouse):
    people = applicants(1)
    audit = warehouse.classify("a", data=people, prediction=["live", "new"])
    rows = list(audit.check(over="a,b", model="new", base="live", require="selection_rate>=@base"))
    z = stats.norm.isf((1 - 0.95 ** (1 / 15)) / 2)
    for row in rows:
        own = people.query(" and ".join(f"{each[0]} == '{each[2]}'" for each in row["group"].split(", ")))
        n = len(own) + 2
        gained, lost = ((own.new > own.live).sum() + 1) / n, ((own.new < own.live).sum() + 1) / n
        reach = z * np.sqrt((gained + lost - (gained - lost) ** 2) / n)
        assert row["value_high"] == pytest.approx(gained - lost + reach)
    assert len(rows) == 15


@pytest.mark.parametrize(
    ("given", "remedy"),
    [
        ({"require": "impact_ratio>=0.8"}, "only a rate or a mean against the base"),
        ({"require": "overall.selection_rate>=@base"}, "with --by"),
        ({"by": "a"}, "cannot go with --by"),
        ({"over": None, "depth": 2}, "name the attributes"),
        ({"over": "a,nonsense"}, "--over.*nonsense"),
    ],
)
def test_what_a_search_cannot_judge_is_refused(warehouse, given, remedy):
    audit = warehouse.classify("a", data=applicants(2, 100), prediction=["live", "new"])
    with pytest.raises(EvenhandError, match=remedy):
        audit.check(**({"over": "a,b"} | AGAINST_LIVE | given))


def test_a_block_of_rules_may_search_where_the_file_names_its_groups(warehouse, write):
    audit = warehouse.classify("a", data=applicants(3), prediction=["live", "new"])
    rules = 'by = "a"\nrequire = "impact_ratio>=0.5"\n'
    rules += '[[check]]\nover = "b,c"\nrequire = "selection_rate>=@base-0.1"'
    assert len(audit.check(spec=write("gate.toml", rules), model="new", base="live")) == 3 + 15


def test_a_search_in_a_file_keeps_its_own_options_and_no_flag_cancels_it(warehouse, write):
    audit = warehouse.classify("a", data=applicants(3), prediction=["live", "new"])
    search = 'over = "b,c"\nrequire = "selection_rate>=@base-0.1"'
    rules = f'by = "a"\nreference = "a=x"\ndepth = 1\nrequire = "impact_ratio>=0.5"\n[[check]]\n{search}'
    assert len(audit.check(spec=write("gate.toml", rules), model="new", base="live")) == 3 + 6
    with pytest.raises(EvenhandError, match="would cancel the search"):
        audit.check("a", spec=write("search.toml", search), model="new", base="live")


def test_rows_left_out_of_only_one_run_are_pointed_out(warehouse):
    for withdrawn in (1, 30):
        people = {"team": ["a"] * 100, "prediction": ["gone"] * withdrawn + (["0", "1"] * 50)[withdrawn:]}
        audit = warehouse.classify("a", data=people, exclude="gone")
    assert "1 in a@1 and 30 in a@2" in str(audit.check("team", require="selection_rate>=@previous"))


@pytest.mark.parametrize(("left", "reason"), [(0, "it has no members now"), (19, "it is small")])
def test_a_group_that_has_gone_or_shrunk_fails_the_strict_gate(warehouse, left, reason):
    people = applicants(4)
    for table in (people, people[(people.a != "z") | ((people.a == "z").cumsum() <= left)]):
        audit = warehouse.classify("a", data=table, prediction="live")
    rule = "selection_rate>=@previous-0.2"
    assert audit.check("a", require=rule)
    strict = audit.check("a", require=rule, fail_on="inconclusive")
    assert [row["fails"] for row in strict] == [False, False, True]
    assert f"FAILS: {reason}" in str(strict)
