"""A message's flags, under the names that their controls have in the pages and forms."""

import re

NAMES = {
    "--adverse": "A positive decision harms the person",
    "--bin": "Bin or merge",
    "--by": "Group by",
    "--label": "True outcome",
    "--merge": "Bin or merge",
    "--min-size": "Minimum group size",
    "--missing": "Also missing",
    "--not-missing": "Not missing",
    "--keep-spellings": "Letter case tells values apart",
    "--decimal": "Decimal mark",
    "--exclude": "Leave out",
    "--over": "Search over",
    "--positive": "Positive value",
    "--prediction": "Decisions",
    "--reference": "Reference group",
    "--sensitive": "Sensitive attributes",
    "--test": "Held-out items",
    "--where": "Filter",
    "--within": "Compare within",
} | {
    f"--{name}": name.capitalize()
    for name in ("categories", "id", "items", "measure", "provider", "sheet", "threshold", "time", "weight")
}


def in_the_pages_words(message: str) -> str:
    named = re.sub(r"(?<![\w-])--[a-z-]+", lambda m: f"“{NAMES[m[0]]}”" if m[0] in NAMES else m[0], message)
    return named.replace("“Bin or merge” or “Bin or merge”", "“Bin or merge”")
