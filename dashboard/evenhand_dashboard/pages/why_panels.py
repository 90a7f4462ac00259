"""The panels that say what a gap goes with: the conclusion, each other attribute, and one's strata."""

from typing import Any

from evenhand_dashboard.analysis import Analysis
from evenhand_dashboard.figures.elements import Element, tag
from evenhand_dashboard.figures.gap_charts import both_in_each, gap_within_each
from evenhand_dashboard.figures.palette import key_of
from evenhand_dashboard.figures.rows import group_entry
from evenhand_dashboard.pages import medians
from evenhand_dashboard.pages.controls import label_of
from evenhand_dashboard.pages.group_panels import VERDICTS, evidence_link, unbroken, warning_notes
from evenhand_dashboard.pages.panels import Drawn, Panel
from evenhand_dashboard.pages.why_gap import about_the_gap, gap_of, pair_of, split_of
from evenhand_dashboard.state import Changes
from evenhand_warehouse.groups.sentences import at_its_stage
from evenhand_warehouse.groups.strength import Strength, Topic
from evenhand_warehouse.why import conclusion, decomposition_words, strata
from evenhand_warehouse.why.conclusion import Claim, Conclusion
from evenhand_warehouse.why.controls import Control, Controls, controls_of
from evenhand_warehouse.why.decomposition import CannotSplitError
from evenhand_warehouse.why.gap import Gap
from evenhand_warehouse.why.holding import Held, controls_held_alike
from evenhand_warehouse.why.stages import followed_by_stages, with_stages
from evenhand_warehouse.why.strata import Stratum

STRATA = "strata"  # the parameter that chooses whose strata are shown
MAX_STRATA_SHOWN = 40
OF_A_MEDIAN = "A gap between medians cannot be split into parts, as one between means can."
CONCLUSION_HELP = (
    "It is about one group against the reference group: the one that you choose or follow, or else the one"
    " that is most surely worse off. Each sentence links to the figures that it rests on.",
    "It says what a gap goes with. It cannot say what caused it, or whether that is fair. Of a gap that"
    " could be chance it gives no account.",
    "With controls, it says how much of the gap each accounts for when all are held constant at once.",
    "Where a decision is made in stages, it starts with the stage at which a gap arises. The panels below are"
    " of the whole until you choose a stage.",
)
CONTROLS_HELP = (
    "The first row is the group's value less the reference group's. Each other row is the same gap among"
    " those who share one more attribute, averaged over its values. Lines are 95% intervals, the solid rule"
    " is no gap, and the dashed one is the gap as a whole.",
    "A share of the gap is said to go only if the change is at least 5% and more than chance, allowing for"
    " every attribute that was tried. So the attribute must bear on the outcome, and the two groups must"
    " differ in it. The share is an estimate, and no surer than its row's interval.",
    "Nothing is said unless half of each group has someone to be compared with. An amount with many values is"
    " held alike in ten bands, which can leave some of its part in the gap.",
    "Where people recur or compete in pools, every test allows for that. A gap that differs between an"
    " attribute's values by more than chance is marked, and an attribute that only follows the order inside"
    " each pool accounts for nothing.",
    f"Choose attributes under “{label_of('within')}” to add them, or to hold several alike at once.",
)
STRATA_HELP = (
    "A gap goes with an attribute when the two groups are spread differently over its values, as the first"
    " bars show, and those values fare differently, as the second show. What is left is the difference"
    " between the two bars of each row.",
)


def small_strata_note(gap: Gap, shown: list[Stratum]) -> str:
    """Returns what the mark on some of a chart's figures means, if any has it."""
    min_size = gap.outcomes.question.min_size
    for stratum in shown:
        if any(0 < side.members < min_size for side in (stratum.own, stratum.other)):
            return f"* Rests on fewer than {min_size:,} {gap.outcomes.nouns}."
    return ""


def key_of_held(held: Held) -> str:
    """Returns its name in a link."""
    return " + ".join(held.attributes)


def _address_at_its_stage(analysis: Analysis, gap: Gap) -> str:
    changes: Changes = {"stage": gap.outcomes.stage, "group": key_of(gap.group)}
    if gap.table.reference is None:  # any that was named is too small there
        changes |= {"reference": None}
    return analysis.view.changed(changes).link


def _gap_by_another_attribute(analysis: Analysis) -> list[Element]:
    """Points to a stage's gap that Explore leads with, or an account of even groups would seem to deny it."""
    if not analysis.outcomes.stage_names or not analysis.findings:
        return []
    lead = analysis.findings[0]
    if lead.topic is not Topic.GAP or lead.strength is Strength.UNCLEAR or not (lead.group and lead.measure):
        return []
    if set(lead.group.attributes) <= set(analysis.table.cells.attributes):
        return []
    address = evidence_link(analysis, lead.group, lead.measure, stage=lead.stage, tab="why")
    sentence = f"A gap by an attribute that is not ticked is more than chance. {lead.gist}"
    return [tag("p", unbroken(sentence), " ", tag("a", "Explain that gap", href=address), classes="warning")]


