from apps.core.models import Principal, Restoration
from apps.core.writes.actions import action
from apps.core.writes.inputs import Input, Prose


class ReviewRestoration(Input):
    restoration: Restoration
    review: Prose
    """What you checked. Whatever was revoked or deactivated after the backup is live again, and
    sealed queries made since are no longer counted."""


@action("Review and release", needs="core.Restoration:review", on="restoration")
def review_restoration(actor: Principal, data: ReviewRestoration) -> Restoration:
    """Let tokens, keys and passwords work again, and experiments run."""
    return data.restoration.update(review=data.review)
