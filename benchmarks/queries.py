"""Search logs: building them, their group table beside FairRankTune's measures, and growth."""

import os
from collections.abc import Iterator
from pathlib import Path

import pyarrow.parquet as pq

import evenhand
from benchmarks import data
from benchmarks.timing import Line, command, peer, ratio, seconds
from evenhand_pipeline.kinds.queries.generator import generate_searches
from evenhand_pipeline.kinds.queries.recipe import SearchRecipe

SIZES = (10**6, 10**7)
POOL = 100
TOP = 10
MAX_GIGABYTES = 2
MAX_SECONDS_OF_THE_PEER = 900  # it takes about as long for each row, so a larger log is not begun


def run(scratch: Path) -> Iterator[Line]:
    there = ["--warehouse", scratch / "audits"]
    seconds_for_a_row = 0.0
    for rows in SIZES:
        name = f"log{rows}"
        files = {}
        for role, table in generate_searches(SearchRecipe(rows=rows, pool=POOL)).items():
            pq.write_table(table, scratch / f"{role}.parquet")
            files[role] = data.write_csv(table, scratch / f"{role}.csv")
        inputs = ["--results", files["results"], "--subjects", files["people"], "--relevance", "relevance"]
        taken, peak = command("queries", name, *inputs, "--score", "live", "--score", "new", *there)
        result = f"{taken:.1f} s and {peak:.2f} GB"
        yield Line(f"queries, {rows:,} rows of CSV", result, f"{MAX_GIGABYTES} GB", peak <= MAX_GIGABYTES)

        for verb, words in {"groups": ["--by", "gender"], "scan": []}.items():
            taken, peak = command(verb, name, *words, "--top", TOP, "--model", "live", *there)
            yield Line(f"  {verb}, as a whole command", f"{taken:.1f} s and {peak:.2f} GB")

        if seconds_for_a_row * rows <= MAX_SECONDS_OF_THE_PEER:
            _, theirs = peer("fairranktune_table", scratch)
            seconds_for_a_row = theirs / rows
            ours = _seconds_for_a_table(scratch / "audits", name, by="gender", top=TOP, model="live")
            yield ratio("  its group table, with every interval and test", ours, "FairRankTune", theirs, 20)
    yield from _bloombergs_lists(scratch / "audits")


def _bloombergs_lists(audits: Path) -> Iterator[Line]:
    lists = Path(os.environ.get("EVENHAND_DATA", "")) / "llm-hiring"
    if not lists.is_dir():
        yield Line("Bloomberg's lists", "skipped: EVENHAND_DATA has no llm-hiring")
        return
    taken, _ = command(
        "queries", "llm", "--results", lists / "lists.csv", "--rank=rank", "--warehouse", audits
    )
    yield Line("queries, Bloomberg's 8,000 lists", f"{taken:.1f} s")
    taken = _seconds_for_a_table(audits, "llm", by="llm,job,demo", top=1)
    yield Line("  its table of 64 groups", f"{taken:.2f} s")


def _seconds_for_a_table(audits: Path, name: str, **question: object) -> float:
    audit = evenhand.open(audits)[name]

    def ask_afresh() -> None:
        audit._run.forget()
        audit.groups(**question)

    [taken] = seconds(ask_afresh, rounds=2)
    return taken
