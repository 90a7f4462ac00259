import pandas as pd

from evenhand_pipeline.reading.sources import read_table
from evenhand_pipeline.usual_prompts import FIRST_ROWS, as_replies


def test_a_sorted_column_is_not_offered_as_having_one_value():
    table = read_table(pd.DataFrame({"job": ["cook"] * FIRST_ROWS + ["nurse"]}), "data", [])
    [reply] = as_replies([table.column("job", "data")])
    assert "cook, nurse" in repr(reply)
