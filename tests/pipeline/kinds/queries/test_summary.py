from tests.pipeline.kinds.queries.logs import LOG


def test_the_command_says_how_many_queries_rows_and_people(command, write):
    done = command("queries", "a", "--results", write("log.csv", LOG))
    assert "2 queries and 5 rows, of 3 different people" in done.stderr
