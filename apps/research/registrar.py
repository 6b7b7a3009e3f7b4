"""Lock a spec, and hand it to an engine."""

import hashlib
from dataclasses import asdict
from typing import Any

import rfc8785

from apps.core.acting import acting_as, software
from apps.core.jobs import defer
from apps.core.models import Principal
from apps.core.refusals import Invalid
from apps.research.engine.spec import Spec
from apps.research.models import Experiment, Progress, Registration
from apps.research.screening import shape_of


def register(spec: Spec, engine: Principal, **terms: Any) -> Registration:
    # Derived, so that nobody can ask for a lucky seed.
    seeded = rfc8785.dumps({**asdict(spec), "trials": 0, "company_trials": 0})
    with acting_as("registrar"):
        registration = Registration.objects.create(
            spec=asdict(spec),
            shape=shape_of(spec),
            seed_root=int(hashlib.sha256(seeded).hexdigest()[:12], 16),
            **terms,
        )
        registration.refresh_from_db(fields=["attempt"])
    with acting_as("runtime"):
        advance(registration, "SCREENED", "REGISTERED", "DESIGNED")
        queue_experiment(registration, engine)
    return registration


def advance(registration: Registration, *path: str) -> None:
    """Move the hypothesis along this path, if it stands at its start. Only a first design does."""
    hypothesis = registration.hypothesis
    if registration.attempt == 1 and hypothesis.lock().state == path[0]:
        for state in path[1:]:
            hypothesis.update(state=state)


def queue_experiment(registration: Registration, engine: Principal) -> Experiment:
    if engine.username == "engine" and not registration.design.has_formula:
        raise Invalid({"engine": "The built-in engine follows formulas, and this design has none."})
    experiment = Experiment.objects.create(registration=registration, engine=engine)
    Progress.objects.filter(experiment__registration=registration).delete()
    Progress.objects.create(experiment=experiment)
    hand_to_worker(experiment)
    return experiment


def hand_to_worker(experiment: Experiment, after_seconds: int = 0) -> None:
    """An outside engine finds its work in its inbox instead."""
    if experiment.is_a_workers:
        defer("run_experiment", experiment=experiment.pk, after_seconds=after_seconds)


def engine_for(original: Registration) -> Principal:
    """Whoever can run this design again."""
    return (
        software("engine")
        if original.design.has_formula
        else original.experiments.latest("id").engine
    )
