"""Whatever a release offered to programs is still offered. More may be added."""

import pytest

from tests.interface.surface.describe import pinned, surface

SORTS = sorted({line.split()[0] for line in pinned()})


@pytest.fixture(scope="module")
def offered(tmp_path_factory):
    return surface(tmp_path_factory.mktemp("surface"))


@pytest.mark.slow
@pytest.mark.parametrize("sort", SORTS)
def test_nothing_that_was_released_has_gone(offered, sort):
    assert sorted(line for line in pinned() - offered if line.startswith(f"{sort} ")) == []
