import pytest

from evenhand_warehouse.messages import naming_options
from evenhand_warehouse.store.plain_notes import from_plain_text

PRIVATE = [
    "hired is positive for everyone.",
    "hired is negative for everyone.",
    "Groups too small to stratify were pooled for the split only (3 rows): a, b.",
]
PUBLIC = [
    "The features of data1 are: race, age.",
    'The column "for everyone." was left out.',
    "log.csv: every row counts as a positive. To go by rating, give --min-rating.",
    "log.csv: the split falls among equal times. If they are only dates, give finer ones, or --split random.",
    "edges.csv: its first line is a header. If it is an edge, give --source 0 --target 1.",
]


def as_flag(mention):
    flag = "--" + mention.name.replace("_", "-")
    return flag if mention.value is None else f"{flag} {mention.value}"


@pytest.mark.parametrize("note", PRIVATE)
def test_a_note_on_outcomes_is_private(note):
    assert from_plain_text(note).private


@pytest.mark.parametrize("note", PUBLIC)
def test_any_other_note_is_not(note):
    assert not from_plain_text(note).private


@pytest.mark.parametrize("note", PRIVATE + PUBLIC)
def test_a_note_reads_on_the_command_line_as_it_was_stored(note):
    with naming_options(as_flag):
        assert str(from_plain_text(note)) == note


def test_a_last_sentence_that_names_a_flag_is_advice():
    note = from_plain_text("Every row counts. To go by rating, give --min-rating.")
    assert note.text == "Every row counts."


def test_a_flag_and_its_value_read_as_a_keyword_in_python():
    assert str(from_plain_text("Give times, or --split random.")) == 'Give times, or split="random".'


def test_quoted_text_is_never_taken_for_a_flag():
    assert from_plain_text('The column "--id" is empty.').options == []
