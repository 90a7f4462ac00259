"""What a download is called."""

import hashlib
import re

from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run

SIGNS = ((">=", "from"), ("<=", "to"), ("!=", "not"), (">", "over"), ("<", "under"))
MAX_CHARACTERS = 100


def attachment(run: Run, question: Question, ending: str) -> dict[str, str]:
    """Returns the header that names a download for its view, so that two views' files can be told apart."""
    name = "-".join([run.entry.audit, "run", str(run.entry.number), *_words_for(question), ending])
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def _words_for(question: Question) -> list[str]:
    """Returns its model, attributes and filters, and a digest of it if those words do not say it all."""
    summary = " ".join([question.model or "", *question.by, *question.where])
    for sign, word in SIGNS:
        summary = summary.replace(sign, f" {word} ")
    words = re.findall(r"[A-Za-z0-9_]+", summary[:MAX_CHARACTERS])

    has_other_options = question.but(model=None, by=(), where=()) != type(question)()
    loses_characters = len(summary) > MAX_CHARACTERS or not re.fullmatch(r"[A-Za-z0-9_ =]*", summary)
    if has_other_options or loses_characters:
        words.append(hashlib.sha256(repr(question).encode()).hexdigest()[:6])
    return words
