"""Time and peak memory of whole commands, at one size and at ten times that."""

import statistics
from collections.abc import Callable, Iterator
from pathlib import Path

import evenhand
from benchmarks import data
from benchmarks.timing import Line, command


def run(scratch: Path) -> Iterator[Line]:
    there = ["--warehouse", scratch / "audits"]

    def people(size: int) -> list[object]:
        return ["--data", data.write_csv(data.people(size), scratch / "people.csv")]

    def graph(size: int, *models: str) -> list[object]:
        files = [
            "--edges",
            data.edge_file(size, scratch / "edges.csv"),
            "--nodes",
            data.node_file(size, scratch / "nodes.csv"),
        ]
        return ["rank", "graph", *files, *(f"--model={model}" for model in models)]

    def shop(size: int) -> list[object]:
        paths = evenhand.generate_interactions(scratch / f"shop{size}", rows=size)
        return ["recommend", "shop", *(f"--{role}={path}" for role, path in paths.items()), "--model=ease"]

    works: dict[str, tuple[int, float | None, Callable[[int], list[object]]]] = {
        "classify, rows": (10**7, 4, lambda size: ["classify", f"people{size}", *people(size)]),
        "experiment with logistic, rows": (
            500_000,
            None,
            lambda size: [
                "experiment",
                "trial",
                *people(size),
                "--sensitive=sex",
                "--model=logistic",
                "--jobs=1",
            ],
        ),
        "rank by attrirank and matrix-free inform, nodes": (
            10**6,
            None,
            lambda size: graph(size, "attrirank", "inform:threshold=none"),
        ),
        "rank by thresholded inform, nodes": (10**5, 4, lambda size: graph(size, "inform")),
        "recommend with ease, users": (10**6, None, shop),
    }
    for work, (size, most, words) in works.items():
        (short, low), (long, high) = (command(*words(each), *there) for each in (size // 10, size))
        yield Line(
            f"{work}: {size // 10:,}, then {size:,}",
            f"{short:.1f} s and {low:.2f} GB, then {long:.1f} s and {high:.2f} GB",
            f"{most} GB" if most else "",
            high <= (most or high),
        )
    for work, words in {
        "A default scan, significance included, of 1,000,000 rows": ["scan", "people1000000", *there],
        "evenhand --help": ["--help"],
        "evenhand sql": ["sql", "FROM people1000000.subjects LIMIT 1", *there],
    }.items():
        yield Line(work, f"{statistics.median(command(*words)[0] for _ in range(3)):.2f} s")
    yield Line("Building the demo", f"{command('demo', '--no-serve', *there)[0]:.1f} s")
