"""What the standard report of a decision in stages must not tell of the hidden."""

from tests.dashboard.report.applications import STAGES, composed, said, two_stages


def test_how_far_the_hidden_got_changes_nothing_that_is_printed(shared):
    def printed(passed, promoted):
        counts = [("a", 60, 40, 20), ("b", 60, 40, 25), ("c", 3, passed, promoted), ("d", 15, 10, 5)]
        audit = shared.funnel("how_far", data=two_stages(["race"], counts), stages=STAGES)
        report = composed(audit, "standard", by="race")
        return report.alerts, said(part for part in report.sections if not part.commands)

    assert printed(0, 0) == printed(2, 1)
