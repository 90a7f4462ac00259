"""How few people a mark may stand for, where its place would tell of their own amounts."""

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.auth.sessions import visitor
from evenhand_dashboard.report.options import DEFAULT_SUPPRESS
from evenhand_warehouse.errors import EvenhandError, listing

FEW_PEOPLE = DEFAULT_SUPPRESS
MIN_GROUPS_OF_A_LIST = 20


def fewest_to_draw() -> int:
    """An analyst may list individuals, so nothing is kept from one. A link cannot lower it for a viewer."""
    return 1 if visitor().is_analyst else FEW_PEOPLE


def refuse_a_list_of_amounts(analysis: Analysis) -> None:
    """Refuses a viewer groups that are all but a list of people and their amounts, as start dates make."""
    if visitor().is_analyst or not analysis.run.manifest.models or analysis.outcomes.multiplier is None:
        return
    cells = analysis.table.cells
    are_few = cells.members < FEW_PEOPLE
    if are_few.sum() >= MIN_GROUPS_OF_A_LIST and 2 * cells.members[are_few].sum() > cells.members.sum():
        raise EvenhandError(
            f"By {listing(cells.attributes)}, most people are in groups of under {FEW_PEOPLE}, which would"
            " list their own amounts. Only an analyst may see that. Choose wider groups."
        )
