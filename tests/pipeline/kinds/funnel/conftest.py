import pytest


@pytest.fixture
def funnel(warehouse, write):
    """Audits rows such as "yes,no", each with a sex put before it. The first is on line 2."""

    def build(header, rows, **options):
        lines = [f"{'fm'[number % 2]},{row}" for number, row in enumerate(rows)]
        data = write("export.csv", "\n".join([f"sex,{header}", *lines]) + "\n")
        return warehouse.funnel("a", data=data, **options)

    return build
