"""The browser's forms. A field has the name of the option that it sets."""

from evenhand_dashboard.workshop import Field, Form

TASK = Field(
    "task",
    "Task",
    "choice",
    "Whether outcomes are yes or no, or amounts.",
    (),
    ("classification", "regression"),
    "classification",
    rare=True,
)
ADVERSE = Field(
    "adverse", "A positive decision harms the person", "tick", "As a fraud flag or a risk label does."
)
SEED = Field("seed", "Seed", "whole", "The same seed gives the same result.", rare=True)
READING = (
    Field("sheet", "Sheet", "text", "Optional. Of a workbook with several."),
    Field("missing", "Also missing", "lines", "Words that mean not known, one to a line.", rare=True),
    Field("not_missing", "Not missing", "lines", "Such as NA or a refusal to answer, to keep.", rare=True),
    Field(
        "decimal", "Decimal mark", "choice", "Where a file leaves doubt.", (), ("point", "comma"), rare=True
    ),
    Field("keep_spellings", "Letter case tells values apart", "tick", rare=True),
)


def _sensitive(*files: str, help: str = "The audit opens on these.") -> Field:
    return Field("sensitive", "Sensitive attributes", "columns", help, files)


def _positive(*columns: str) -> Field:
    return Field("positive", "Positive value", "value", "Needed unless it is yes, true or 1.", columns)


DATASET = Field(
    "dataset", "Public data set", "choice", "In place of files. Those on this server are offered."
)

