import csv
import io

import pytest


@pytest.fixture
def payroll(warehouse, write):
    """Audits a CSV file of these columns, with a sex put before them. The first row is on line 2."""

    def build(columns, **options):
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(["sex", *columns])
        for number, row in enumerate(zip(*columns.values(), strict=True)):
            writer.writerow(["fm"[number % 2], *row])
        options.setdefault("amount", next(iter(columns)))
        return warehouse.amounts("a", data=write("payroll.csv", text.getvalue()), **options)

    return build
