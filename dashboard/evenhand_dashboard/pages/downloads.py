"""What a download is called."""

import hashlib
import re

from evenhand_warehouse.question import Question
from evenhand_warehouse.store.run import Run

SIGNS = ((">=", "from"), ("<=", "to"), ("!=", "not"), (">", "over"), ("<", "under"))


def attachment(run: Run, question: Question, ending: str) -> dict[str, str]:
    """Names a download for its view, so that those of two departments or models can be told apart."""
    asked = " ".join([question.model or "", *question.by, *question.where])
    for sign, words in SIGNS:
        asked = asked.replace(sign, f" {words} ")
    view = re.findall(r"[A-Za-z0-9_]+", asked[:100])
    unsaid = question.but(model=None, by=(), where=()) != type(question)()
    if unsaid or not re.fullmatch(r"[A-Za-z0-9_ =]{0,100}", asked):
        view.append(hashlib.sha256(repr(question).encode()).hexdigest()[:6])
    name = "-".join([run.entry.audit, "run", str(run.entry.number), *view, ending])
    return {"Content-Disposition": f'attachment; filename="{name}"'}
