"""Small logs of ranked lists, and what is stored for them."""

from evenhand_warehouse.kinds.queries.facts import RunFacts

LOG = "query,id,sex,rank\nq1,a,f,1\nq1,b,m,2\nq1,c,m,3\nq2,b,m,1\nq2,a,f,2\n"


def with_ranks(*ranks, name="rank"):
    """`LOG` with other values in its last column."""
    rows = [line.rpartition(",")[0] for line in LOG.splitlines()]
    return "".join(f"{row},{rank}\n" for row, rank in zip(rows, [name, *ranks], strict=True))


def stored(audit, table, column):
    run = audit._run
    return run.query(f'SELECT "{column}" FROM {run.scan(table)}')[column].to_pylist()


def by_candidate(audit, table, column):
    """A stored column, by each row's query and id."""
    names = stored(audit, "queries", "query")
    queries = [names[pool] for pool in stored(audit, "pools", "pool")]
    keys = zip(queries, stored(audit, "subjects", "id"), strict=True)
    return dict(zip(keys, stored(audit, table, column), strict=True))


def attribute(audit, name):
    [column] = [each.column for each in audit._run.manifest.attributes if each.name == name]
    return stored(audit, "subjects", column)


def attribute_names(audit):
    return [each.name for each in audit._run.manifest.attributes]


def labels(audit):
    return [model.label for model in audit._run.manifest.models]


def notes(audit):
    return "\n".join(map(str, audit._run.manifest.provenance.notes))


def facts(audit):
    return RunFacts.of(audit._run.manifest)
