from apps.core.models import Artifact, Principal
from apps.core.writes.actions import action
from apps.core.writes.inputs import File, Input


class StoreArtifact(Input):
    file: File


@action("Store a file", needs="core.Artifact:add")
def store_artifact(actor: Principal, data: StoreArtifact) -> Artifact:
    """Keep a file under its SHA-256, so that records can cite it. The whole company can read it."""
    return Artifact.store(data.file.content, Artifact.Kind.UPLOAD, data.file.name)
