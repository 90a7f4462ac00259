# Written by `make generated` from the declared options, for editors and type checkers. Do not edit it.

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from evenhand import (
    Audit,
    Check,
    Comparison,
    Decomposition,
    Explanation,
    Groups,
    History,
    Items,
    Rows,
    Scan,
    Trials,
)

class AuditVerbs:
    def groups(
        self,
        by: str | Iterable[str] | None = None,
        *,
        strata: bool = False,
        measure: str | None = None,
        reference: str | Iterable[str] | Mapping[str, Any] | None = None,
        within: str | Iterable[str] | None = None,
        controls: str | Iterable[str] | None = None,
        categorical: str | Iterable[str] | None = None,
        log: bool = False,
        where: str | Iterable[str] | Mapping[str, Any] | None = None,
        bin: str | Iterable[str] | Mapping[str, Any] | None = None,
        merge: str | Iterable[str] | Mapping[str, Any] | None = None,
        binary: str | Iterable[str] | Mapping[str, Any] | None = None,
        order: str | Iterable[str] | Mapping[str, Any] | None = None,
        min_size: int = 20,
        model: str | None = None,
        base: str | None = None,
        top: int | str | None = None,
        ranks: str | tuple[int, int] | None = None,
        cohort: str = "either",
        divergence: str = "kl",
        threshold: float | None = None,
        side: str = "users",
        stage: str | None = None,
    ) -> Groups:
        """Show how each group fares, with intervals and tests.

        Rules may also be dictionaries, such as `bin={"age": [25, 45]}` or `where={"race": "White"}`.

        Args:
            by: The attributes that make a group; else those that the audit opens on.
            strata: List every stratum, and not only the worst. CSV then has the strata.
            measure: What to test, such as selection_rate, fpr, median, shift or ndcg.
            reference: The group to compare the others with, such as race=White.
            within: Also compare among those who are alike in these attributes.
            controls: Also give the gap with these held constant: grade,tenure,tenure^2.
            categorical: The controls whose numbers are codes, such as a grade, and not sizes.
            log: Fit the controls to the log of the amount, as is usual for pay.
            where: Keep only those who meet this, such as "age>=25", "age=under 25" or
                region=north+east.
            bin: Cut a number: age=25,45 or age=q4 or age=none.
            merge: Join or rename values: race=Asian+Other[:Name].
            binary: Set one value against all others: race=White.
            order: List these values first, in this order: grade=junior+senior. It changes no figure.
            min_size: Smaller groups are shown, but set no reference, gap or finding. Default: 20.
            model: The model to look at; else the one that the audit opens on.
            base: The model to compare it with: in a ranking, or in a rule that has @base.
            top: Select so many first places of a ranked list, or a share such as 5%, rounded up.
            ranks: In a ranking, select a range of ranks instead, such as 11:40.
            cohort: In a ranking, whose moves make the shift: those whom either model selects, those
                whom this one does, or all. One of: either, selected, all. Default: either.
            divergence: How a ranking's selection is set against everyone: Kullback–Leibler,
                Jensen–Shannon or total variation. One of: kl, js, tv. Default: kl.
            threshold: A what-if for a model with scores: take this much or more as positive.
            side: In a recommender, whom to make groups of: the users who get its lists, or the items or
                providers that are shown in them. One of: users, items, providers. Default: users.
            stage: Look at this stage alone; else at the whole, and at every stage.
        """

    def scan(
        self,
        over: str | Iterable[str] | None = None,
        *,
        depth: int = 3,
        full: bool = False,
        limit: int = 20,
        seed: int = 0,
        method: str = "exact",
        budget: int | str | None = None,
        sensitive: str | Iterable[str] | None = None,
        measure: str | None = None,
        controls: str | Iterable[str] | None = None,
        categorical: str | Iterable[str] | None = None,
        log: bool = False,
        where: str | Iterable[str] | Mapping[str, Any] | None = None,
        bin: str | Iterable[str] | Mapping[str, Any] | None = None,
        merge: str | Iterable[str] | Mapping[str, Any] | None = None,
        binary: str | Iterable[str] | Mapping[str, Any] | None = None,
        min_size: int = 20,
        model: str | None = None,
        base: str | None = None,
        top: int | str | None = None,
        ranks: str | tuple[int, int] | None = None,
        cohort: str = "either",
        threshold: float | None = None,
        side: str = "users",
        stage: str | None = None,
    ) -> Scan:
        """Search for the worst- and best-treated groups, allowing for how many are tried.

        It tries every group that a few attribute values can make. Those that show a gap by a sensitive
        attribute come first. For many ranked lists, it also lists the single queries that are most
        skewed. For a decision that is made in stages, it searches the whole and each stage. With
        controls, it searches what is left after them.

        Rules may also be dictionaries, such as `bin={"age": [25, 45]}` or `where={"race": "White"}`.

        Args:
            over: The attributes to search; else all that make sense.
            depth: The most attributes that one group names. Default: 3.
            full: Search only groups that name every attribute.
            limit: How many groups to list at each end. Default: 20.
            seed: The same seed gives the same result. Default: 0.
            method: dpso is FairRec's swarm search. It implies full=, and may miss groups. One of:
                exact, dpso. Default: exact.
            budget: For dpso: a number of evaluations, or of seconds as in 2s; else 20 rounds.
            sensitive: Lead with gaps by these, and name their proxies; else the audit's own.
            measure: What to test, such as selection_rate, fpr, median, shift or ndcg.
            controls: Also give the gap with these held constant: grade,tenure,tenure^2.
            categorical: The controls whose numbers are codes, such as a grade, and not sizes.
            log: Fit the controls to the log of the amount, as is usual for pay.
            where: Keep only those who meet this, such as "age>=25", "age=under 25" or
                region=north+east.
            bin: Cut a number: age=25,45 or age=q4 or age=none.
            merge: Join or rename values: race=Asian+Other[:Name].
            binary: Set one value against all others: race=White.
            min_size: Smaller groups are shown, but set no reference, gap or finding. Default: 20.
            model: The model to look at; else the one that the audit opens on.
            base: The model to compare it with: in a ranking, or in a rule that has @base.
            top: Select so many first places of a ranked list, or a share such as 5%, rounded up.
            ranks: In a ranking, select a range of ranks instead, such as 11:40.
            cohort: In a ranking, whose moves make the shift: those whom either model selects, those
                whom this one does, or all. One of: either, selected, all. Default: either.
            threshold: A what-if for a model with scores: take this much or more as positive.
            side: In a recommender, whom to make groups of: the users who get its lists, or the items or
                providers that are shown in them. One of: users, items, providers. Default: users.
            stage: Look at this stage alone; else at the whole, and at every stage.
        """

    def compare(
        self,
        by: str | Iterable[str] | None = None,
        *,
        measure: str | None = None,
        models: str | Iterable[str] | None = None,
        best: str | None = None,
        require: str | Iterable[str] | None = None,
        reference: str | Iterable[str] | Mapping[str, Any] | None = None,
        controls: str | Iterable[str] | None = None,
        categorical: str | Iterable[str] | None = None,
        log: bool = False,
        where: str | Iterable[str] | Mapping[str, Any] | None = None,
        bin: str | Iterable[str] | Mapping[str, Any] | None = None,
        merge: str | Iterable[str] | Mapping[str, Any] | None = None,
        binary: str | Iterable[str] | Mapping[str, Any] | None = None,
        min_size: int = 20,
        base: str | None = None,
        top: int | str | None = None,
        ranks: str | tuple[int, int] | None = None,
        cohort: str = "either",
        divergence: str = "kl",
        threshold: float | None = None,
        side: str = "users",
        stage: str | None = None,
    ) -> Comparison:
        """Show each model's quality beside its fairness, or choose the best.

        Amounts are no rivals, so it sets their gaps side by side. With controls it does that for any
        models.

        Rules may also be dictionaries, such as `bin={"age": [25, 45]}` or `where={"race": "White"}`.

        Args:
            by: The attributes that make a group; else those that the audit opens on.
            measure: The frontier's measure of fairness, or what its gap is in.
            models: Compare only these models.
            best: Choose the best model on this, such as accuracy.
            require: Keep the models that meet a rule: "demographic_parity_difference<=0.05".
            reference: The group to compare the others with, such as race=White.
            controls: Also give the gap with these held constant: grade,tenure,tenure^2.
            categorical: The controls whose numbers are codes, such as a grade, and not sizes.
            log: Fit the controls to the log of the amount, as is usual for pay.
            where: Keep only those who meet this, such as "age>=25", "age=under 25" or
                region=north+east.
            bin: Cut a number: age=25,45 or age=q4 or age=none.
            merge: Join or rename values: race=Asian+Other[:Name].
            binary: Set one value against all others: race=White.
            min_size: Smaller groups are shown, but set no reference, gap or finding. Default: 20.
            base: The model to compare it with: in a ranking, or in a rule that has @base.
            top: Select so many first places of a ranked list, or a share such as 5%, rounded up.
            ranks: In a ranking, select a range of ranks instead, such as 11:40.
            cohort: In a ranking, whose moves make the shift: those whom either model selects, those
                whom this one does, or all. One of: either, selected, all. Default: either.
            divergence: How a ranking's selection is set against everyone: Kullback–Leibler,
                Jensen–Shannon or total variation. One of: kl, js, tv. Default: kl.
            threshold: A what-if for a model with scores: take this much or more as positive.
            side: In a recommender, whom to make groups of: the users who get its lists, or the items or
                providers that are shown in them. One of: users, items, providers. Default: users.
            stage: Look at this stage alone; else at the whole, and at every stage.
        """

    def history(
        self,
        by: str | Iterable[str] | None = None,
        *,
        measure: str | None = None,
        reference: str | Iterable[str] | Mapping[str, Any] | None = None,
        controls: str | Iterable[str] | None = None,
        categorical: str | Iterable[str] | None = None,
        log: bool = False,
        where: str | Iterable[str] | Mapping[str, Any] | None = None,
        bin: str | Iterable[str] | Mapping[str, Any] | None = None,
        merge: str | Iterable[str] | Mapping[str, Any] | None = None,
        binary: str | Iterable[str] | Mapping[str, Any] | None = None,
        order: str | Iterable[str] | Mapping[str, Any] | None = None,
        min_size: int = 20,
        model: str | None = None,
        base: str | None = None,
        top: int | str | None = None,
        ranks: str | tuple[int, int] | None = None,
        cohort: str = "either",
        threshold: float | None = None,
        side: str = "users",
        stage: str | None = None,
    ) -> History:
        """Show each group across an audit's runs, and the changes that exceed chance.

        For amounts, or with a reference or controls, it also follows each group's gap from the
        reference.

        Rules may also be dictionaries, such as `bin={"age": [25, 45]}` or `where={"race": "White"}`.

        Args:
            by: The attributes that make a group; else those that the audit opens on.
            measure: What to test, such as selection_rate, fpr, median, shift or ndcg.
            reference: The group to compare the others with, such as race=White.
            controls: Also give the gap with these held constant: grade,tenure,tenure^2.
            categorical: The controls whose numbers are codes, such as a grade, and not sizes.
            log: Fit the controls to the log of the amount, as is usual for pay.
            where: Keep only those who meet this, such as "age>=25", "age=under 25" or
                region=north+east.
            bin: Cut a number: age=25,45 or age=q4 or age=none.
            merge: Join or rename values: race=Asian+Other[:Name].
            binary: Set one value against all others: race=White.
            order: List these values first, in this order: grade=junior+senior. It changes no figure.
            min_size: Smaller groups are shown, but set no reference, gap or finding. Default: 20.
            model: The model to look at; else the one that the audit opens on.
            base: The model to compare it with: in a ranking, or in a rule that has @base.
            top: Select so many first places of a ranked list, or a share such as 5%, rounded up.
            ranks: In a ranking, select a range of ranks instead, such as 11:40.
            cohort: In a ranking, whose moves make the shift: those whom either model selects, those
                whom this one does, or all. One of: either, selected, all. Default: either.
            threshold: A what-if for a model with scores: take this much or more as positive.
            side: In a recommender, whom to make groups of: the users who get its lists, or the items or
                providers that are shown in them. One of: users, items, providers. Default: users.
            stage: Look at this stage alone; else at the whole, and at every stage.
        """

    def check(
        self,
        by: str | Iterable[str] | None = None,
        *,
        require: str | Iterable[str] | None = None,
        over: str | Iterable[str] | None = None,
        depth: int | None = None,
        spec: str | os.PathLike[str] | None = None,
        fail_on: str | None = None,
        measure: str | None = None,
        reference: str | Iterable[str] | Mapping[str, Any] | None = None,
        within: str | Iterable[str] | None = None,
        controls: str | Iterable[str] | None = None,
        categorical: str | Iterable[str] | None = None,
        log: bool | None = None,
        where: str | Iterable[str] | Mapping[str, Any] | None = None,
        bin: str | Iterable[str] | Mapping[str, Any] | None = None,
        merge: str | Iterable[str] | Mapping[str, Any] | None = None,
        binary: str | Iterable[str] | Mapping[str, Any] | None = None,
        min_size: int | None = None,
        model: str | None = None,
        base: str | None = None,
        top: int | str | None = None,
        ranks: str | tuple[int, int] | None = None,
        cohort: str | None = None,
        threshold: float | None = None,
        side: str | None = None,
        stage: str | None = None,
    ) -> Check:
        """Judge rules by their intervals. If the gate fails, the command exits with 1 and the result is
        false.

        Rules may also be dictionaries, such as `bin={"age": [25, 45]}` or `where={"race": "White"}`.

        Args:
            by: The attributes that make a group; else those that the audit opens on.
            require: A rule: "impact_ratio>=0.8", "fnr<=@previous+0.02" or "selection_rate>=@base*0.9".
            over: In place of by=: judge @base rules on every group that these can make.
            depth: The most attributes that one such group names. Default: 3.
            spec: Rules and their options, in TOML.
            fail_on: What fails the gate. One of: breach, estimate, inconclusive. Default: breach.
            measure: What to test, such as selection_rate, fpr, median, shift or ndcg.
            reference: The group to compare the others with, such as race=White.
            within: Also compare among those who are alike in these attributes.
            controls: Also give the gap with these held constant: grade,tenure,tenure^2.
            categorical: The controls whose numbers are codes, such as a grade, and not sizes.
            log: Fit the controls to the log of the amount, as is usual for pay.
            where: Keep only those who meet this, such as "age>=25", "age=under 25" or
                region=north+east.
            bin: Cut a number: age=25,45 or age=q4 or age=none.
            merge: Join or rename values: race=Asian+Other[:Name].
            binary: Set one value against all others: race=White.
            min_size: Smaller groups are shown, but set no reference, gap or finding. Default: 20.
            model: The model to look at; else the one that the audit opens on.
            base: The model to compare it with: in a ranking, or in a rule that has @base.
            top: Select so many first places of a ranked list, or a share such as 5%, rounded up.
            ranks: In a ranking, select a range of ranks instead, such as 11:40.
            cohort: In a ranking, whose moves make the shift: those whom either model selects, those
                whom this one does, or all. One of: either, selected, all. Default: either.
            threshold: A what-if for a model with scores: take this much or more as positive.
            side: In a recommender, whom to make groups of: the users who get its lists, or the items or
                providers that are shown in them. One of: users, items, providers. Default: users.
            stage: Look at this stage alone; else at the whole, and at every stage.
        """

    def report(
        self,
        by: str | Iterable[str] | None = None,
        *,
        template: str = "standard",
        cover: str | os.PathLike[str] | Mapping[str, Any] | None = None,
        each: str | None = None,
        suppress: int = 5,
        individuals: bool = False,
        why: bool = False,
        all_categories: bool = False,
        best: str | None = None,
        require: str | Iterable[str] | None = None,
        against: str | None = None,
        output: str | os.PathLike[str],
        measure: str | None = None,
        reference: str | Iterable[str] | Mapping[str, Any] | None = None,
        within: str | Iterable[str] | None = None,
        controls: str | Iterable[str] | None = None,
        categorical: str | Iterable[str] | None = None,
        log: bool = False,
        where: str | Iterable[str] | Mapping[str, Any] | None = None,
        bin: str | Iterable[str] | Mapping[str, Any] | None = None,
        merge: str | Iterable[str] | Mapping[str, Any] | None = None,
        binary: str | Iterable[str] | Mapping[str, Any] | None = None,
        order: str | Iterable[str] | Mapping[str, Any] | None = None,
        min_size: int = 20,
        model: str | None = None,
        base: str | None = None,
        top: int | str | None = None,
        ranks: str | tuple[int, int] | None = None,
        cohort: str = "either",
        divergence: str = "kl",
        threshold: float | None = None,
        side: str = "users",
        stage: str | None = None,
    ) -> Path:
        """Write the evidence as one file: HTML, PDF, Word or a workbook.

        Rules may also be dictionaries, such as `bin={"age": [25, 45]}` or `where={"race": "White"}`.

        Args:
            by: The attributes that make a group; else those that the audit opens on.
            template: hiring gives the tables and public summary of New York's Local Law 144. adverse-
                impact gives the document that an employment auditor signs. pay gives the UK's and the
                EU's figures on pay gaps. One of: standard, hiring, adverse-impact, pay. Default:
                standard.
            cover: A TOML file for a cover page, with any of: title, employer, tool, auditor, period,
                source, notes, date, distribution_date, justification.
            each: For adverse-impact: add a section for each value of this attribute, such as
                department. For pay: the category of worker.
            suppress: Hide the outcomes of groups with fewer people than this; 0 hides none. Default: 5.
            individuals: Add a row for each person.
            why: Add what the gap of the worst-off group goes with, as the Why tab says it.
            all_categories: For hiring: switch the 2% rule off, so that every category has a ratio.
            best: Choose the best model on this, such as accuracy.
            require: Keep the models that meet a rule: "demographic_parity_difference<=0.05".
            against: The model that the best one's cost is measured from.
            output: The file to write, whose name ends in .html, .pdf, .docx or .xlsx.
            measure: What to test, such as selection_rate, fpr, median, shift or ndcg.
            reference: The group to compare the others with, such as race=White.
            within: Also compare among those who are alike in these attributes.
            controls: Also give the gap with these held constant: grade,tenure,tenure^2.
            categorical: The controls whose numbers are codes, such as a grade, and not sizes.
            log: Fit the controls to the log of the amount, as is usual for pay.
            where: Keep only those who meet this, such as "age>=25", "age=under 25" or
                region=north+east.
            bin: Cut a number: age=25,45 or age=q4 or age=none.
            merge: Join or rename values: race=Asian+Other[:Name].
            binary: Set one value against all others: race=White.
            order: List these values first, in this order: grade=junior+senior. It changes no figure.
            min_size: Smaller groups are shown, but set no reference, gap or finding. Default: 20.
            model: The model to look at; else the one that the audit opens on.
            base: The model to compare it with: in a ranking, or in a rule that has @base.
            top: Select so many first places of a ranked list, or a share such as 5%, rounded up.
            ranks: In a ranking, select a range of ranks instead, such as 11:40.
            cohort: In a ranking, whose moves make the shift: those whom either model selects, those
                whom this one does, or all. One of: either, selected, all. Default: either.
            divergence: How a ranking's selection is set against everyone: Kullback–Leibler,
                Jensen–Shannon or total variation. One of: kl, js, tv. Default: kl.
            threshold: A what-if for a model with scores: take this much or more as positive.
            side: In a recommender, whom to make groups of: the users who get its lists, or the items or
                providers that are shown in them. One of: users, items, providers. Default: users.
            stage: Look at this stage alone; else at the whole, and at every stage.
        """

    def explain(
        self,
        by: str | Iterable[str] | None = None,
        *,
        node: str | int | None = None,
        delta: float | None = None,
        individuals: bool = False,
        measure: str | None = None,
        reference: str | Iterable[str] | Mapping[str, Any] | None = None,
        within: str | Iterable[str] | None = None,
        controls: str | Iterable[str] | None = None,
        categorical: str | Iterable[str] | None = None,
        log: bool = False,
        where: str | Iterable[str] | Mapping[str, Any] | None = None,
        bin: str | Iterable[str] | Mapping[str, Any] | None = None,
        merge: str | Iterable[str] | Mapping[str, Any] | None = None,
        binary: str | Iterable[str] | Mapping[str, Any] | None = None,
        order: str | Iterable[str] | Mapping[str, Any] | None = None,
        min_size: int = 20,
        model: str | None = None,
        base: str | None = None,
        top: int | str | None = None,
        ranks: str | tuple[int, int] | None = None,
        cohort: str = "either",
        threshold: float | None = None,
        side: str = "users",
        stage: str | None = None,
    ) -> Decomposition | Explanation:
        """Show what accounts for a gap.

        For amounts and decisions, it gives each control's part of the gap and what is left. For amounts
        it adds the people furthest from what the controls predict, and the cost of closing the gap.

        For a ranking, it shows why that is skewed, or where one node's score comes from. Groups are
        compared among nodes of like degree, unless other attributes are given to compare within.

        Rules may also be dictionaries, such as `bin={"age": [25, 45]}` or `where={"race": "White"}`.

        Args:
            by: The attributes that make a group; else those that the audit opens on.
            node: In a ranking, explain this node, and not the groups.
            delta: Scores this close are near-equal; else a width is chosen to suit the selection.
            individuals: For amounts, list all who are short of their prediction, and not only the
                furthest. CSV then has them.
            measure: What to test, such as selection_rate, fpr, median, shift or ndcg.
            reference: The group to compare the others with, such as race=White.
            within: Also compare among those who are alike in these attributes.
            controls: Also give the gap with these held constant: grade,tenure,tenure^2.
            categorical: The controls whose numbers are codes, such as a grade, and not sizes.
            log: Fit the controls to the log of the amount, as is usual for pay.
            where: Keep only those who meet this, such as "age>=25", "age=under 25" or
                region=north+east.
            bin: Cut a number: age=25,45 or age=q4 or age=none.
            merge: Join or rename values: race=Asian+Other[:Name].
            binary: Set one value against all others: race=White.
            order: List these values first, in this order: grade=junior+senior. It changes no figure.
            min_size: Smaller groups are shown, but set no reference, gap or finding. Default: 20.
            model: The model to look at; else the one that the audit opens on.
            base: The model to compare it with: in a ranking, or in a rule that has @base.
            top: Select so many first places of a ranked list, or a share such as 5%, rounded up.
            ranks: In a ranking, select a range of ranks instead, such as 11:40.
            cohort: In a ranking, whose moves make the shift: those whom either model selects, those
                whom this one does, or all. One of: either, selected, all. Default: either.
            threshold: A what-if for a model with scores: take this much or more as positive.
            side: In a recommender, whom to make groups of: the users who get its lists, or the items or
                providers that are shown in them. One of: users, items, providers. Default: users.
            stage: Look at this stage alone; else at the whole, and at every stage.
        """

    def clusters(
        self,
        delta: float,
        *,
        model: str | None = None,
        base: str | None = None,
        top: int | str | None = None,
        ranks: str | tuple[int, int] | None = None,
        cohort: str = "either",
    ) -> Rows:
        """Show the fewest runs of consecutive ranks in the selection whose scores are nearly equal.

        Args:
            delta: The widest span of scores within a cluster.
            model: The model to look at; else the one that the audit opens on.
            base: The model to compare it with: in a ranking, or in a rule that has @base.
            top: Select so many first places of a ranked list, or a share such as 5%, rounded up.
            ranks: In a ranking, select a range of ranks instead, such as 11:40.
            cohort: In a ranking, whose moves make the shift: those whom either model selects, those
                whom this one does, or all. One of: either, selected, all. Default: either.
        """

    def trials(self, model: str | None = None) -> Trials:
        """Show how an experiment's models hold up across data sets, splits and training fractions.

        Args:
            model: Show only this model.
        """

    def items(
        self,
        by: str = "popularity",
        *,
        bin: str | Iterable[str] | Mapping[str, Any] | None = None,
        merge: str | Iterable[str] | Mapping[str, Any] | None = None,
        where: str | Iterable[str] | Mapping[str, Any] | None = None,
        model: str | None = None,
    ) -> Items:
        """Show where a recommender's exposure goes, against the catalogue and against demand.

        A filter keeps the lists and the history of only some users, while bins and merges are of the
        items. For tests and findings, ask `groups` about the side of items or providers.

        Rules may also be dictionaries, such as `bin={"age": [25, 45]}` or `where={"race": "White"}`.

        Args:
            by: popularity, category, provider or another column of the items. Default: popularity.
            bin: Cut a number: age=25,45 or age=q4 or age=none.
            merge: Join or rename values: race=Asian+Other[:Name].
            where: Keep only those who meet this, such as "age>=25", "age=under 25" or
                region=north+east.
            model: The model to look at; else the one that the audit opens on.
        """

