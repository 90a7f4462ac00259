"""What an audit of amounts has stored."""

import numpy as np


def amounts(audit, label=None, column="amount"):
    run = audit._run
    model = run.model(label or run.manifest.usual_model.label, "test")
    return run.query(f"SELECT {column} FROM {run.scan(model.file)}")[column].to_pylist()


def facts(audit, label):
    return audit._run.model(label, "test").facts


def notes(audit):
    return " ".join(audit.notes)


def derived(audit):
    return {attribute.name for attribute in audit._run.manifest.attributes if attribute.derived}


def salaries(size, seed=0, spread=0.4):
    return np.random.default_rng(seed).lognormal(np.log(40_000), spread, size).round()
