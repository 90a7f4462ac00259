"""What New audit proposes and asks about a file, and what it says the job will find."""

import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from evenhand import EvenhandError
from evenhand._jobs.reviewing import Reviewer
from evenhand_dashboard.workshop import Entries
from evenhand_pipeline.builder import Builder, builders
from evenhand_pipeline.reading import glances
from tests.spreadsheets import hiring, workbook

HIRING_ANSWERS = {
    "positive.Status": "Hired",
    "adverse.Status.Hired": "good",
    "counts.Status.Withdrew": "exclude",
    "gap.Status.(blank)": "exclude",
    "missing.unknown": "yes",
}
LINKS = "source,target\na,b\nb,c\nc,a\na,c\n"
NODES = "id,gender\na,f\nb,m\nc,f\n"


class Desk:
    """Uploads files and reviews entries, all in this process."""

    def __init__(self, warehouse):
        self.warehouse = warehouse
        self.reviewer = Reviewer(warehouse._store)

    def upload(self, content, name="people.csv"):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        content = content.encode() if isinstance(content, str) else content
        return self.warehouse._store.uploads.add(name, io.BytesIO(content), "ana").id

    def drop(self, content, answers=(), name="people.csv", **entries):
        answers = {key: [answer] for key, answer in dict(answers).items()}
        return self.reviewer.review(Entries(dropped=self.upload(content, name), answers=answers, **entries))

    def fill(self, form, **values):
        return self.reviewer.review(Entries(form=form, values=values))

    def build(self, review):
        options = self.reviewer.checked_options(self.reviewer.forms[review.form], review.values)
        return getattr(self.warehouse, review.form)("built", **options)


@pytest.fixture
def desk(warehouse):
    return Desk(warehouse)


def open_keys(review):
    return [prompt.key for prompt in review.open_prompts]


def numbers(review):
    return [number for number, _ in review.census.counts]


def applications(id_name):
    """Forty people, who apply three times each."""
    people = [(f"p{number}", "fm"[number % 2], "yes" if number < 9 else "no") for number in range(40)]
    return pd.DataFrame(people * 3, columns=[id_name, "sex", "hired"])


A_YES_IS_GOOD = {"positive.hired": "yes", "adverse.hired.yes": "good"}


def test_a_persons_id_that_repeats_is_proposed_and_counted(desk):
    assert numbers(desk.drop(applications("Candidate ID"), A_YES_IS_GOOD))[:2] == [40, 120]


def test_a_plain_id_that_repeats_is_asked_about(desk):
    assert open_keys(desk.drop(applications("id"), A_YES_IS_GOOD)) == ["person"]


def test_a_jobs_id_that_repeats_is_not_asked_about(desk):
    assert numbers(desk.drop(applications("job_id"), A_YES_IS_GOOD))[0] == 120


def ratings(users=30):
    random = np.random.default_rng(0)
    rows = [(user, item) for user in range(users) for item in random.choice(40, 12, replace=False)]
    table = pd.DataFrame(rows, columns=["user_id", "item_id"])
    return table.assign(rating=random.integers(1, 6, len(table)), timestamp=10**9 + np.arange(len(table)))


@pytest.mark.parametrize(
    ("content", "form"),
    [
        (hiring(), "classify"),
        (NODES, "classify"),
        (LINKS, "rank"),
        ("1 2\n2 3\n3 1\n", "rank"),
        ("39,Male,yes\n50,Female,no\n41,Male,no\n", "classify"),
        (ratings(), "recommend"),
        (ratings().to_csv(index=False, header=False), "recommend"),
        ("customer_id,product,sex,approved\n1,loan,f,yes\n2,card,m,no\n", "classify"),
    ],
)
def test_the_kind_of_audit_is_proposed(desk, content, form):
    assert desk.drop(content).form == form


def test_a_messy_workbook_is_asked_about_only_where_it_is_unclear(desk):
    review = desk.drop(workbook(Applicants=hiring()), {"positive.Status": "Hired"}, "hiring.xlsx")
    assert open_keys(review) == list(HIRING_ANSWERS)[1:]


