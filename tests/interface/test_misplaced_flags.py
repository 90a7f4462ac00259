import pytest

from evenhand import EvenhandError
from evenhand.cli import create_app


@pytest.mark.parametrize(
    ("flag", "remedy"),
    [("--amount=bonus", "with --model"), ("--adverse", "is built, to: .*evenhand amounts")],
)
def test_a_flag_that_builds_an_audit_is_sent_where_it_belongs(flag, remedy):
    with pytest.raises(EvenhandError, match=remedy):
        create_app(only="groups")(["groups", "pay", flag])
