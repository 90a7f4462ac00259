"""Shares of exposure add up to 1, so those that are shown tell of the rest."""

import numpy as np

from tests.dashboard.report.reading import sheets
from tests.warehouse.kinds.recommendation.test_sides import CATALOGUE, LISTS, PROVIDER, build


def test_one_provider_cannot_be_had_by_subtraction(shared):
    country = np.where(PROVIDER == 119, "abroad", np.where(PROVIDER % 3, "north", "south"))
    audit = build(shared, "shop", LISTS["live"], CATALOGUE.assign(country=country))
    table = sheets(audit, "country", side="providers")["Groups"]
    assert table.country[table.hidden].tolist() == ["abroad", "south"]
