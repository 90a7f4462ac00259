"""The section of the standard report that sets the models side by side."""

from typing import Any

from evenhand_dashboard.figures.trade_off import trade_off
from evenhand_dashboard.report.document import Section
from evenhand_dashboard.report.options import ReportOptions
from evenhand_warehouse.gate.remedy import base_of, remedy
from evenhand_warehouse.groups.comparison import compare, flag_warnings
from evenhand_warehouse.groups.outcomes import Outcomes
from evenhand_warehouse.kind import each_model, kind_of
from evenhand_warehouse.tables.models import format_models

MAX_MEASURES_OF_A_MODEL = 6


def models_sections(outcomes: Outcomes, options: ReportOptions) -> list[Section]:
    """Returns a section that sets the models side by side, with the choice among them if one is asked for."""
    run = outcomes.run
    noun = outcomes.model_noun
    title = f"{noun.capitalize()}s"
    wants_a_choice = bool(options.best or options.require)

    def no_choice(reason: str) -> list[Section]:
        if not wants_a_choice:
            return []
        return [Section(title, [f"No {noun} is chosen, and no rule is checked, since {reason}."])]

    if len(run.manifest.models) < 2:
        return no_choice("this audit has only one")
    if not kind_of(run).models_are_rivals:
        return no_choice("one cannot take the place of another")
    models = each_model(run, outcomes.question)
    compared = compare(models)
    if not (compared.quality and compared.fairness):
        return no_choice("these groups give no figures of quality and fairness to compare")

    quality, fairness = compared.axes()
    measures = [quality, fairness]
    paragraphs = [f"Every {noun} of the run, on the same groups. {kind_of(run).basis(run)}".strip()]
    if outcomes.question.controls:
        paragraphs.append("The figures, and any rules and choice, are unadjusted: they use no controls.")
    rules = []
    if wants_a_choice:
        base = base_of(run, outcomes.question, options.against)
        chosen = remedy(compared, best=options.best, require=options.require, base=base)
        costs = [difference.sentence for difference in chosen.differences(models)]
        paragraphs += [
            chosen.choice.answer,
            " ".join([chosen.against_the_base, *costs]),
            *chosen.left_open,
            *chosen.choice.doubts,
        ]
        measures += [measure for measure in chosen.choice.measures if measure in compared.measures]
        rules = chosen.rules
    measures = list(dict.fromkeys([*measures, *compared.shown]))[:MAX_MEASURES_OF_A_MODEL]
    section = Section(
        title,
        paragraphs=[paragraph for paragraph in paragraphs if paragraph],
        figures=[trade_off(compared, quality, fairness, rules)],
        tables=[format_models(compared, noun=noun, measures=measures)],
        notes=flag_warnings(compared.summaries),
        records=[_single_values(row) for row in compared.rows()],
    )
    return [section]


def _single_values(row: dict[str, Any]) -> dict[str, Any]:
    """Returns a row without the measures that have several parts, which no one cell can hold."""
    return {name: value for name, value in row.items() if not isinstance(value, dict)}
