"""Users' text and numbers as SQL that means only itself."""


def text(value: str) -> str:
    """Returns SQL for a string. A literal cannot hold a NUL, so any is joined in."""
    literals = [f"'{part}'" for part in value.replace("'", "''").split("\0")]
    return f"({' || chr(0) || '.join(literals)})"


def number(value: float) -> str:
    """Returns SQL for exactly this number."""
    if isinstance(value, int):
        return str(value)
    # A bare literal with a point is a DECIMAL, which need not convert to the same double.
    return f"'{float(value)!r}'::DOUBLE"


def identifier(name: str) -> str:
    """Returns the name of a column or table as SQL."""
    return '"' + name.replace('"', '""') + '"'
