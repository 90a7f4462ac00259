def test_a_click_opens_a_model_with_the_what_if_that_it_was_drawn_with(examples):
    figure = examples.draw("trade-off", "audit=scored&by=team&tab=compare&model=s&threshold=0.2")
    opened = [trace["customdata"][0]["open"] for trace in figure["data"] if "customdata" in trace]
    assert opened == [{"model": "s", "threshold": 0.2}, {"model": "y", "threshold": None}]
