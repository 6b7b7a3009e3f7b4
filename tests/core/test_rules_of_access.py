"""Raw SQL against the rules on who gets in, who stays in charge, and what may be cited."""

from datetime import timedelta

from django.utils import timezone

from apps.audit.actions.reports import report_tool_call
from apps.core import keys
from apps.core.actions.people import remove_person
from apps.core.charters import SOFTWARE
from apps.knowledge.actions.archive import review_item
from tests.support import archive
from tests.support.cast import draft, invite, who


def secret():
    return {"token_hash": "a" * 64, "expires_at": timezone.now() + timedelta(days=1)}


def test_built_in_software_gets_no_credential_but_the_generalizers_own_key(sql):
    made = keys.generate()
    key = {"kind": "KEY", "thumbprint": made.thumbprint(), "public_key": made.as_dict(False)}
    token = {"kind": "TOKEN", "thumbprint": "", **secret()}
    for by, holder, credential in (
        *(("board", name, each) for name in SOFTWARE for each in (token, key)),
        ("runtime", "generalizer", token),
        ("runtime", "custodian", key),
    ):
        with sql.refused(by, "software_has_no_credential"):
            sql.insert("core_credential", principal_id=who(holder), **credential)
    with sql.as_("board"):
        sql.insert("core_credential", principal_id=who("quant"), **token)
    with sql.as_("runtime"):
        sql.insert("core_credential", principal_id=who("generalizer"), **key)


def test_only_an_active_person_gets_a_sign_in_link(sql):
    remove_person(who("board"), person="viewer")
    for holder in ("quant", "runtime", "viewer"):
        with sql.refused("board", "links_are_for_people"):
            sql.insert("core_signinlink", person_id=who(holder), **secret())
    with sql.as_("board"):
        sql.insert("core_signinlink", person_id=who("auditor"), **secret())


def test_an_operator_manages_people_alone_and_leaves_someone_in_charge(sql):
    for other in (who("quant"), who("engine")):
        with sql.refused("board", "operators_manage_people_only"):
            sql.copy(other, username="twin")
        with sql.refused("board", "operators_manage_people_only"):
            sql.update(other, is_active=False)
        with sql.refused("board", "operators_manage_people_only"):
            sql("DELETE FROM core_membership WHERE principal_id = %s", other)
    with sql.as_("board"):
        sql.update(who("viewer"), is_active=False)

    roles = who("board").memberships.order_by("group__name")
    for role in roles:
        with sql.refused("board", "someone_stays_in_charge"):
            sql("DELETE FROM core_membership WHERE id = %s", role)
    with sql.refused("board", "someone_stays_in_charge"):
        sql.update(who("board"), is_active=False)
    invite("second", "board", "operator")
    with sql.as_("second"):
        sql("DELETE FROM core_membership WHERE principal_id = %s", who("board"))


def test_a_citation_is_of_a_reviewed_item_or_of_what_was_really_read(api, sql):
    item, claim = archive.item(), draft()
    call = report_tool_call(who("lead-r"), tool="notebook", success=True)

    def cite(cited, role):
        # A citation is written together with its source.
        sql.insert("core_citation", source_id=sql.copy(call), role=role, cited_id=cited)

    with sql.refused("lead-r", "cited_item_is_reviewed"):
        cite(item, "evidence")
    review_item(who("auditor"), item=item, label="reviewed", reason="Read it")
    api("critic").record(claim.ref)
    with sql.refused("lead-r", "consulted_means_retrieved"):
        cite(claim, "consulted")
    api("lead-r").record(claim.ref)
    with sql.as_("lead-r"):
        cite(item, "evidence")
        cite(claim, "consulted")
