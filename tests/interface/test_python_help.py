"""`help`, editors and the manual show every option, with its meaning."""

import inspect
import pydoc

import jedi
import pytest

import evenhand
from evenhand._verbs.groups import GroupsOptions
from evenhand_warehouse.asking import question_options
from evenhand_warehouse.messages import worded
from tools import generate


def public_functions():
    for name in evenhand.__all__:
        exported = getattr(evenhand, name)
        if inspect.isfunction(exported):
            yield exported
        else:
            members = inspect.getmembers(exported, inspect.isfunction)
            yield from (member for own_name, member in members if not own_name.startswith("_"))


def one_line(text):
    return " ".join(text.replace("|", " ").split())


@pytest.mark.parametrize("declared", question_options().values(), ids=lambda declared: declared.name)
def test_help_gives_the_meaning_of_each_option(declared):
    shown = one_line(pydoc.plain(pydoc.render_doc(evenhand.Audit.groups)))
    assert one_line(f"{declared.name}: {worded(declared.option.help)}") in shown


@pytest.mark.parametrize(
    "function", dict.fromkeys(public_functions()), ids=lambda function: function.__qualname__
)
def test_every_public_parameter_is_described(function):
    names = inspect.signature(function).parameters.keys() - {"self"}
    assert [name for name in names if f"{name}: " not in inspect.getdoc(function)] == []


@pytest.fixture(scope="module")
def signature_in_an_editor():
    """Jedi reads the source without running it, as editors do."""
    code = 'import evenhand\nevenhand.open()["a"].groups('
    project = jedi.Project(generate.ROOT, added_sys_path=[str(generate.ROOT)])
    [signature] = jedi.Script(code, project=project).get_signatures()
    return signature


@pytest.mark.slow
def test_an_editor_completes_every_option(signature_in_an_editor):
    options = {*question_options(), *GroupsOptions.options()}
    assert {parameter.name for parameter in signature_in_an_editor.params} == options


@pytest.mark.slow
def test_an_editor_shows_their_meanings(signature_in_an_editor):
    assert "min_size: Smaller groups are shown" in signature_in_an_editor.docstring()


@pytest.mark.parametrize(
    ("path", "written"), [(generate.STUB, generate.stub), (generate.PAGE, generate.page)]
)
def test_generated_files_are_current(path, written):
    assert path.read_text("utf-8") == written(), "Run: make generated"


def test_a_misspelt_keyword_gets_a_hint(store, warehouse):
    with pytest.raises(
        evenhand.EvenhandError, match=r'groups: there is no option "refrence"\. Did you mean reference='
    ):
        warehouse["hiring"].groups("sex", refrence="x")


def test_none_is_an_option_that_is_not_given(store, warehouse):
    audit = warehouse["hiring"]
    assert list(audit.groups("sex", min_size=None, where=None, top=None)) == list(audit.groups("sex"))
