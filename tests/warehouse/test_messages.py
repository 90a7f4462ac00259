import pickle

import pytest

from evenhand_dashboard.labels import naming_by_labels
from evenhand_warehouse.errors import EvenhandError
from evenhand_warehouse.messages import Message, Notes, as_key, as_keyword, naming_options, option, worded
from evenhand_warehouse.question import Question
from evenhand_warehouse.requests.command_line import naming_by_flags

TEXT = f"Give {option('min_size', 5)}, {option('where', 'age>=25')} or {option('by')}."


@pytest.mark.parametrize(
    ("naming", "shown"),
    [
        (as_keyword, 'Give min_size=5, where="age>=25" or by=.'),
        (as_key, 'Give min_size = 5, where = "age>=25" or by.'),
        (naming_by_flags(), 'Give --min-size 5, --where "age>=25" or --by.'),
        (
            naming_by_labels(Question.options().values()),
            "Give “Minimum group size” (5), “Filter” (age>=25) or “Group by”.",
        ),
    ],
)
def test_each_surface_names_options_in_its_own_way(naming, shown):
    with naming_options(naming):
        assert worded(TEXT) == shown


def test_users_text_that_looks_like_a_flag_stays_as_it_is():
    with naming_options(naming_by_labels(Question.options().values())):
        assert worded('There is no value "--by".') == 'There is no value "--by".'


def test_an_error_from_another_process_is_named_for_this_one():
    error = pickle.loads(pickle.dumps(EvenhandError(f"Give {option('by')}.")))
    with naming_options(naming_by_flags()):
        assert str(error) == "Give --by."


def test_a_message_knows_the_options_that_it_names():
    assert Message(f"{option('id')} was guessed.", advice=f"Give {option('by')}.").options == ["id", "by"]


def test_a_note_is_kept_once():
    notes = Notes()
    for text in "aba":
        notes.add(text)
    assert [note.text for note in notes] == ["a", "b"]


def test_a_page_names_no_flag_even_for_an_option_that_has_no_control():
    with naming_options(naming_by_labels([])):
        assert worded(f"See {option('fail_on')}.") == "See “Fail on”."