def test_a_question_says_how_many_rows_hold_a_stray_word(desk):
    assert "11 rows of “Age”" in desk.drop(hiring()).prompts[-1].text


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("withdrew", ["count", "exclude", "positive"])
def test_the_counts_are_those_of_the_file(desk, seed, withdrew):
    status = hiring(seed=seed).Status
    kept = status.dropna()
    if withdrew == "exclude":
        kept = kept[kept != "Withdrew"]
    yeses = ["Hired", "Withdrew"] if withdrew == "positive" else ["Hired"]
    review = desk.drop(hiring(seed=seed), HIRING_ANSWERS | {"counts.Status.Withdrew": withdrew})
    assert numbers(review) == [len(kept), kept.isin(yeses).sum(), len(status) - len(kept)]


def test_the_audit_has_the_people_that_were_counted(desk):
    review = desk.drop(hiring(), HIRING_ANSWERS)
    assert sum(row["size"] for row in desk.build(review).groups()) == numbers(review)[0]


def test_a_finding_names_each_value_that_was_said_to_be_a_yes(desk):
    audit = desk.build(desk.drop(hiring(), HIRING_ANSWERS | {"counts.Status.Withdrew": "positive"}))
    assert "had the decision “Hired” or “Withdrew”" in " ".join(str(audit.groups()).split())


def test_a_review_stores_nothing(desk):
    desk.drop(hiring(), HIRING_ANSWERS)
    assert desk.warehouse._store.catalog.entries() == []


@pytest.mark.parametrize("column", ["hired", "rejected", "prediction"])
def test_whether_a_yes_is_good_is_always_asked(desk, column):
    assert open_keys(desk.drop(f"sex,{column}\nf,yes\nm,no\n")) == [f"adverse.{column}.yes"]


def test_whether_a_yes_is_good_is_asked_again_when_the_yes_changes(desk):
    review = desk.drop(hiring(), HIRING_ANSWERS | {"positive.Status": "Rejected"})
    assert "adverse.Status.Rejected" in open_keys(review)


def test_a_harmful_yes_reaches_the_job(desk):
    assert desk.drop("sex,flagged\nf,yes\nm,no\n", {"adverse.flagged.yes": "bad"}).values["adverse"] is True


def test_scores_are_cut_where_the_user_says(desk):
    answers = {"numbers.risk": "scores", "threshold.risk": "7", "adverse.risk.high": "bad"}
    table = pd.DataFrame({"sex": ["f", "m"] * 5, "risk": range(1, 11)})
    assert numbers(desk.drop(table, answers)) == [10, 4]


def test_a_cut_off_that_nobody_reaches_is_refused_at_its_question(desk):
    answers = {"numbers.risk": "scores", "threshold.risk": "70", "adverse.risk.high": "bad"}
    table = pd.DataFrame({"sex": ["f", "m"] * 5, "risk": range(1, 11)})
    assert list(desk.drop(table, answers).faults) == ["ask.threshold.risk"]


def test_an_outcome_with_one_value_is_refused_at_its_question(desk):
    assert list(desk.drop("sex,hired\nf,yes\nm,yes\n").faults) == ["ask.outcome"]


def test_a_missing_amount_that_is_said_to_be_an_outcome_is_not_guessed(desk):
    answers = {"kind": "classify", "numbers.pay": "amounts", "gap.pay.(blank)": "other"}
    assert list(desk.drop("sex,pay\nf,1\nm,2\nf,3\nm,\n", answers).faults) == ["ask.gap.pay.(blank)"]


ONLY_HIRES = "sex,hired\nf,x\nf,\nf,\nm,x\nm,x\nm,\nm,N/A\n"
ONLY_HIRES_ANSWERS = {"positive.hired": "x", "adverse.hired.x": "good", "gap.hired.(blank)": "count"}


def test_a_blank_can_be_counted_as_a_no(desk):
    audit = desk.build(desk.drop(ONLY_HIRES, ONLY_HIRES_ANSWERS | {"gap.hired.N/A": "exclude"}))
    rates = {row["sex"]: row["selection_rate"] for row in audit.groups(min_size=1)}
    assert rates == pytest.approx({"f": 1 / 3, "m": 2 / 3})


def test_a_note_says_that_a_blank_is_negative(desk):
    review = desk.drop(ONLY_HIRES, ONLY_HIRES_ANSWERS | {"gap.hired.N/A": "exclude"})
    assert "x is positive, and a blank negative" in " ".join(review.census.notes)


def test_a_word_for_missing_is_asked_about_apart_from_the_blanks(desk):
    assert open_keys(desk.drop(ONLY_HIRES, ONLY_HIRES_ANSWERS)) == ["gap.hired.N/A"]


