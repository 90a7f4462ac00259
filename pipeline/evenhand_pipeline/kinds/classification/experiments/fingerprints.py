"""Digests that change whenever a trial's result could, so that no stale checkpoint is ever used."""

import hashlib
import json
import re
import sys
import sysconfig
from pathlib import Path
from typing import Any

import cloudpickle

from evenhand_pipeline.kinds.classification.experiments.candidates import Candidate
from evenhand_pipeline.kinds.classification.experiments.examples import Examples
from evenhand_pipeline.kinds.classification.experiments.plan import Plan
from evenhand_pipeline.kinds.classification.experiments.trial import Material
from evenhand_warehouse.errors import EvenhandError

CLASS_TAG = rb"\x8c [0-9a-f]{32}"  # cloudpickle gives each class a random one in each process


def digest(*parts: Any) -> str:
    return _sha256(json.dumps(parts, sort_keys=True, default=str).encode())


def of_data(examples: Examples, material: Material, plan: Plan) -> str:
    """Returns a digest of a data set, and of how it is read, split and measured."""
    splitter = material.splitter
    return digest(
        [table.sha256 for table in examples.inputs],
        examples.source.options.recorded(),
        plan.reading.model_dump(),
        _sha256(splitter.strata.tobytes()),
        splitter.folds,
        splitter.holdout,
        material.task,
        material.min_size,
        material.gap_groups["test"].tolist(),
    )


def of_model(candidate: Candidate) -> str:
    """Returns a digest of a model. The user's own is known by its code too."""
    try:
        cloudpickle.dumps((candidate.learner, candidate.base))
    except Exception as error:
        raise EvenhandError(
            f"{candidate.place} cannot be sent to another process ({error}). Give its class, or its import"
            " path."
        ) from error
    identity = (candidate.label, candidate.method, candidate.parameters)
    if not candidate.own_models:
        return digest(*identity, repr(candidate.base))
    pickled = re.sub(CLASS_TAG, b"", cloudpickle.dumps(candidate.own_models))
    return digest(*identity, _sha256(pickled), _hashes_of_own_code())


def _hashes_of_own_code() -> list[str]:
    """Returns a hash of each file that has been imported and is no library's."""
    python_folders = (sysconfig.get_path("stdlib"), sysconfig.get_path("scripts"))
    paths = set()
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")  # getattr would wake a lazy module
        if name.startswith("evenhand") or not isinstance(file, str):
            continue
        if "-packages" not in file and not file.startswith(python_folders):
            paths.add(Path(file))
    return sorted(_sha256(path.read_bytes()) for path in paths if path.is_file())


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
