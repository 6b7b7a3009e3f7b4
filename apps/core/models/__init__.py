from apps.core.models.artifacts import Artifact
from apps.core.models.base import Entity, Ledgered, Part
from apps.core.models.citations import Citation
from apps.core.models.company import Company
from apps.core.models.credentials import Credential, SignInLink
from apps.core.models.ledger import Event, Refusal, Restoration
from apps.core.models.notices import Notice
from apps.core.models.principals import Grant, Membership, Principal
from apps.core.models.records import Record

__all__ = [
    "Artifact",
    "Citation",
    "Company",
    "Credential",
    "Entity",
    "Event",
    "Grant",
    "Ledgered",
    "Membership",
    "Notice",
    "Part",
    "Principal",
    "Record",
    "Refusal",
    "Restoration",
    "SignInLink",
]