def test_a_word_for_missing_is_no_blank(desk):
    values = {"prediction": ["hired"], "positive": "x", "blank_is_no": True}
    assert "is not a blank" in desk.fill("classify", data=desk.upload(ONLY_HIRES), **values).faults["exclude"]


def test_a_blank_score_cannot_be_a_no(warehouse):
    with pytest.raises(EvenhandError, match="blank_is_no"):
        warehouse.classify("a", data={"sex": ["f", "m"], "score": [1, 2]}, threshold=2, blank_is_no=True)


@pytest.mark.parametrize(("positive", "harm"), [("Rejected", "good"), ("Barred", "bad")])
def test_a_refusal_is_not_proposed_as_the_opposite_of_another(desk, positive, harm):
    answers = {"positive.decision": positive, f"adverse.decision.{positive}": harm}
    review = desk.drop(f"sex,decision\nf,Approved\nm,{positive}\nf,Denied\n", answers)
    assert "counts.decision.Denied" in open_keys(review)


def test_another_word_for_yes_is_not_offered_as_a_no(desk):
    review = desk.drop("sex,hired\nf,yes\nm,no\nf,Y\n", {"positive.hired": "yes", "counts.hired.Y": "count"})
    assert review.values["also_positive"] == ["Y"]


def test_a_further_positive_value_is_positive_among_the_true_outcomes_too(warehouse):
    outcomes = ["Hired", "Offer", "Rejected"]
    data = {"sex": ["f"] * 3 + ["m"] * 3, "prediction": outcomes * 2, "label": outcomes * 2}
    audit = warehouse.classify("a", data=data, positive="Hired", also_positive="Offer", sensitive="sex")
    assert [row["accuracy"] for row in audit.groups(min_size=1)] == [1, 1]


FLAWLESS_LOANS = "sex,decision,defaulted\nf,Approved,no\nm,Approved,no\nf,Rejected,yes\nm,Rejected,yes\n"


def test_a_true_outcome_that_would_be_read_backwards_is_refused(desk):
    key = "right.decision.Approved.defaulted"
    review = desk.drop(FLAWLESS_LOANS, {"positive.decision": "Approved", "label": "defaulted", key: "no"})
    assert list(review.faults) == [f"ask.{key}"]


def test_the_advice_on_a_backward_true_outcome_works(desk):
    answers = {"positive.decision": "Rejected", "adverse.decision.Rejected": "bad", "label": "defaulted"}
    audit = desk.build(desk.drop(FLAWLESS_LOANS, answers | {"right.decision.Rejected.defaulted": "yes"}))
    assert [row["accuracy"] for row in audit.groups(min_size=1)] == [1, 1]


def test_what_a_high_score_predicts_is_not_proposed(desk):
    answers = {"numbers.credit score": "scores", "label": "defaulted"}
    review = desk.drop("sex,credit score,defaulted\nf,700,no\nm,720,no\nf,500,yes\n", answers)
    assert "positive.defaulted" in open_keys(review)


def test_a_workbook_with_several_sheets_is_asked_which(desk):
    assert open_keys(desk.drop(workbook(Old=hiring(50), New=hiring(90)), name="a.xlsx")) == ["sheet"]


def test_the_sheet_that_is_chosen_is_the_one_that_is_read(desk):
    review = desk.drop(workbook(Old=hiring(50), New=hiring(90)), {"sheet": "Old"}, "a.xlsx")
    assert review.files[0].sample.size == 50


DOUBTFUL_PAY = "sex;pay\nf;1,234\nm;2,345\nf;3,456\n"
PAY_ANSWERS = {"kind": "classify", "numbers.pay": "amounts", "adverse.pay.high": "good"}


def test_a_doubtful_decimal_mark_is_asked_about(desk):
    assert open_keys(desk.drop(DOUBTFUL_PAY)) == ["decimal"]


def test_a_doubtful_decimal_mark_in_an_attribute_is_asked_about(desk):
    review = desk.drop("sex;income;hired\nf;1,234;yes\nm;2,345;no\n", {"adverse.hired.yes": "good"})
    assert open_keys(review) == ["decimal"]


