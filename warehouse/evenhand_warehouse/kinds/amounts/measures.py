"""Measures of an amount. Their SQL reads `amount`, and a column for each band under its rate's name."""

from dataclasses import replace
from typing import Literal, NamedTuple, Self

from evenhand_warehouse.measures.declaration import Form, Measure

NOT_KNOWN = "no member's amount is known"
NOBODY_RECEIVES = "no member receives any"

MEAN = Measure(
    "mean",
    "Mean",
    "The sum of the group's amounts over its size.",
    form=Form.MEAN,
    value="amount",
    harm="low",
    undefined=NOT_KNOWN,
)
MEDIAN = Measure(
    "median",
    "Median",
    "The amount in the middle of the group: half have less, and half have more.",
    form=Form.MEDIAN,
    value="amount",
    harm="low",
    undefined=NOT_KNOWN,
)
RECEIVING = Measure(
    "receiving",
    "Share who receive any",
    "The share of the group whose amount is above 0.",
    form=Form.RATE,
    value="amount > 0",
    harm="low",
    undefined=NOT_KNOWN,
)
MEAN_RECEIVED = Measure(
    "mean_received",
    "Mean, if any",
    "The mean among those whose amount is above 0.",
    form=Form.MEAN,
    value="CASE WHEN amount > 0 THEN amount END",
    harm="low",
    undefined=NOBODY_RECEIVES,
    never_negative=True,
)
MEDIAN_RECEIVED = replace(
    MEAN_RECEIVED,
    name="median_received",
    title="Median, if any",
    meaning="The median among those whose amount is above 0.",
    form=Form.MEDIAN,
)
OF_VARIABLE_PAY = (RECEIVING, MEAN_RECEIVED, MEDIAN_RECEIVED)


class Band(NamedTuple):
    """One quarter of everyone, in order of their amounts.

    Attributes:
        words: Its name in a sentence, such as "lower middle".
        rate: The share of a group that is in it, which can be tested as any rate can.
        share: A group's share of it.
        p_value: The test of that share against the group's share of everyone.
    """

    words: str
    rate: Measure
    share: Measure
    p_value: Measure

    @classmethod
    def named(cls, words: str, harm: Literal["low", "high"] | None) -> Self:
        name = f"{words.replace(' ', '_')}_quartile"
        rate = Measure(
            f"in_{name}",
            f"Share in the {words} quartile",
            f"The share of the group that is in the {words} quarter of everyone, in order of their amounts.",
            form=Form.RATE,
            value=f"in_{name}",
            harm=harm,
            undefined=NOT_KNOWN,
            shared_out=True,
        )
        share = Measure(
            f"share_of_{name}",
            f"Share of the {words} quartile",
            f"The group's share of the {words} quarter of everyone, in order of their amounts.",
            form=Form.WHOLE,
            harm=harm,
            undefined="nobody's amount is known",
            proportion=True,
        )
        p_value = Measure(
            f"{share.name}_p_adjusted",
            f"p, {words} quartile",
            "How often chance alone would put some group's share of some band this far from its share of"
            " everyone.",
            form=Form.P_VALUE,
            undefined="the group is small or incomplete, or there is nobody else",
            no_rule_because=f"a p-value says nothing of a gap's size. Put the rule on {rate.name}",
        )
        return cls(words, rate, share, p_value)


BANDS = (
    Band.named("lower", harm="high"),
    Band.named("lower middle", harm=None),
    Band.named("upper middle", harm=None),
    Band.named("upper", harm="low"),
)
SHARE_OF_EVERYONE = Measure(
    "share_of_everyone",
    "Share of everyone",
    "The group's share of all whose amount is known. With no gap, it would have that share of each band.",
    form=Form.SHARE,
    value="amount * 0 + 1",
    undefined="nobody's amount is known",
)
OF_BANDS = (
    *(band.rate for band in BANDS),
    SHARE_OF_EVERYONE,
    *(band.share for band in BANDS),
    *(band.p_value for band in BANDS),
)
GROUP_MEASURES = (MEAN, MEDIAN, *OF_VARIABLE_PAY, *OF_BANDS)