def _after_controls(analysis: Analysis, gap: Gap) -> Conclusion:
    try:
        return decomposition_words.conclude(split_of(analysis, gap))
    except CannotSplitError as error:
        return Conclusion(str(error), gap)


class WhyPanels:
    """The three panels. A kind that knows more of its gaps has a subclass, with another `prefix` for ids."""

    def __init__(self, prefix: str = "") -> None:
        self.conclusion = Panel(
            f"{prefix}conclusion",
            "Conclusion",
            CONCLUSION_HELP,
            draw=self._draw_conclusion,
            numbers=self._conclusion_numbers,
            form="content",
            role="leading conclusion",
            follows=("group",),
            holds_controls=True,
        )
        self.controls = about_the_gap(
            f"{prefix}controls",
            "The gap among those alike",
            CONTROLS_HELP,
            draw=self._draw_controls,
            numbers=self._controls_numbers,
        )
        self.strata = about_the_gap(
            f"{prefix}strata",
            "Value by value",
            STRATA_HELP,
            draw=self._draw_strata,
            numbers=self._strata_numbers,
        )

    def controls_for(self, analysis: Analysis, gap: Gap) -> Controls:
        return analysis.remember(("controls", gap.row), lambda: controls_of(gap))

    def conclude(self, analysis: Analysis, gap: Gap) -> Conclusion:
        return conclusion.conclude(gap, self.controls_for(analysis, gap))

    def own_panel_of(self, analysis: Analysis, control: Control) -> str:
        """Returns the id of any other panel that shows a control's strata."""
        return ""

    def with_strata(self, analysis: Analysis, gap: Gap) -> list[Held]:
        """Returns what the panel of strata can show."""
        if analysis.question.controls:
            return controls_held_alike(analysis.outcomes)
        tried = self.controls_for(analysis, gap).all()
        return [control.held for control in tried if not self.own_panel_of(analysis, control)]

    def shown_in_strata(self, analysis: Analysis, gap: Gap) -> Held | None:
        """Returns the reader's choice, or what they compare within, or the attribute that tells most."""
        offered = {key_of_held(held): held for held in self.with_strata(analysis, gap)}
        singles = [key for key, held in offered.items() if len(held.attributes) == 1]
        for key in (analysis.view.text(STRATA), key_of_held(Held.exactly(*gap.asked_within)), *singles):
            if key in offered:
                return offered[key]
        return None

    # The conclusion.

    def _conclusion_of(self, analysis: Analysis) -> Conclusion:
        if medians.is_chosen(analysis):
            return Conclusion(OF_A_MEDIAN)
        gap = gap_of(analysis)
        if gap is None:
            return with_stages(conclusion.without_a_gap(analysis.table), analysis.table)
        is_chosen = analysis.palette.followed == gap.row
        if analysis.question.controls:
            return followed_by_stages(_after_controls(analysis, gap), analysis.table, is_chosen=is_chosen)
        return with_stages(self.conclude(analysis, gap), analysis.table, is_chosen=is_chosen)

    def _draw_conclusion(self, analysis: Analysis) -> Drawn:
        if medians.is_chosen(analysis):
            return Drawn(
                None, medians.way_to_the_mean(analysis, OF_A_MEDIAN, link="Explain the gap in means")
            )
        concluded = self._conclusion_of(analysis)
        gap = concluded.gap
        headline = tag("p", concluded.headline, classes="headline")
        elsewhere = _gap_by_another_attribute(analysis)
        if gap is None:
            return Drawn([*elsewhere, headline], warning_notes(analysis.table.warnings))
        words, tone = VERDICTS[gap.strength]
        if analysis.question.controls:
            words = f"Before controls: {words.lower()}"
        words = at_its_stage(gap.outcomes, words)  # or that of the whole would seem to clear every stage
        group, reference = map(group_entry, pair_of(analysis, gap))
        sides = tag(
            "p", group, " against ", reference, tag("span", words, classes=f"tag {tone}"), classes="sides"
        )
        claims = [tag("li", unbroken(gap.sentence))]
        claims += [self._claim(analysis, claim) for claim in concluded.claims]
        body = [sides, headline, tag("ul", claims, classes="claims")]
        if gap.aside:
            body.insert(0, tag("p", gap.aside, classes="warning"))
        return Drawn([*elsewhere, *body], [tag("p", concluded.caution), *warning_notes(self._warnings(gap))])

    def _warnings(self, gap: Gap) -> list[str]:
        """Returns the kind's own warnings. Those on other groups of the table are left to Explore."""
        outcomes = gap.outcomes
        controlled = gap.table.controlled
        return [
            *(controlled.warnings if controlled else ()),
            *outcomes.warnings,
            *outcomes.caveats([part.attribute for part in gap.table.cells.partitions]),
        ]

    def _claim(self, analysis: Analysis, claim: Claim) -> Element:
        if claim.at_stage:
            link = tag("a", "Explain that stage", href=_address_at_its_stage(analysis, claim.at_stage))
            return tag("li", unbroken(claim.sentence), " ", link)
        if not claim.evidence:
            return tag("li", unbroken(claim.sentence))
        panel = self.controls.name if claim.evidence == conclusion.CONTROLS else claim.evidence
        address = self.address_of_strata(analysis, claim.held) if claim.held else f"#{panel}"
        return tag("li", unbroken(claim.sentence), " ", tag("a", "See the figures", href=address))

    def address_of_strata(self, analysis: Analysis, held: Held) -> str:
        return f"{analysis.view.changed({STRATA: key_of_held(held)}).link}#{self.strata.name}"

    def _conclusion_numbers(self, analysis: Analysis) -> list[dict[str, Any]]:
        concluded = self._conclusion_of(analysis)
        about = {}
        if gap := concluded.gap:
            about = {"explained": gap.group.conditions, "reference": gap.reference.conditions}
        return [about | {"sentence": sentence} for sentence in concluded.sentences()]

    # Each other attribute.

    def _draw_controls(self, analysis: Analysis, gap: Gap) -> Drawn:
        if analysis.question.controls:  # the waterfall takes its place
            return Drawn(None)
        controls = self.controls_for(analysis, gap)
        notes = conclusion.what_was_not_tried(controls)
        if notes:
            notes.append(f"To try one, choose it under “{label_of('within')}”.")
        if not controls.singles:
            return Drawn(None, " ".join(notes))
        shown = self.shown_in_strata(analysis, gap)

        def link(control: Control) -> Element:
            held = control.held
            if panel := self.own_panel_of(analysis, control):
                return tag("a", held.name, href=f"#{panel}")
            address = self.address_of_strata(analysis, held)
            return tag("a", held.name, href=address, aria_current="true" if held == shown else None)

        swatch, _ = pair_of(analysis, gap)
        return Drawn(gap_within_each(gap, controls.all(), swatch, link), " ".join(notes))

    def _controls_numbers(self, analysis: Analysis, gap: Gap) -> list[dict[str, Any]]:
        records = [control.record() for control in self.controls_for(analysis, gap).all()]
        if not records:
            return []
        value, low, high = gap.difference
        whole = dict.fromkeys(records[0]) | {
            "difference": value,
            "difference_low": low,
            "difference_high": high,
            "p_adjusted": float(gap.compared.contrast.p_adjusted[0]),
            "group_compared": int(gap.sides[0].count),
            "reference_compared": int(gap.sides[1].count),
        }
        return [whole, *records]

    # One attribute's strata.

    def _strata_of(self, analysis: Analysis, gap: Gap, held: Held) -> list[Stratum]:
        """Returns the strata that hold anyone of the two groups."""
        readable = strata.for_reading(gap, held)
        every = analysis.remember((STRATA, gap.row, readable), lambda: strata.strata_of(gap, readable))
        return [stratum for stratum in every if stratum.own.count or stratum.other.count]

    def _draw_strata(self, analysis: Analysis, gap: Gap) -> Drawn:
        held = self.shown_in_strata(analysis, gap)
        if held is None:
            return Drawn(None)
        shown = self._strata_of(analysis, gap, held)
        notes = []
        if len(shown) > MAX_STRATA_SHOWN:
            notes.append(
                f"Of {len(shown):,} values, the {MAX_STRATA_SHOWN} commonest are shown. The CSV has all."
            )
            shown = sorted(shown, key=lambda stratum: -(stratum.own.share + stratum.other.share))
            shown = shown[:MAX_STRATA_SHOWN]
        if strata.for_reading(gap, held) != held:
            notes.append("Amounts are in bands here. The gap among those alike goes by exact values.")
        notes.append(small_strata_note(gap, shown))
        title = " and ".join(held.attributes)
        return Drawn(both_in_each(gap, shown, pair_of(analysis, gap), title=title), " ".join(notes).strip())

    def _strata_numbers(self, analysis: Analysis, gap: Gap) -> list[dict[str, Any]]:
        held = self.shown_in_strata(analysis, gap)
        if held is None:
            return []
        about = {"within": key_of_held(held), "measure": gap.measure.name}
        return [about | stratum.record() for stratum in self._strata_of(analysis, gap, held)]