@pytest.mark.parametrize(("mark", "mean"), [("comma", 2.345), ("point", 2345)])
def test_the_decimal_mark_that_is_chosen_reaches_the_audit(desk, mark, mean):
    audit = desk.build(desk.drop(DOUBTFUL_PAY, PAY_ANSWERS | {"decimal": mark}))
    assert [row["mean_prediction"] for row in audit.groups(min_size=1)] == pytest.approx([mean, mean])


def test_a_doubtful_order_of_dates_is_asked_about(desk):
    table = ratings().drop(columns="rating")
    table["timestamp"] = [f"0{1 + row % 9}/0{1 + row % 7}/2024" for row in range(len(table))]
    assert open_keys(desk.drop(table, {"users": "(none)", "lists": "(none)"})) == ["dates"]


def test_a_first_row_of_data_is_not_lost(desk):
    answers = {"no_header": "yes", "outcome": "column 4", "adverse.column 4.yes": "good"}
    review = desk.drop("39,Male,a,yes\n50,Female,a,no\n39,Male,b,no\n", answers)
    assert numbers(review) == [3, 1]


def test_a_first_row_of_words_may_be_data_too(desk):
    assert open_keys(desk.drop("Female,yes\nMale,no\nMale,yes\nFemale,no\n")) == ["no_header"]


def test_a_table_of_users_needs_no_header(desk):
    users = desk.upload("".join(f"{user},{'fm'[user % 2]},{20 + user}\n" for user in range(30)), "users.csv")
    answers = {"min_rating.rating": "(none)", "users": users, "lists": "(none)"}
    assert desk.drop(ratings(), answers).census.groups == (("column 2", "f (15), m (15)"),)


def test_a_table_of_nodes_without_a_header_keeps_its_first_node(desk):
    answers = {"undirected": "no", "nodes": desk.upload("1,f\n2,m\n3,f\n", "nodes.csv"), "id": "column 1"}
    assert desk.drop("1,2\n2,3\n3,1\n", answers).census.groups == (("column 2", "f (2), m (1)"),)


@pytest.mark.parametrize("links", ["ann,bob\nbob,cy\n", "1,2,5\n2,3,1\n"])
def test_links_that_are_said_to_have_no_header_are_read(desk, links):
    assert numbers(desk.fill("rank", edges=desk.upload(links), no_header=True)) == [3, 2]


def test_links_are_asked_for_their_people(desk):
    assert open_keys(desk.drop(LINKS)) == ["undirected", "nodes"]


def test_a_network_is_counted(desk):
    review = desk.drop(LINKS, {"undirected": "no", "nodes": desk.upload(NODES, "nodes.csv")})
    assert numbers(review) == [3, 4]


def test_a_graphs_own_file_is_asked_for_nothing_that_it_says(desk):
    graph = nx.DiGraph([("a", "b"), ("b", "c")])
    nx.set_node_attributes(graph, {"a": "f", "b": "m", "c": "f"}, "gender")
    assert desk.drop("\n".join(nx.generate_graphml(graph)), name="a.graphml").census.groups == (
        ("gender", "f (2), m (1)"),
    )


def test_a_long_file_of_pajeks_is_still_known_for_a_graph(desk):
    graph = nx.path_graph(8000)
    assert numbers(desk.drop("\n".join(nx.generate_pajek(graph)), {"nodes": "(none)"}, "a.net")) == [
        8000,
        7999,
    ]


def test_the_graph_of_an_earlier_audit_is_counted(desk):
    desk.build(desk.fill("rank", edges=desk.upload(LINKS), models={"degree": {}}))
    assert numbers(desk.fill("rank", from_audit="built")) == [3, 4]


def test_a_second_file_about_other_people_is_refused_at_its_question(desk):
    strangers = desk.upload("id,gender\nx,f\ny,m\n", "nodes.csv")
    assert list(desk.drop(LINKS, {"undirected": "no", "nodes": strangers}).faults) == ["ask.nodes"]


def test_the_liked_ratings_are_counted(desk):
    review = desk.drop(ratings(), {"min_rating.rating": "3", "users": "(none)", "lists": "(none)"})
    assert sum(numbers(review)[2:]) == (ratings().rating >= 3).sum()


def test_an_experiment_is_proposed_models_and_counted(desk):
    table = hiring().query("Status in ['Hired', 'Rejected']")
    review = desk.drop(table, HIRING_ANSWERS | {"kind": "experiment", "label": "Status"})
    assert numbers(review) == [len(table), (table.Status == "Hired").sum()]


