"""A short table in plain HTML, for results that need no sorting."""

from collections.abc import Sequence
from typing import Any

from dash import html


def plain_table(header: Sequence[Any], rows: Sequence[Sequence[Any]], *, prose: bool = False) -> Any:
    head = html.Thead(html.Tr([html.Th(title, scope="col") for title in header]))
    body = html.Tbody([html.Tr([html.Th(row[0], scope="row"), *map(html.Td, row[1:])]) for row in rows])
    return html.Table([head, body], className="plain-table" + " words" * prose)
