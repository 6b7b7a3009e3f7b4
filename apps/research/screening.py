"""Look for prior art before a hypothesis is registered. A near-duplicate joins its twin's family."""

import hashlib

from apps.core.acting import software
from apps.core.models import Citation
from apps.knowledge.models.gists import keep_gists
from apps.knowledge.prior_art import Precedent, prior_art
from apps.research.engine.spec import FORMULAS, Spec
from apps.research.models import Dataset, Hypothesis, Registration, Screening

# By words alone, so that a hypothesis's family never depends on whether the model was there.
NEAR_DUPLICATE_FROM = 0.85
# A design waits no longer than this for the model to load.
PATIENCE_SECONDS = 2
OPENING = "^.{0,250}[^[:space:]]*"
DESIGNED = ", ".join(f"nullif(r.spec->>'{name}', '')" for name in (*FORMULAS, "instructions"))

keep_gists(
    Hypothesis,
    title="claim",
    # The designs come before the rest of a long rationale, since the model reads only so far.
    body=f"""concat_ws(' ', substring(rationale FROM '{OPENING}'), (
        SELECT string_agg(DISTINCT concat_ws(' ', d.name, {DESIGNED}), ' ')
        FROM research_registration r JOIN research_dataset d ON d.id = r.dataset_id
        WHERE r.hypothesis_id = t.id AND r.attempt IS NOT NULL),
        nullif(regexp_replace(rationale, '{OPENING}', ''), ''))""",
    columns="claim rationale",
    added_to_by=(Registration, "hypothesis_id"),
)


def shape_of(spec: Spec) -> str:
    return hashlib.sha256((spec.shape or spec.instructions).encode()).hexdigest()


def look(
    hypothesis: Hypothesis, spec: Spec, dataset: Dataset
) -> tuple[list[Precedent], Hypothesis | None]:
    """What resembles it, and a tested hypothesis that it repeats: in its formulas or in its words."""
    art = prior_art(software("runtime"), hypothesis.claim, patience=PATIENCE_SECONDS)
    found = [each for each in art if each.is_close and each.entity != hypothesis]
    tested = Registration.objects.filter(attempt__isnull=False).exclude(hypothesis=hypothesis)
    alike = [pk for pk, share in art.shared_words.items() if share >= NEAR_DUPLICATE_FROM]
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
