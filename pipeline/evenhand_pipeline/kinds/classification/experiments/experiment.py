"""An experiment from start to finish: plan it, run its trials, and store a run for each data set."""

import logging

from evenhand_pipeline import cluster
from evenhand_pipeline.destination import Destination
from evenhand_pipeline.kinds.classification.experiments.audit import audit_names, draft_experiment
from evenhand_pipeline.kinds.classification.experiments.plan import read_plan
from evenhand_pipeline.kinds.classification.experiments.request import ExperimentRequest
from evenhand_pipeline.kinds.classification.experiments.running import run_trials
from evenhand_pipeline.kinds.classification.experiments.schedule import make_schedule
from evenhand_pipeline.reading import conventions, files

logger = logging.getLogger("evenhand")


def run_experiment(request: ExperimentRequest, destination: Destination) -> None:
    plan = read_plan(request)
    store = destination.store
    with conventions.following(plan.reading), cluster.using(request.scheduler):
        plan_files = []
        if request.spec is not None:
            plan_files.append(files.load(request.spec, "spec").as_input("plan"))
        schedule = make_schedule(plan)
        names = audit_names(destination.name, schedule)
        for name in names.values():
            store.catalog.check_name(name, "classification")

        try:
            results, resumed = run_trials(schedule, store.checkpoints)
        except KeyboardInterrupt:
            logger.warning("Interrupted. The finished trials are kept: run the same plan again to go on.")
            raise
        if resumed:
            logger.warning("Note: %s of %s trials were kept from an earlier attempt.", resumed, len(results))

        for name, draft in draft_experiment(schedule, results, names=names, plan_files=plan_files).items():
            destination.publish(draft, name)
    store.checkpoints.discard(results)