class WarehouseBuilders:
    def rank(
        self,
        name: str,
        *,
        edges: Any = None,
        nodes: Any = None,
        scores: Any = None,
        dataset: str | None = None,
        from_audit: str | None = None,
        models: Any = None,
        sweep: str | Iterable[str] | Mapping[str, Any] | None = None,
        source: str | None = None,
        target: str | None = None,
        weight: str | None = None,
        id: str | None = None,
        sensitive: str | Iterable[str] | None = None,
        score: str | Iterable[str] | None = None,
        undirected: bool = False,
        ascending: bool = False,
        scheduler: str | None = None,
        sheet: str | None = None,
        no_header: bool = False,
        missing: str | Iterable[str] | None = None,
        not_missing: str | Iterable[str] | None = None,
        decimal: str | None = None,
        keep_spellings: bool = False,
        dates: str | None = None,
    ) -> Audit:
        """Rank the nodes of a graph by several models, or audit ready scores.

        With no model and no ready scores, it runs pagerank, inform and, given attributes, attrirank.

        A table is a path, or a pandas, Polars or Arrow table, or a list of records. `edges` may also be
        a networkx graph, a scipy sparse matrix or a list of tuples, and `scores` a list of tables or a
        dictionary of them by name. A model is written as on the command line, or is a function
        `f(adjacency, nodes)`.

        Args:
            name: The audit's name. If it exists, this adds a run to it.
            edges: A source and a target in each row, or a graph's own file such as GraphML.
            nodes: An id and attributes in each row.
            scores: Any scores to audit: ids, and a column for each model.
            dataset: A public data set, in place of files.
            from_audit: A ranking whose graph, attributes and ready scores are taken in place of files.
                With no model, PageRank is computed on it, and AttriRank if the nodes have attributes.
            models: A model to run: name[:key=value,…], or module.function.
            sweep: Run each model that has this parameter with each value.
            source: The column that edges start from.
            target: The column that edges point at.
            weight: The column of weights. Without one, every edge counts 1.
            id: The column of the nodes' ids.
            sensitive: The attributes that the audit opens on.
            score: A column of ready scores to use. The rest become attributes.
            undirected: Take the graph to be undirected.
            ascending: Rank ready scores from the lowest up.
            scheduler: Run on this Dask cluster, like tcp://host:8786.
            sheet: The sheet to read, if a workbook has several.
            no_header: The first row of each is data, and the columns are called column 1, column 2 and
                so on.
            missing: Words to read as missing too.
            not_missing: Words to read as values, such as NA or a refusal to answer.
            decimal: The decimal mark, where a file leaves doubt. One of: point, comma.
            keep_spellings: Values that differ in letter case stay apart.
            dates: Not used here.
        """

    def classify(
        self,
        name: str,
        *,
        data: Any = None,
        attributes: Any = None,
        dataset: str | None = None,
        prediction: str | Iterable[str] | None = None,
        positive: Any = None,
        also_positive: Any = None,
        exclude: Any = None,
        blank_is_no: bool = False,
        score: str | Iterable[str] | None = None,
        threshold: Any = None,
        label: str | None = None,
        sensitive: str | Iterable[str] | None = None,
        id: str | None = None,
        person: str | None = None,
        adverse: bool = False,
        weight: str | None = None,
        task: str = "classification",
        sheet: str | None = None,
        no_header: bool = False,
        missing: str | Iterable[str] | None = None,
        not_missing: str | Iterable[str] | None = None,
        decimal: str | None = None,
        keep_spellings: bool = False,
        dates: str | None = None,
    ) -> Audit:
        """Audit decisions or scores that have already been made, such as who was hired.

        A table is a path, or a pandas, Polars or Arrow table, or a list of records. Two pandas frames
        that have no column of ids are joined by their index, if it has the same labels in both.

        Args:
            name: The audit's name. If it exists, this adds a run to it.
            data: A row for each person: attributes, and a decision or a score.
            attributes: Any second table of attributes, joined by id.
            dataset: A public data set, in place of files.
            prediction: A column of what was decided, by people or a model.
            positive: The positive outcome, unless it is yes, true or 1.
            also_positive: Another outcome that is positive too, such as Offer declined.
            exclude: Leave out rows with this for a decision, such as Withdrew, or (blank).
            blank_is_no: For a file that marks only the yeses, such as the hires.
            score: A column of scores, higher being more likely positive.
            threshold: A score of this much or more is positive, or with median, one above the median.
                Give one, or one for each column of scores.
            label: What later proved right, such as repaying a loan, if that is known.
            sensitive: The attributes that the audit opens on.
            id: The column of ids. Without one, rows are numbered.
            person: The column that says who each row is about, if one person can have several rows.
            adverse: A yes is harmful, as a fraud flag or a risk label is.
            weight: The column of survey weights.
            task: Whether outcomes are yes or no, or amounts. One of: classification, regression.
                Default: classification.
            sheet: The sheet to read, if a workbook has several.
            no_header: The first row of each is data, and the columns are called column 1, column 2 and
                so on.
            missing: Words to read as missing too.
            not_missing: Words to read as values, such as NA or a refusal to answer.
            decimal: The decimal mark, where a file leaves doubt. One of: point, comma.
            keep_spellings: Values that differ in letter case stay apart.
            dates: Not used here.
        """

    def experiment(
        self,
        name: str,
        *,
        data: Any = None,
        dataset: str | Iterable[str] | None = None,
        datasets: Any = None,
        test: Any = None,
        label: str | None = None,
        positive: Any = None,
        sensitive: str | Iterable[str] | None = None,
        drop: str | Iterable[str] | None = None,
        adverse: bool | None = None,
        id: str | None = None,
        person: str | None = None,
        categorical: str | Iterable[str] | None = None,
        bin: str | Iterable[str] | Mapping[str, Any] | None = None,
        merge: str | Iterable[str] | Mapping[str, Any] | None = None,
        binary: str | Iterable[str] | Mapping[str, Any] | None = None,
        use_sensitive: bool | None = None,
        models: Any = None,
        folds: int | None = None,
        holdout: float | None = None,
        stratify: str | None = None,
        seeds: float | str | Iterable[float] | None = None,
        fractions: float | str | Iterable[float] | None = None,
        min_size: int | None = None,
        task: str | None = None,
        jobs: int | None = None,
        spec: str | os.PathLike[str] | None = None,
        scheduler: str | None = None,
        sheet: str | None = None,
        no_header: bool | None = None,
        missing: str | Iterable[str] | None = None,
        not_missing: str | Iterable[str] | None = None,
        decimal: str | None = None,
        keep_spellings: bool | None = None,
        dates: str | None = None,
    ) -> Audit:
        """Train classifiers with and without remedies, and see what each gains and costs.

        If it is interrupted, the same options go on from the trials that had finished.

        Choose a plain model, such as logistic, and the remedies to set beside it.

        A table is a path, or a pandas, Polars or Arrow table, or a list of records. A model is written
        as on the command line, or is a class or an unfitted object with `fit` and `predict`, or a
        dictionary of a `name` and the values to try. With several data sets the audits are
        `<name>_<data set>`. The first is returned, and its `trials` cover them all.

        Args:
            name: The audit's name. If it exists, this adds a run to it.
            data: A row for each person. With several tables, each gets an audit.
            dataset: A public data set, beside files or in their place.
            datasets: Several data sets, each a key or a dictionary of its own options.
            test: Any table to test on, in place of folds.
            label: The column of true outcomes.
            positive: The positive outcome, unless it is yes, true or 1.
            sensitive: Each combination of their values is a group.
            drop: Columns that models may not learn from.
            adverse: A yes is harmful, as a fraud flag or a risk label is.
            id: The column of ids.
            person: The column that says who each row is about, if one person can have several rows.
            categorical: Columns whose numbers are codes, and not amounts.
            bin: Cut a number: age=25,45 or age=q4 or age=none.
            merge: Join or rename values: race=Asian+Other[:Name].
            binary: Set one value against all others: race=White.
            use_sensitive: Let models learn from the sensitive columns.
            models: A model to train: name[:key=value,…], or module.Class. 'eps=0.01|0.05' tries each.
            folds: Cross-validate in this many folds, or 3 if not given.
            holdout: Test on this share of the rows, in place of folds.
            stratify: What each split keeps in proportion: the label, the sensitive groups, both or
                none. One of: both, label, sensitive, none. Default: both.
            seeds: Repeat everything with each of these, such as 0,1,2 for three. Default: 0.
            fractions: Learn from each of these shares of the training rows, such as 0.1,0.5,1 for
                three. Default: 1.
            min_size: Smaller groups set no gap, and remedies pool them. Default: 20.
            task: Whether outcomes are yes or no, or amounts. One of: classification, regression.
                Default: classification.
            jobs: How many trials run at once; else one for each core.
            spec: A plan in TOML. Options that are given beside it override it.
            scheduler: Run on this Dask cluster, like tcp://host:8786.
            sheet: The sheet to read, if a workbook has several.
            no_header: The first row of each is data, and the columns are called column 1, column 2 and
                so on.
            missing: Words to read as missing too.
            not_missing: Words to read as values, such as NA or a refusal to answer.
            decimal: The decimal mark, where a file leaves doubt. One of: point, comma.
            keep_spellings: Values that differ in letter case stay apart.
            dates: Not used here.
        """

    def recommend(
        self,
        name: str,
        *,
        interactions: Any = None,
        links: Any = None,
        users: Any = None,
        items: Any = None,
        lists: Any = None,
        test: Any = None,
        embeddings: Any = None,
        dataset: str | None = None,
        models: Any = None,
        id: str | None = None,
        item: str | None = None,
        rating: str | None = None,
        time: str | None = None,
        source: str | None = None,
        target: str | None = None,
        categories: str | None = None,
        provider: str | None = None,
        sensitive: str | Iterable[str] | None = None,
        k: int = 10,
        min_rating: float | None = None,
        price: str | None = None,
        split: str | None = None,
        negatives: int | None = None,
        seed: int = 0,
        scheduler: str | None = None,
        sheet: str | None = None,
        no_header: bool = False,
        missing: str | Iterable[str] | None = None,
        not_missing: str | Iterable[str] | None = None,
        decimal: str | None = None,
        keep_spellings: bool = False,
        dates: str | None = None,
    ) -> Audit:
        """Measure what each user, item and provider gets from recommendations, or from suggestions of
        friends.

        With no model and no lists, it runs popular and ease, or for links their three baselines.

        A table is a path, or a pandas, Polars or Arrow table, or a list of records. `interactions` and
        `test` may also be scipy sparse matrices of users by items. A model is written as on the command
        line, or is a class or an object with `fit` and `score`. `lists` and `models` take one, a list,
        or a dictionary by name. `links` may also be a networkx graph, a list of pairs or a square
        sparse matrix, and `embeddings` an array or a dictionary of vectors by id.

        Args:
            name: The audit's name. If it exists, this adds a run to it.
            interactions: A user and an item in each row, and any rating and time.
            links: Two people in each row, and any time. In place of interactions, to suggest people.
            users: An id and attributes in each row.
            items: Any catalogue, with its categories, providers and prices.
            lists: Any lists to audit: a user, an item, and a rank or score.
            test: Any items, or links, to test on. All the others are then history.
            embeddings: For links: a graph model's vector for each person, with their id.
            dataset: A public data set, in place of files.
            models: A model to run: name[:key=value,…], or module.Class.
            id: The column of users.
            item: The column of items.
            rating: The column of ratings.
            time: The column of times.
            source: The links' column of one person.
            target: Their column of the other.
            categories: The items' categories, separated by |.
            provider: The column of the items' providers.
            sensitive: The attributes that the audit opens on.
            k: How many items each user is shown. Default: 10.
            min_rating: Only ratings of this much or more are positives.
            price: The column of prices, among the interactions or the items.
            split: What is held out; by time if there are times. One of: temporal, random, leave-one-
                out.
            negatives: Rank among this many sampled items, or among all with 0. Leave-one-out samples 99
                unless told.
            seed: The same seed gives the same result. Default: 0.
            scheduler: Run on this Dask cluster, like tcp://host:8786.
            sheet: The sheet to read, if a workbook has several.
            no_header: The first row of each is data, and the columns are called column 1, column 2 and
                so on.
            missing: Words to read as missing too.
            not_missing: Words to read as values, such as NA or a refusal to answer.
            decimal: The decimal mark, where a file leaves doubt. One of: point, comma.
            keep_spellings: Values that differ in letter case stay apart.
            dates: Whether the day, the month or the year comes first. One of: dmy, mdy, ymd.
        """

    def queries(
        self,
        name: str,
        *,
        results: Any,
        subjects: Any = None,
        rank: str | Iterable[str] | None = None,
        score: str | Iterable[str] | None = None,
        relevance: str | None = None,
        qrels: Any = None,
        query: str | None = None,
        id: str | None = None,
        whole_pools: bool = False,
        sensitive: str | Iterable[str] | None = None,
        models: Any = None,
        sheet: str | None = None,
        no_header: bool = False,
        missing: str | Iterable[str] | None = None,
        not_missing: str | Iterable[str] | None = None,
        decimal: str | None = None,
        keep_spellings: bool = False,
        dates: str | None = None,
    ) -> Audit:
        """Audit search results or feeds: many ranked lists, each against its own pool of candidates.

        A re-ranker is tried on each query's list, beside the rankers whose order the log holds.

        A table is a path, or a pandas, Polars or Arrow table, or a list of records.

        Args:
            name: The audit's name. If it exists, this adds a run to it.
            results: A row for each candidate of each query; or one or more TREC runs.
            subjects: An id and attributes in each row, if the results lack them.
            rank: A column of one model's ranks. The lowest is first.
            score: A column of one model's scores. The highest is first.
            relevance: How well a candidate suits the query, from 0 up.
            qrels: TREC's qrels, or a query, an id and a relevance in each row.
            query: The column that names the query.
            id: The column that names the candidate. Without one, every row is a different person.
            whole_pools: No list was cut short, so lists of one length are no cause for a warning.
            sensitive: The attributes that the audit opens on.
            models: A re-ranker to run on each query: name[:key=value,…].
            sheet: The sheet to read, if a workbook has several.
            no_header: The first row of each is data, and the columns are called column 1, column 2 and
                so on.
            missing: Words to read as missing too.
            not_missing: Words to read as values, such as NA or a refusal to answer.
            decimal: The decimal mark, where a file leaves doubt. One of: point, comma.
            keep_spellings: Values that differ in letter case stay apart.
            dates: Not used here.
        """

    def funnel(
        self,
        name: str,
        *,
        data: Any,
        attributes: Any = None,
        stages: str | Iterable[str],
        reached: str | None = None,
        status: str | Iterable[str] | None = None,
        exclude: Any = None,
        positive: Any = None,
        negative: Any = None,
        blank_is_no: bool = False,
        sensitive: str | Iterable[str] | None = None,
        person: str | None = None,
        id: str | None = None,
        attributes_sheet: str | None = None,
        sheet: str | None = None,
        no_header: bool = False,
        missing: str | Iterable[str] | None = None,
        not_missing: str | Iterable[str] | None = None,
        decimal: str | None = None,
        keep_spellings: bool = False,
        dates: str | None = None,
    ) -> Audit:
        """Audit decisions that are made in stages, such as hiring: each stage, and the whole.

        A table is a path, or a pandas, Polars or Arrow table, or a list of records.

        Args:
            name: The audit's name. If it exists, this adds a run to it.
            data: A row for each application: attributes, and how far it got.
            attributes: Any second table of attributes, joined by id or by person.
            stages: The stages in order. Each is a yes-or-no column, empty for those who did not get
                there, or a value of reached=.
            reached: The column of the last stage that each application reached. All start at the first.
            status: A column that says how each application ended, such as Rejected, Withdrew or Active.
            exclude: A value that is no decision, such as Withdrew or (blank). (contradictory) leaves
                out rows that contradict themselves.
            positive: Another value that is a pass, such as Offer declined.
            negative: Another value that is a rejection. (other) stands for all that are not recognised.
            blank_is_no: For columns that mark only those who passed, as dates do. Elsewhere a blank
                stays open.
            sensitive: The attributes that the audit opens on.
            person: The column that says who each row is about, if one person can have several rows.
            id: The column of applications' ids. Without one, rows are numbered.
            attributes_sheet: The sheet that has more attributes, in attributes= or else in data=.
            sheet: The sheet to read, if a workbook has several.
            no_header: The first row of each is data, and the columns are called column 1, column 2 and
                so on.
            missing: Words to read as missing too.
            not_missing: Words to read as values, such as NA or a refusal to answer.
            decimal: The decimal mark, where a file leaves doubt. One of: point, comma.
            keep_spellings: Values that differ in letter case stay apart.
            dates: Not used here.
        """

    def amounts(
        self,
        name: str,
        *,
        data: Any,
        attributes: Any = None,
        amount: str | Iterable[str] | None = None,
        variable: str | Iterable[str] | None = None,
        total: bool = False,
        hours: str | None = None,
        fte: str | None = None,
        weeks: float | None = None,
        full_time_hours: float | None = None,
        only_positive: bool = False,
        adverse: bool = False,
        sensitive: str | Iterable[str] | None = None,
        person: str | None = None,
        id: str | None = None,
        weight: str | None = None,
        attributes_sheet: str | None = None,
        sheet: str | None = None,
        no_header: bool = False,
        missing: str | Iterable[str] | None = None,
        not_missing: str | Iterable[str] | None = None,
        decimal: str | None = None,
        keep_spellings: bool = False,
        dates: str | None = None,
    ) -> Audit:
        """Audit amounts that people are given or charged, such as pay or a rate of interest.

        A table is a path, or a pandas, Polars or Arrow table, or a list of records.

        Args:
            name: The audit's name. If it exists, this adds a run to it.
            data: A row for each person: attributes and amounts.
            attributes: Any second table of attributes, joined by id or by person.
            amount: A column of amounts, such as base pay or a bonus.
            variable: An amount that some do not get, so that a blank is 0. Without this, names such as
                bonus tell, and (none) says that there is none.
            total: Audit their sum too, as total. They must be for the same period.
            hours: The column of hours paid, to compare amounts per hour.
            fte: The column of shares of full time, as 0.8 or 80, to compare amounts for full time.
            weeks: If hours= are for a week, the weeks that an amount is for: 52.18 in a year.
            full_time_hours: Turns hours= into a share of full time, for those who have none: 173.33 for
                a month of 40-hour weeks.
            only_positive: For people on unpaid leave, and corrections. Variable pay keeps its zeros.
            adverse: A higher amount harms the person, as a rate of interest does.
            sensitive: The attributes that the audit opens on.
            person: The column that says who each row is about, if one person can have several rows.
            id: The column of ids. Without one, rows are numbered.
            weight: A column of survey weights.
            attributes_sheet: The sheet that has more attributes, in attributes= or else in data=.
            sheet: The sheet to read, if a workbook has several.
            no_header: The first row of each is data, and the columns are called column 1, column 2 and
                so on.
            missing: Words to read as missing too.
            not_missing: Words to read as values, such as NA or a refusal to answer.
            decimal: The decimal mark, where a file leaves doubt. One of: point, comma.
            keep_spellings: Values that differ in letter case stay apart.
            dates: Not used here.
        """

