import json

from apps.core.acting import acting_as
from apps.core.database.bulk import copy_in
from apps.core.models import Artifact, Principal
from apps.core.provenance.envelope import digest
from apps.core.refusals import Invalid, Refused
from apps.core.writes.actions import action
from apps.core.writes.inputs import File, Input, Line
from apps.knowledge.models import Corpus, CorpusTrial
from apps.knowledge.readers import Unreadable, corpora


class ImportCorpus(Input):
    name: Line
    """Whose trials these are. Each will carry this name."""
    file: File
    """TOML or CSV."""


@action("Import a corpus", needs="knowledge.Corpus:import")
def import_corpus(actor: Principal, data: ImportCorpus) -> Corpus:
    """Have the importer copy another organisation's trials, exactly as they were published."""
    try:
        published = corpora.read(data.file.name, data.file.content)
    except Unreadable as problem:
        raise Invalid({"file": str(problem)}) from problem
    # Of what it says, so that saving the file another way changes nothing.
    content_digest = digest(json.dumps(published.model_dump(mode="json"), sort_keys=True))
    if earlier := Corpus.objects.filter(name__iexact=data.name).first():
        if earlier.digest == content_digest:
            return earlier
        raise Refused(
            "CORPUS_CHANGED",
            "published_figures_stand",
            f"This differs from {earlier.ref}: its digest is {content_digest[:12]}, not "
            f"{earlier.digest[:12]}. Published figures are never replaced, so give it a new name.",
        )
    with acting_as("importer"):
        corpus = Corpus.objects.create(
            name=data.name,
            digest=content_digest,
            file=Artifact.store(data.file.content, "UPLOAD", data.file.name),
            period=published.period,
            entries=len(published.entries),
            documents=len({trial.source for trial in published.entries} - {""}),
            claimed_total=published.ledger_total_claimed,
            claimed_run=published.ledger_run_claimed,
            claimed_data_blocked=published.ledger_data_blocked_claimed,
            documented_total=sum(trial.trial_count for trial in published.entries),
            unallocated_reason=published.unallocated_reason,
        )
        copy_in(_trial(corpus, *each) for each in enumerate(published.entries, 1))
    return corpus


def _trial(corpus: Corpus, position: int, trial: corpora.Trial) -> CorpusTrial:
    stated = trial.model_dump(mode="json")
    known = {name: stated.pop(name) for name in corpora.Trial.model_fields}
    known.update(
        dsr_published=trial.dsr, dsr=float(trial.dsr.replace(",", ".")) if trial.dsr else None
    )
    return CorpusTrial(corpus=corpus, position=position, other=stated, **known)
