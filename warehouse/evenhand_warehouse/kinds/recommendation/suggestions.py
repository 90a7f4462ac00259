"""What one model's suggestions of people give each person, for the group engine."""

from evenhand_warehouse.kinds.recommendation.outcomes import Lists


class Suggestions(Lists):
    """The measures of each person in an audit of links, under one model."""

    noun = "person"
    nouns = "people"
