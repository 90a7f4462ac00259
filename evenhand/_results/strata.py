"""The strata of a group table."""

from evenhand._results.rows import Rows
from evenhand_warehouse import json_columns
from evenhand_warehouse.groups.each_stratum import EachStratum


class StratumRows(Rows):
    """A row for each group in each stratum, worst first, with the attributes as columns."""

    def __init__(self, strata: EachStratum) -> None:
        super().__init__(strata.to_arrow())
        self._grouped_by = strata.table.cells.attributes
        self._held_alike = strata.stratified.attributes
        reference = strata.table.compared.reference
        self._reference = None if reference is None else strata.table.cells.group(reference).as_dict()

    def to_json(self) -> str:
        """Returns strict JSON, as under the key `strata`. An undefined figure is null."""
        return self._json_between("", "")

    def _json_between(self, before: str, after: str) -> str:
        names = self._table.column_names
        columns = iter(self._table.columns)
        fields = {}
        for key, attributes in (("group", self._grouped_by), ("stratum", self._held_alike)):
            fields[key] = json_columns.objects(
                {name: json_columns.values(next(columns)) for name in attributes}
            )
        *figures, compared_with = names[len(self._grouped_by) + len(self._held_alike) :]
        fields |= {name: json_columns.values(self._table[name]) for name in figures}
        fields[compared_with] = json_columns.where_valid(self._table[compared_with], self._reference)
        return json_columns.as_list(json_columns.objects(fields), len(self), before=before, after=after)
