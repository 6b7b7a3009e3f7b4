"""A reviewer's quarantine follows the words, under whatever name or from whomever they come."""

from django.db.models import Q, QuerySet

from apps.core.models import Artifact
from apps.core.reads.records import before_downloads
from apps.core.refusals import Withheld
from apps.knowledge.models import Item

# The scan may quarantine an item for its name alone, which says nothing of its words.
BY_A_REVIEWER = Q(label="quarantined", provenance__trust__assigned_by__startswith="review:")
HAS_WORDS = ~Q(text="", summary="", attached_text="")


def pass_on(outdated: QuerySet[Item], new: list[Item]) -> None:
    """To new items with the same words, and to the next version, or any small edit would undo it."""
    by = "provenance__trust__assigned_by"
    versions = outdated.filter(BY_A_REVIEWER).values_list("collection", "external_id", by)
    by_name = {row[:2]: row[2] for row in versions}
    alike = Item.objects.filter(BY_A_REVIEWER, HAS_WORDS, identity__in=[i.identity for i in new])
    by_words = dict(alike.values_list("identity", by))
    for item in new:
        review = by_name.get((item.collection_id, item.external_id)) or by_words.get(item.identity)
        if review:
            item.label = "quarantined"
            item.provenance["trust"].update(label=item.label, assigned_by=review)


def readable_twins(item: Item) -> QuerySet[Item]:
    twins = Item.objects.filter(HAS_WORDS, identity=item.identity).exclude(pk=item.pk)
    return twins.exclude(label="quarantined").defer("raw").order_by("id")


@before_downloads
def refuse_quarantined_bytes(artifact: Artifact) -> None:
    same = Item.objects.filter(BY_A_REVIEWER, provenance__hashes__raw=artifact.hash)
    if ref := same.values_list("ref", flat=True).first():
        raise Withheld("QUARANTINED", f"This file has the bytes of {ref}, which is quarantined.")
