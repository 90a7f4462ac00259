import pytest


@pytest.fixture(scope="module")
def result(examples):
    return examples.audit("network").groups("gender")


@pytest.fixture(scope="module")
def figure(result):
    return result.plot()


def test_a_figure_has_the_tables_numbers(result, figure):
    assert list(figure.data[0].x) == [row["selection_rate"] for row in result]


def test_a_figure_has_no_upload_button(figure):
    assert '"showSendToCloud": false' in figure.to_html(include_plotlyjs=False)


def test_users_text_stays_text_in_a_table(examples):
    assert "&lt;img" in examples.audit("odd").groups()._repr_html_()
