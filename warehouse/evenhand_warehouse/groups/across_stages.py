"""What it takes to ask one question of the whole of a decision and of each of its stages."""

from collections.abc import Iterable, Mapping

from evenhand_warehouse.errors import listing
from evenhand_warehouse.groups.outcomes import Outcomes

STAGE = "stage"  # the field that names a row's stage. It is None for the whole.
WHOLE = "(all stages)"
NOBODY = "nobody was decided there"


def has_stages(outcomes: Outcomes) -> bool:
    """Returns whether a result must say which stage it is of."""
    return len(outcomes.stage_names) > 1


def covers_stages(outcomes: Outcomes) -> bool:
    """Returns whether the question is about the whole of several stages, and so about each of them too."""
    return has_stages(outcomes) and outcomes.stage is None


def by_name(whole: Outcomes) -> dict[str, Outcomes | None]:
    """Returns every stage of the whole, in order. One at which nobody was decided is None."""
    if len(whole.stage_names) == 1:
        return {whole.stage_names[0]: whole}
    stages: dict[str, Outcomes | None] = dict.fromkeys(whole.stage_names)
    return stages | {str(stage.stage): stage for stage in whole.stages}


def heading(outcomes: Outcomes) -> str:
    """Returns the heading of a result that covers any stages that the outcomes have."""
    if covers_stages(outcomes):
        return f"{outcomes.heading}, and each stage alone"
    return outcomes.heading


def label(stage: str | None, came_from: Mapping[str, str]) -> str:
    """Returns a stage, or the whole, as a table names it."""
    if stage is None:
        return WHOLE
    if stage in came_from:
        return f"{came_from[stage]} → {stage}"
    return stage


def briefly(outcomes: Outcomes) -> str:
    """Returns their stage as it follows a figure in a list: "at “exam”", or "at “exam → offer”"."""
    return f"at “{label(outcomes.stage, outcomes.came_from)}”"


def got_past(outcomes: Outcomes) -> str:
    """Returns the name of the stage that those who pass here leave behind."""
    stage = str(outcomes.stage)
    return outcomes.came_from.get(stage, stage)


def where(stages: Iterable[str | None], came_from: Mapping[str, str]) -> str:
    """Returns such as "at the stage “exam”". None is the whole, and `came_from` is that of the outcomes."""
    stages = list(dict.fromkeys(stages))
    names = [f"“{stage}”" for stage in stages if stage is not None and stage not in came_from]
    steps = [f"from “{came_from[stage]}” to “{stage}”" for stage in stages if stage and stage in came_from]
    places = [listing(steps)] if steps else []
    if names:
        places.append(f"at the {'stage' if len(names) == 1 else 'stages'} {listing(names)}")
    if None in stages:
        places.append("for the whole")
    return " and ".join(places)


def opening(stages: Iterable[str | None], came_from: Mapping[str, str]) -> str:
    """Returns the same as the start of a sentence."""
    words = where(stages, came_from)
    return words[0].upper() + words[1:]


def warnings_of(whole: Outcomes, by_stage: Mapping[str | None, Iterable[str]]) -> list[str]:
    """Returns each warning once. One that does not hold everywhere says where it does.

    Those on who is counted are the whole's alone, since they cover every stage.

    Args:
        whole: The outcomes of all the stages together.
        by_stage: The warnings of each stage that was looked at, and under None those of the whole.
    """
    of_who_is_counted = {warning for outcomes in (whole, *whole.stages) for warning in outcomes.warnings}
    stages_by_warning: dict[str, list[str | None]] = {}
    for stage, warnings in by_stage.items():
        for warning in dict.fromkeys(warnings):
            if warning not in of_who_is_counted:
                stages_by_warning.setdefault(warning, []).append(stage)

    placed = list(whole.warnings)
    for warning, stages in stages_by_warning.items():
        if len(stages) == len(by_stage):
            placed.append(warning)
        else:
            placed.append(f"{opening(stages, whole.came_from)}: {warning}")
    return placed
