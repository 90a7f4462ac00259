"""How an experiment split its rows, and so what each of its two sorts of figure is of."""

from dataclasses import dataclass

from evenhand_warehouse import quoting
from evenhand_warehouse.kinds.classification.facts import RunFacts
from evenhand_warehouse.store.run import Run
from evenhand_warehouse.wording import counted


@dataclass(frozen=True)
class Design:
    """The trials on a run's own data set.

    Attributes:
        folds: How many parts were tested in turn. It is 1 if some rows were set aside for the test.
        seeds: How many times that was repeated.
        fractions: How many shares of the training rows were tried.
        tested: The mean number of rows in one trial's test.
        by_people: Whether a column of people kept each one's rows on one side of every split.
    """

    folds: int
    seeds: int
    fractions: int
    tested: int
    by_people: bool = False

    @property
    def of_the_predictions(self) -> str:
        """A sentence on the stored predictions, which every figure is of but those of the trials."""
        rows = "the test rows" if self.folds == 1 else f"all {self.folds} test folds, pooled"
        sentence = f"The figures are of the held-out predictions for {rows}"
        if self.seeds > 1:
            sentence += f", from the first of {self.seeds} seeds"
        if self.fractions > 1:
            sentence += ", at the largest training fraction"
        if self.by_people:
            sentence += ". No model was tested on a person whom it had learned from"
        return f"{sentence}."

    @property
    def of_the_trials(self) -> str:
        """A sentence on a mean over the trials' tests."""
        people = counted(self.tested, "person", "people")
        if self.by_people:
            people = counted(self.tested, "row")
        trials = self.folds * self.seeds
        if trials == 1:
            return f"A figure is of the one trial, which tested {people}."
        return (
            f"A figure is the mean of {trials} trials ({counted(self.folds, 'fold')},"
            f" {counted(self.seeds, 'seed')}), each tested on about {people}."
        )


def design_of(run: Run) -> Design:
    facts = RunFacts.of(run.manifest)
    experiment = facts.experiment
    assert experiment is not None
    sql = f"""
        SELECT count(DISTINCT fold) AS folds, count(DISTINCT seed) AS seeds,
            count(DISTINCT fraction) AS fractions, coalesce(round(avg(size)), 0)::BIGINT AS tested
        FROM {run.scan("trials")} WHERE split = 'test' AND dataset = {quoting.text(experiment.dataset)}
    """
    return run.remember(
        "design", lambda: Design(**run.query(sql).to_pylist()[0], by_people=bool(facts.persons))
    )