def test_an_experiments_share_of_yeses_is_of_the_known_outcomes(desk):
    status = hiring().Status.dropna()
    review = desk.drop(hiring(), HIRING_ANSWERS | {"kind": "experiment", "label": "Status"})
    assert numbers(review)[1:] == [len(status), (status == "Hired").sum()]


def test_a_builder_that_asks_nothing_works_through_its_options(desk, monkeypatch):
    for hook in ("suitability", "interview", "rehearse"):
        monkeypatch.setattr(type(builders()["classify"]), hook, getattr(Builder, hook))
    review = desk.drop("sex,hired\nf,yes\nm,no\n", {"kind": "classify"}, values={"prediction": ["hired"]})
    assert numbers(review) == [2]


@pytest.mark.parametrize(
    ("values", "place"),
    [
        ({"prediction": ["Stats"]}, "prediction"),
        ({"prediction": ["Status"], "exclude": ["(blank)"]}, "positive"),
        ({"score": ["Age"]}, "threshold"),
        ({"prediction": ["Status"], "positive": "Hired", "exclude": ["(blank)"], "id": "Gender"}, "id"),
        (
            {"prediction": ["Status"], "positive": "Hired", "exclude": ["(blank)", "Rejected", "Withdrew"]},
            "prediction",
        ),
    ],
)
def test_a_form_that_would_fail_is_refused_at_the_field(desk, values, place):
    assert list(desk.fill("classify", data=desk.upload(hiring()), **values).faults) == [place]


@pytest.mark.parametrize(
    "models",
    [
        {"pagerank": {"damping": "7"}},
        {"nonsense": {}},
        {"fair": {"attribute": "race", "group": "f"}},
        {"fair": {"attribute": "gender", "group": "x"}},
        {"detconstsort": {"attribute": "gender", "base": "nothing"}},
    ],
)
def test_a_model_that_would_fail_is_refused_at_the_models(desk, models):
    review = desk.fill("rank", edges=desk.upload(LINKS), nodes=desk.upload(NODES), models=models)
    assert list(review.faults) == ["models"]


def test_a_file_that_is_no_table_is_refused_at_its_field(desk):
    assert list(desk.fill("classify", data=desk.upload(b"%PDF-1.7", "a.pdf")).faults) == ["data"]


@pytest.fixture
def small_glances(monkeypatch):
    monkeypatch.setattr(glances, "MAX_CELLS", 500)
    monkeypatch.setattr(glances, "MIN_ROWS", 10)


@pytest.mark.parametrize(
    ("content", "name"),
    [(hiring(), "a.csv"), (workbook(Applicants=hiring()), "a.xlsx")],
    ids=["text", "workbook"],
)
def test_only_the_start_of_a_large_file_is_read(desk, small_glances, content, name):
    assert desk.drop(content, name=name).cut_short == {name: 100}


def test_a_wide_file_is_read_for_no_more_cells_than_a_narrow_one(desk, small_glances):
    wide = pd.DataFrame(np.zeros((200, 50)), columns=[f"c{number}" for number in range(50)])
    assert desk.drop(wide).cut_short == {"people.csv": 10}


def test_a_large_file_is_counted_whole_when_asked(desk, small_glances):
    assert numbers(desk.drop(hiring(), HIRING_ANSWERS, whole=True))[0] == 560


def test_a_job_reads_a_large_file_whole(desk, small_glances):
    audit = desk.build(desk.drop(hiring(), HIRING_ANSWERS, whole=True))
    assert sum(row["size"] for row in audit.groups()) == 560


@pytest.mark.parametrize("options", [{"positive": "a", "also_positive": "z"}, {"also_positive": "a"}])
def test_a_further_positive_value_must_be_there_and_follow_a_first(warehouse, options):
    with pytest.raises(EvenhandError, match="also_positive"):
        warehouse.classify("a", data={"sex": ["f", "m"], "said": ["a", "b"]}, prediction="said", **options)


def test_no_note_shows_where_public_data_is_kept(desk, data):
    folder = data("compas").parent
    assert str(folder) not in repr(desk.fill("classify", dataset="compas").census.notes[0])


def test_a_sheet_of_totals_is_told_that_it_needs_a_row_for_each_person(desk):
    review = desk.drop("Gender,Applicants,Hired\nFemale,1237,219\nMale,1314,406\n")
    assert "a row for each person" in " ".join(review.faults.values())
