from apps.core.models import (
    Artifact,
    Company,
    Credential,
    Notice,
    Principal,
    Refusal,
    Restoration,
    SignInLink,
)
from apps.core.reads.listings import listing

listing(Company, "name set_up_at", "The company whose record this is.", featured="name")
listing(
    Principal,
    "name username kind is_active",
    "Everyone and everything that can write: people, agents and software.",
    start="invite_person",
    featured="name",
)
listing(SignInLink, "person created_by expires_at used_at", "One-time links, kept only as hashes.")
listing(
    Credential,
    "principal kind expires_at revoked_at created_by",
    "Tokens and signing keys for the API.",
    start="issue_token",
)
listing(Notice, "text about recipient read_at", "News of what you proposed.", featured="text")
listing(
    Refusal,
    "principal action code rule created_at",
    "Writes that a rule refused. Auditors see everyone's; others see their own.",
)
listing(
    Artifact,
    "name kind hash size sealed created_by",
    "Files, each kept under the SHA-256 of its bytes.",
    start="store_artifact",
    template="core/artifact.html",
    featured="name hash",
)
listing(Restoration, "last_event review created_at", "Restores from a backup.")
