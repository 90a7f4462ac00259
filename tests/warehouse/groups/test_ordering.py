"""The order that values' text shows."""

import random
from itertools import pairwise

import pytest

from evenhand_warehouse.groups.ordering import in_order_shown
from evenhand_warehouse.groups.values import natural_order

ORDERED = [
    "under 10k|10k to 1M|1M to 10M|above 10M",
    "Less than 25|25 - 45|Greater than 45",
    "<25|25-34|35–64|65+",
    "≤ 9|10 to 99|≥ 100",
    "Under-18|18-64|Over-65",
    "17 and under|18 to 64|65 or older",
    "under -1.5|-1.5 to under -0.25|-0.25 to under 3|3 and over",
    "Less than $10,000|$10,000–$24,999|$25,000–$149,999|$150,000 or more",
    "up to 9 999 €|10 000 - 99 999 €|100 000 € and above",
    "0-500|500-1k|1-5k|10-50k|2m-900m|1bn+",
    "under ten thousand|ten thousand to one million|over one million",
    "900 thousand|2 million|1 billion",
    "None|Less than 6 months|6-12 months|1-2 years|More than 2 years",
    "0|1 child|2 children|3 or more children",
    "Age under 30|Age 30 to 49|Age 50+",
    "below 5%|5%-12.5%|over 12.5%",
    "(-0.5, 2.25]|(2.25, 2.5]|(2.5, 10.0]",
    "-10|-2|0.25|0.5|3",
    "5kg-10kg|10kg-20kg|over 20kg",
    "Grade 2|Grade 10",
    "v1.9|v1.11",
    "1.2|1.9|1.10",
    "January|February|April|December",
    "Jan|Feb|Sept|Oct",
    "Nov 2024|Dec 2024|Jan 2025",
    "Q4 2024|Q1 2025",
    "Mon|Tue|Fri|Sun",
    "Low|Medium|High",
    "very_low|low|high|very_high",
    "No risk|Low risk|High risk",
    "Strongly disagree|Disagree|Neutral|Agree|Strongly agree",
    "S|M|L|XL",
    "low|high|Other|Unknown",
    "under 30|30+|Prefer not to say",
    "30 seconds|2 minutes|1 hour",
    "before 1990|1990|1991-1999|2000 or later",
    "Daily|Weekly|Monthly|Never",
    "0|1 year of service|2-5 years of service",
]
IN_DOUBT = [
    "1st-4th|5th-6th|10th|Bachelors|Preschool",  # not all are amounts
    "500 g|2 kg",
    "10 cats|under 2 dogs",
    "1A|1B|2A",
    "1B|1K|2M",
    "under 500|1.000 to 2.000",  # the point may part thousands
    "1,5|1,25",
    "2024-12|2025-01",
    "not under 25|under 25",
    "low|high|north",
    "3|6 months|2 years",
    "F|M",
    "Asian|Other|White",
    "#|~|+",
    "~5|~10|~20",  # roughly, and not minus
    "minus 10|minus 5|3",
    "5 years|1 decade",
    "50 thousand|1 lakh",
    "500 kilobits|2 kilobytes",
    "May 2024|Q4 2024",
]


def naturally(values):
    return sorted(values, key=natural_order)


@pytest.mark.parametrize("values", ORDERED)
def test_values_come_in_the_order_that_their_text_shows(values):
    assert in_order_shown(naturally(values.split("|"))) == values.split("|")


@pytest.mark.parametrize("values", IN_DOUBT)
def test_values_whose_order_is_in_doubt_stay_as_they_came(values):
    both_ways = [values.split("|"), values.split("|")[::-1]]
    assert [in_order_shown(way) for way in both_ways] == both_ways


@pytest.mark.parametrize("seed", range(20))
def test_random_bands_are_ordered_by_their_edges(seed):
    draw = random.Random(seed)
    edges = [edge * 500 for edge in sorted(draw.sample(range(1, 400), 6))]
    spell = draw.choice(["{:,}".format, "${:,}".format, lambda edge: f"{edge / 1000:g}k", str])
    joiner = draw.choice(["-", " – ", " to "])
    bands = [joiner.join([spell(low), spell(high)]) for low, high in pairwise(edges)]
    bands = [f"less than {spell(edges[0])}", *bands, f"{spell(edges[-1])}+"]
    assert in_order_shown(draw.sample(bands, len(bands))) == bands


def test_any_text_is_ordered_without_loss():
    draw = random.Random(0)
    pieces = [
        "1",
        "25",
        ".5",
        ",000",
        "-",
        "–",
        "~",
        "#",
        " ",
        "k",
        "to",
        "under",
        "+",
        "(",
        "]",
        "year",
        "٣",
    ]
    for _ in range(2000):
        labels = list({"".join(draw.choices(pieces, k=draw.randint(1, 5))) for _ in range(2)})
        assert sorted(in_order_shown(labels)) == sorted(labels)
