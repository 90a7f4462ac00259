"""What evenhand comes with: models and public data sets."""

from evenhand._results.rows import Rows, from_records
from evenhand_pipeline.builder import builders


def models() -> Rows:
    """Returns the built-in and installed models, with their parameters and defaults."""
    listed = []
    for verb, builder in builders().items():
        if table := builder.models():
            listed += table.describe(verb)
    return Rows(from_records(listed))


def datasets() -> Rows:
    """Returns the public data sets that `dataset=` takes."""
    return Rows(from_records([row for builder in builders().values() for row in builder.describe_datasets()]))