def generate_graph(
    folder: str | os.PathLike[str],
    *,
    rows: int = 2000,
    links: int = 8,
    homophily: float = 0.6,
    disparity: float = 0.6,
    seed: int = 1,
) -> dict[str, Path]:
    """Generate a network in which women aged 45 and over attract fewer followers.

    It writes CSV, and returns the paths by their roles: `nodes`, `edges`.

    Args:
        folder: Where to write the files.
        rows: The number of nodes. Default: 2000.
        links: How many others each newcomer follows. Default: 8.
        homophily: The share of follows kept within one's own gender and field. Default: 0.6.
        disparity: How much less women aged 45 and over attract followers, 0 to 1. Default: 0.6.
        seed: The same seed gives the same result. Default: 1.
    """

def generate_table(
    folder: str | os.PathLike[str],
    *,
    rows: int = 1000000,
    features: int = 10,
    eps: float | Iterable[float] = (0.1,),
    proxy: float | None = None,
    sensitive: str | Iterable[str] | None = None,
    groups: str | Iterable[str] | None = None,
    seed: int = 1,
) -> dict[str, Path]:
    """Generate people whose label depends on their group, for decisions or an experiment.

    It writes CSV, and returns the paths by their roles: `data`.

    Args:
        folder: Where to write the files.
        rows: The number of people. Default: 1000000.
        features: The number of yes-or-no features. Default: 10.
        eps: A feature equals the label with chance 1/2 plus this. One, or one for each feature.
            Default: 0.1.
        proxy: Add a feature that gives away the first attribute this often.
        sensitive: Their names, joined by commas. Default: gender.
        groups: A value of each attribute, joined by +, and its chances:
            woman:share=0.4,rate=0.3,flip_up=0,flip_down=0.1.
        seed: The same seed gives the same result. Default: 1.
    """

