"""Look for prior art before a hypothesis is registered. A near-duplicate joins its twin's family."""

import hashlib

from apps.core.acting import software
from apps.core.models import Citation
from apps.knowledge.prior_art import Precedent, prior_art
from apps.research.engine.spec import Spec
from apps.research.models import Dataset, Hypothesis, Registration, Screening

NEAR_DUPLICATE_FROM = 0.85


def shape_of(spec: Spec) -> str:
    return hashlib.sha256((spec.shape or spec.instructions).encode()).hexdigest()


def look(
    hypothesis: Hypothesis, spec: Spec, dataset: Dataset
) -> tuple[list[Precedent], Hypothesis | None]:
    """What resembles it, and a tested hypothesis that it repeats: in its formulas or in its words."""
    found = [p for p in prior_art(software("runtime"), hypothesis.claim) if p.entity != hypothesis]
    tested = Registration.objects.filter(attempt__isnull=False).exclude(hypothesis=hypothesis)
    alike = [each.entity.pk for each in found if each.overlap >= NEAR_DUPLICATE_FROM]
    twin = (
        tested.filter(shape=shape_of(spec), dataset__window=dataset.window_id)
        .order_by("id")
        .first()
        or tested.filter(hypothesis__in=alike, hypothesis__desk=hypothesis.desk_id)
        .order_by("id")
        .first()
    )
    return found, twin.hypothesis if twin else None


def screen(hypothesis: Hypothesis, spec: Spec, dataset: Dataset) -> None:
    found, twin = look(hypothesis, spec, dataset)
    novelty = "NEAR_DUPLICATE" if twin else "RELATED" if found else "NOVEL"
    screening = Screening.objects.create(hypothesis=hypothesis, novelty=novelty, duplicate_of=twin)
    Citation.add(screening, [each.entity for each in found], "prior art")
    if twin and hypothesis.family_id == hypothesis.pk:
        Hypothesis.objects.filter(family=hypothesis).update(family=twin.family_id)
        hypothesis.family_id = twin.family_id
    hypothesis.update(state=Hypothesis.State.SCREENED)
