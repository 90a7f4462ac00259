"""One model as written, spread into a model for each combination of its values."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import product

from evenhand_pipeline.specs import Spec

PLUS = r"(?<![0-9.][eE])\+"  # not that of 1e+3


def spread(spec: Spec, single: Collection[str]) -> list[Spec]:
    """`|` separates values to try. So does `+` for the `single` parameters, which cannot be lists."""
    values = {
        key: [part.strip() for part in re.split(rf"\||{PLUS}" if key.lower() in single else r"\|", text)]
        for key, text in spec.options.items()
    }
    varied = [key for key, tried in values.items() if len(tried) > 1]
    if not varied:
        return [spec]
    stem, shown = (spec.name, list(values)) if spec.label == spec.text else (spec.label, varied)
    return [
        replace(spec, options=options, label=f"{stem}:{','.join(f'{key}={options[key]}' for key in shown)}")
        for combination in product(*values.values())
        for options in [dict(zip(values, combination, strict=True))]
    ]
