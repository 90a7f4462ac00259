"""What an audit of stages that is called "a" has stored."""

import evenhand


def rates(audit):
    """Returns each stage's passes and decisions."""
    sql = "SELECT stage, count_if(passed)::INT AS passes, count(passed) AS decisions FROM a.stages"
    return {row["stage"]: (row["passes"], row["decisions"]) for row in query(audit, f"{sql} GROUP BY ALL")}


def endings(audit):
    """Returns for each application true, false, or the reason for no decision and its stage."""
    rows = query(audit, "SELECT selected, left_as, left_at FROM a.applications ORDER BY id::INT")
    return [(row["left_as"], row["left_at"]) if row["left_as"] else row["selected"] for row in rows]


def notes(audit):
    return " ".join(map(str, audit._run.manifest.provenance.notes))


def query(audit, sql):
    return list(evenhand.open(audit._store.folder).sql(sql))