CLASSIFY = Form(
    "classify",
    "Decisions",
    "Audit decisions or scores that have already been made, such as who was hired.",
    (
        Field(
            "data", "Table of people", "file", "A row for each person: attributes, and a decision or score."
        ),
        Field("attributes", "More attributes", "file", "Optional. A second table, joined by id."),
        DATASET,
        Field("prediction", "Decisions", "columns", "What was decided for each person.", ("data",)),
        _positive("prediction", "label"),
        Field(
            "exclude",
            "Leave out",
            "lines",
            "Values that are no decision, such as Withdrew, or (blank). One to a line.",
        ),
        Field("score", "Scores", "columns", "In place of decisions, or beside them.", ("data",)),
        Field(
            "threshold",
            "Threshold",
            "text",
            "For scores: this much or more is positive. A number, or median.",
        ),
        Field(
            "label",
            "True outcome",
            "column",
            "Optional. What later proved right, such as repaying a loan.",
            ("data",),
        ),
        _sensitive("data", "attributes"),
        Field("id", "Id", "column", "Without one, rows are numbered.", ("data",)),
        ADVERSE,
        Field("weight", "Weight", "column", "Survey weights.", ("data",), rare=True),
        TASK,
        *READING,
    ),
    "classification",
)
EXPERIMENT = Form(
    "experiment",
    "Experiment",
    "Train classifiers with and without remedies, and see what each gains and costs.",
    (
        Field("data", "Table of people", "files", "With several, each gets an audit."),
        Field("test", "Test table", "file", "Optional. Test on this, in place of folds."),
        Field("dataset", DATASET.label, "choices", "Beside files, or in their place."),
        Field("label", "Outcome to predict", "column", "", ("data",)),
        _positive("label"),
        _sensitive("data", help="Each combination of their values is a group."),
        Field("drop", "Columns to leave out", "columns", "They are no features.", ("data",)),
        Field("folds", "Folds", "whole", "Each row is tested once.", usual="3", most=100),
        Field("seeds", "Seeds", "text", "Repeat everything with each, like 0,1,2.", usual="0"),
        Field("fractions", "Training fractions", "text", "Learn from these shares, like 0.1,1.", usual="1"),
        ADVERSE,
        Field("id", "Id", "column", "", ("data",), rare=True),
        Field(
            "categorical",
            "Columns of codes",
            "columns",
            "Their numbers are no amounts.",
            ("data",),
            rare=True,
        ),
        Field("holdout", "Held-out share", "number", "In place of folds, like 0.3.", rare=True),
        Field(
            "stratify",
            "Stratify by",
            "choice",
            "",
            (),
            ("both", "label", "sensitive", "none"),
            "both",
            rare=True,
        ),
        Field("bin", "Bins", "lines", "One to a line, like age=25,45.", rare=True),
        Field("merge", "Merges", "lines", "One to a line, like race=Asian+Other.", rare=True),
        Field("binary", "One against the rest", "lines", "One to a line, like race=White.", rare=True),
        Field("min_size", "Minimum group size", "whole", "Smaller groups set no gap.", usual="20", rare=True),
        Field("use_sensitive", "Sensitive attributes are features too", "tick", rare=True),
        TASK,
        *READING,
    ),
    "classification",
    "Choose a plain model, such as logistic, and the remedies to set beside it.",
)
RANK = Form(
    "rank",
    "Ranking",
    "Rank the nodes of a graph by several models, or audit ready scores.",
    (
        Field("edges", "Edges", "file", "A source and a target in each row, or GraphML, GML or GEXF."),
        Field("nodes", "Nodes", "file", "An id and attributes in each row."),
        Field("scores", "Ready scores", "files", "Optional. Ids, and a column for each model."),
        DATASET,
        Field("source", "Source", "column", "Edges start here.", ("edges",)),
        Field("target", "Target", "column", "Edges point here.", ("edges",)),
        Field("weight", "Weight", "column", "Without one, every edge counts 1.", ("edges",)),
        Field("id", "Id", "column", "", ("nodes", "scores")),
        _sensitive("nodes", "scores"),
        Field("score", "Score columns", "columns", "If only some are scores.", ("scores",)),
        Field("undirected", "Each edge runs both ways", "tick"),
        Field("ascending", "Lower ready scores are better", "tick"),
        *READING,
    ),
    "ranking",
    "With no model and no ready scores, it runs pagerank, inform and attrirank.",
)
RECOMMEND = Form(
    "recommend",
    "Recommender",
    "Measure what each user, item and provider gets from lists of recommendations.",
    (
        Field(
            "interactions", "Interactions", "file", "A user and an item in each row, and any rating and time."
        ),
        Field("users", "Users", "file", "An id and attributes in each row."),
        Field("items", "Items", "file", "Optional. Categories, providers and prices."),
        Field("lists", "Your system's lists", "files", "Optional. User, item, and a rank or a score."),
        Field("test", "Held-out items", "file", "Optional. All interactions are then history."),
        DATASET,
        Field("id", "User", "column", "", ("interactions", "users")),
        Field("item", "Item", "column", "", ("interactions", "items")),
        Field("rating", "Rating", "column", "", ("interactions",)),
        Field("time", "Time", "column", "", ("interactions",)),
        Field("categories", "Categories", "column", "", ("items",)),
        Field("provider", "Provider", "column", "", ("items",)),
        _sensitive("users"),
        Field("k", "Length of a list", "whole", usual="10"),
        Field("min_rating", "Least positive rating", "number", "Lower ratings are left out."),
        Field("price", "Price", "column", "", ("interactions", "items"), rare=True),
        Field(
            "split",
            "Split",
            "choice",
            "What is held out.",
            (),
            ("temporal", "random", "leave-one-out"),
            rare=True,
        ),
        Field("negatives", "Sampled items", "whole", "Rank among so many; 0 for all.", rare=True),
        SEED,
        Field(
            "dates", "Order of dates", "choice", "Day or month first.", (), ("dmy", "mdy", "ymd"), rare=True
        ),
        *READING,
    ),
    "recommendation",
    "With no model and no lists, it runs popular and ease.",
)
TABLE = Form(
    "generate_table",
    "A table",
    "Generate people whose label depends on their group, for decisions or an experiment.",
    (
        Field("rows", "People", "whole", usual="20000", most=2_000_000),
        Field("features", "Features", "whole", "Each is a yes or no.", usual="10", most=50),
        Field(
            "eps", "Strength", "number", "A feature equals the label with chance 1/2 plus this.", usual="0.1"
        ),
        Field("proxy", "Proxy", "number", "Add a feature that gives away the group this often."),
        Field("sensitive", "Sensitive attributes", "text", "Names, joined by commas.", usual="gender"),
        Field("groups", "Groups", "lines", "One to a line, like woman:share=0.4,rate=0.3,flip_down=0.1."),
        SEED,
    ),
)
GRAPH = Form(
    "generate_graph",
    "A network",
    "Generate a network in which women aged 45 and over attract fewer followers.",
    (
        Field("rows", "Nodes", "whole", usual="2000", most=200_000),
        Field("links", "Links", "whole", "How many others each newcomer follows.", usual="8", most=50),
        Field("homophily", "Homophily", "number", "The share of follows kept among the like.", usual="0.6"),
        Field("disparity", "Disparity", "number", "How much less they attract, from 0 to 1.", usual="0.6"),
        SEED,
    ),
)
SHOP = Form(
    "generate_interactions",
    "A shop",
    "Generate a shop in which rural users aged 60 and over are hard to serve.",
    (
        Field("rows", "Users", "whole", usual="3000", most=200_000),
        Field("items", "Items", "whole", usual="500", most=5_000),
        Field("attributes", "Attributes", "whole", "From 3 to 8.", usual="4"),
        Field(
            "disparity",
            "Disparity",
            "number",
            "How little they keep to a category, from 0 to 1.",
            usual="0.9",
        ),
        SEED,
    ),
)

FORMS = {form.name: form for form in (CLASSIFY, EXPERIMENT, RANK, RECOMMEND, TABLE, GRAPH, SHOP)}
