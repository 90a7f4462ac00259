"""What an experiment measures beside its models' predictions."""

from evenhand_warehouse.measures.declaration import Form, Measure

FIT_SECONDS = Measure(
    "fit_seconds",
    "Seconds to train",
    "The time to learn from the training rows, on one thread, with their encoding.",
    Form.SUMMARY,
    harm="high",
)
PREDICT_SECONDS = Measure(
    "predict_seconds", "Seconds to predict", "The time to predict a split's rows.", Form.SUMMARY, harm="high"
)
FRACTION = Measure(
    "fraction",
    "Training fraction",
    "The share of the training rows that a model learned from.",
    Form.SUMMARY,
    proportion=True,
)
TIMES = (FIT_SECONDS, PREDICT_SECONDS)
