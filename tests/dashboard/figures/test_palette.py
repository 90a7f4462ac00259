MANY_GROUPS = "audit=network&by=field&by=region"


def lettered(analysis):
    return [swatch.label for swatch in analysis.palette.swatches if swatch.letter]


def test_past_ten_groups_the_rest_are_grey(examples):
    assert len(lettered(examples.analyse(MANY_GROUPS))) == 10


def test_once_a_group_is_pinned_only_it_has_a_colour(examples):
    assert lettered(examples.analyse(f'{MANY_GROUPS}&pin=["sales","west"]')) == ["sales · west"]
