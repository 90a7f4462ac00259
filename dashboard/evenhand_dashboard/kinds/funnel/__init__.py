"""The page of a funnel."""
