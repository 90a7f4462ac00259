"""What an audit of stages will count, from its draft."""

from evenhand_pipeline.kinds.funnel.audit import draft_funnel
from evenhand_pipeline.kinds.funnel.request import FunnelRequest
from evenhand_pipeline.rehearsal import census_of
from evenhand_warehouse.errors import EvenhandError, listing
from evenhand_warehouse.kinds.funnel.facts import RunFacts
from evenhand_warehouse.messages import option
from evenhand_warehouse.requests.prompts import Census
from evenhand_warehouse.wording import percent


def census_of_stages(request: FunnelRequest) -> Census:
    """Counts those who passed each stage, and refuses an audit that would have no groups."""
    draft, journeys = draft_funnel(request)
    if not set(draft.attributes) - draft.derived:
        raise EvenhandError(
            f"No column is left to make groups of, such as sex or race. Add some to the file, or give"
            f" {option('attributes')}."
        )
    people = RunFacts(**draft.facts).people
    counts = [(len(draft.ids), f"applications, from {people:,} applicants" if people else "applications")]
    for stage, name in enumerate(journeys.stages):
        passed, decided = int(journeys.passed(stage).sum()), int(journeys.decided(stage).sum())
        did = f"passed “{name}”"
        if journeys.start:
            came_from = journeys.stages[stage - 1] if stage else journeys.start
            did = f"went from “{came_from}” to “{name}”"
        counts.append((passed, f"of {decided:,} {did} ({percent(passed / decided)})"))
    for code, reason in enumerate(journeys.reasons.names):
        counts.append((int((journeys.reasons.codes == code).sum()), f"left out: {reason}"))
    remarks = []
    if journeys.start and len(journeys.read) == 1:
        remarks.append(f"Everyone else who did not reach “{journeys.stages[-1]}” counts as rejected.")
    if journeys.start and request.positive:
        passing = listing(f"“{value}”" for value in request.positive)
        remarks.append(f"Those with {passing} count as having reached “{journeys.stages[-1]}”.")
    if journeys.reasons.names:
        remarks.append("Those who are left out still count at any stage that they are known to have passed.")
    return census_of(
        counts,
        attributes=draft.attributes,
        sensitive=draft.sensitive,
        notes=draft.provenance.notes,
        remarks=remarks,
    )
