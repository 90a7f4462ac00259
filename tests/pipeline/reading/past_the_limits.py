"""Goes past each real limit under a cap on memory, and prints what is said. Run by test_limits.py."""

import gzip
import io
import json
import resource
import sys
from pathlib import Path

import numpy as np
import xlsxwriter
from scipy import sparse

import evenhand

resource.setrlimit(resource.RLIMIT_DATA, (2 * 10**9,) * 2)
folder = Path(sys.argv[1])
warehouse, random = evenhand.open(folder / "audits"), np.random.default_rng(0)


def classify(content, **options):
    if isinstance(content, bytes):
        (folder / "t").write_bytes(content)
    return warehouse.classify(
        "a", data=folder / "t" if isinstance(content, bytes) else content, prediction="y", **options
    )


def people(size, attributes, values):
    return {f"a{n}": random.integers(0, values, size).astype(str) for n in range(attributes)} | {
        "y": random.random(size) < 0.5
    }


def far_corner():
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        (sheet := book.add_worksheet()).write(0, 0, "y")
        sheet.write(1_000_000, 16_000, 1)
    return content.getvalue()


def star(size, model, **nodes):
    edges = sparse.csr_array((np.ones(size), (np.arange(size), np.zeros(size, int))), shape=(size, size))
    return warehouse.rank("g", edges=edges, nodes=nodes or None, models=model)


def shop(items, **options):
    return warehouse.recommend(
        "r", interactions={"user": np.arange(items) // 10, "item": np.arange(items)}, **options
    )


def train(**options):
    return warehouse.experiment("e", data=people(200, 2, 2), label="y", sensitive="a0", **options)


def trec_run(tags):
    (folder / "run.txt").write_text("".join(f"q Q0 a 1 2.5 tag{n}\n" for n in range(tags)))
    return warehouse.queries("q", results=folder / "run.txt")


TEN = "|".join(map(str, range(1, 11)))
CASES = {
    "Unpacked size of a file": lambda: classify(gzip.compress(bytes(10**7)) * 250),
    "Cells of a workbook's sheet": lambda: classify(far_corner()),
    "Columns": lambda: classify(b"x," * 200_000 + b"y\n" + b"1," * 200_000 + b"1\n"),
    "Length of a value": lambda: classify(b"x,y\n" + b"a" * 2 * 10**7 + b",1\n"),
    "Tags in a TREC run": lambda: trec_run(300),
    "Classes of a label or prediction": lambda: classify({"y": np.arange(500)}),
    "Groups in a table": lambda: classify(people(20_000, 2, 100)).groups("a0,a1"),
    "Values of an attribute in `--within`": lambda: classify(
        people(500_001, 1, 2) | {"job": np.arange(500_001)}
    ).groups("a0", within="job"),
    "Groups and categories in `--controls`, beside those of the control with the most": lambda: classify(
        people(20_000, 2, 2_500) | {"sex": np.arange(20_000) % 2}
    ).groups("sex", controls="a0,a1", categorical="a0,a1"),
    "Stages of a funnel": lambda: warehouse.funnel(
        "f", data=people(50, 21, 2), stages=[f"a{n}" for n in range(21)]
    ),
    "Bins of one attribute": lambda: classify({"x": [1, 2], "y": [0, 1]}).groups("x", bin="x=q500"),
    "Groups in a search": lambda: classify(people(20_000, 14, 50)).scan(depth=3, min_size=1),
    "Combinations of attributes in `check --over`": lambda: classify(people(50, 40, 2)).check(
        over=[f"a{n}" for n in range(40)], require="selection_rate>=@base"
    ),
    "Trials in a plan": lambda: train(models=f"logistic:c={TEN}", seeds=range(10**4)),
    "Models from one sweep": lambda: train(
        models="sklearn.svm.SVC:" + ",".join(f"p{n}={TEN}" for n in range(9))
    ),
    "Length of a list": lambda: shop(100, k=5000),
    "Items with interactions, for `ease`": lambda: shop(40_000, models="ease"),
    "Places that a re-ranker fills": lambda: star(9, "detconstsort:attribute=degree,k=99999"),
    "Distinct rows of attributes, for `attrirank` with many numeric ones": lambda: star(
        160_000, "attrirank", **{name: random.random(160_000) for name in "abcdefg"}
    ),
    "One-hot columns, for `kernel=taylor`": lambda: star(
        3_000, "attrirank:kernel=taylor", x=[f"v{n}" for n in range(3_000)]
    ),
    "Distinct rows of attributes, for `inform:similarity=attributes`": lambda: star(
        21_000, "inform:similarity=attributes", x=random.random(21_000)
    ),
    "Times that two nodes share a neighbour, for `inform`": lambda: star(50_000, "inform"),
}

said = {}
for name, case in CASES.items():
    try:
        said[name] = f"no refusal: {case()}"
    except evenhand.EvenhandError as error:
        said[name] = str(error)
print(json.dumps(said))
