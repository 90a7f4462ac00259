"""Users' text and numbers as SQL that means only itself."""


def text(value: str) -> str:
    parts = value.replace("'", "''").split("\0")
    return "(" + " || chr(0) || ".join(f"'{part}'" for part in parts) + ")"


def number(value: float) -> str:
    # A bare literal with a point is a DECIMAL, which need not convert to the same double.
    return str(value) if isinstance(value, int) else f"'{float(value)!r}'::DOUBLE"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