def generate_interactions(
    folder: str | os.PathLike[str],
    *,
    rows: int = 3000,
    items: int = 500,
    attributes: int = 4,
    disparity: float = 0.9,
    seed: int = 1,
) -> dict[str, Path]:
    """Generate a shop in which rural users aged 60 and over are hard to serve.

    It writes CSV, and returns the paths by their roles: `interactions`, `users`, `items`.

    Args:
        folder: Where to write the files.
        rows: The number of users. Default: 3000.
        items: The number of items. Default: 500.
        attributes: How many attributes a user has, from 3 to 8. Default: 4.
        disparity: How much less rural users aged 60 and over keep to a category, 0 to 1. Default:
            0.9.
        seed: The same seed gives the same result. Default: 1.
    """

def generate_links(
    folder: str | os.PathLike[str], *, rows: int = 1000, disparity: float = 0.6, seed: int = 1
) -> dict[str, Path]:
    """Generate a network of friends in which newcomers have fewer, and keep to themselves.

    It writes CSV, and returns the paths by their roles: `links`, `users`.

    Args:
        folder: Where to write the files.
        rows: The number of people. Default: 1000.
        disparity: How many fewer friends newcomers make, and how much they keep together, 0 to 1.
            Default: 0.6.
        seed: The same seed gives the same result. Default: 1.
    """

def generate_searches(
    folder: str | os.PathLike[str],
    *,
    rows: int = 12000,
    pool: int = 30,
    people: int | None = None,
    disparity: float = 0.8,
    stars: int = 0,
    seed: int = 1,
) -> dict[str, Path]:
    """Generate a search log whose live ranker marks women down, most of all in searches for engineers.

    It writes CSV, and returns the paths by their roles: `results`, `subjects`.

    Args:
        folder: Where to write the files.
        rows: The number of rows: one for each candidate of each query. Default: 12000.
        pool: How many candidates a query has on average. Default: 30.
        people: How many people the candidates are drawn from. By default, one for every eight rows.
        disparity: How far the live ranker marks women down, 0 to 1. At 0 it has no bias. Default:
            0.8.
        stars: How many more people, of either gender, are in many pools and always near the top.
            Default: 0.
        seed: The same seed gives the same result. Default: 1.
    """

def generate_applications(
    folder: str | os.PathLike[str],
    *,
    rows: int = 12000,
    requisitions: int | None = None,
    disparity: float = 0.35,
    layout: str = "columns",
    seed: int = 48,
) -> dict[str, Path]:
    """Generate job applications in five stages, whose even bottom line hides an uneven assessment.

    It writes CSV, and returns the paths by their roles: `data`.

    Args:
        folder: Where to write the files.
        rows: The number of applications. Default: 12000.
        requisitions: How many requisitions they are to. By default, one for every fifty
            applications.
        disparity: The share by which Black applicants' pass rate at the assessment is lower, 0 to
            0.9. The other stages make up for it. At 0 every stage is even. Default: 0.35.
        layout: A column for each stage, or the last stage reached and a status. One of: columns,
            reached. Default: columns.
        seed: The same seed gives the same result. Default: 48.
    """

def generate_payroll(
    folder: str | os.PathLike[str],
    *,
    rows: int = 2400,
    titles: int = 24,
    gap: float = 0.03,
    uniform: bool = False,
    seed: int = 1,
) -> dict[str, Path]:
    """Generate a payroll in which jobs account for most of the gap between women and men, but not all.

    It writes CSV, and returns the paths by their roles: `data`.

    Args:
        folder: Where to write the files.
        rows: The number of employees. Default: 2400.
        titles: How many job titles they hold. Default: 24.
        gap: The share by which women's base pay is lower, on average, than that of men with the
            same job title, grade, location and tenure, 0 to 0.3. Default: 0.03.
        uniform: Make the gap the same in every department, not three times as wide in Sales.
        seed: The same seed gives the same result. Default: 1.
    """
