import re

import pytest

from apps.audit.actions.records import resolve_audit_record
from apps.audit.proof import command
from apps.knowledge.actions.archive import review_item
from apps.research.models import Dataset
from tests.audit.test_records import filed
from tests.research.test_findings import evidence
from tests.support import archive
from tests.support.cast import finding, judged, who

PASSAGE = "Momentum pays in equities"


@pytest.fixture
def found(db):
    return finding(judged(dataset="edge").hypothesis, interpretation="It is **plainly** so")


def dossier(client, subject):
    return client.get(f"/audit/dossier/{subject.ref}/").getvalue().decode()


def printed(page):
    return page.partition("<main>")[2].partition("</main>")[0]


def test_it_and_the_findings_page_show_audit_records_against_all_that_they_print(
    found, browse, api
):
    design, viewer = found.registration, browse("viewer")
    mild = filed(found.hypothesis, severity="MINOR")
    settled = filed(design.verdict.effect, severity="CRITICAL")
    resolve_audit_record(who("auditor"), audit_record=settled, resolution="Fine")
    targets = (design.dataset, design, design.open_run, design.verdict)
    grave = [filed(each, severity="CRITICAL") for each in targets]
    filed(Dataset.objects.get(name="noise"))
    unresolved = [each.ref for each in (*grave, mild)]
    for page in (printed(dossier(viewer, found)), viewer.get(found.get_absolute_url()).text):
        assert [*dict.fromkeys(re.findall(r"AUD-\d+", page))] == [*unresolved, settled.ref]
    assert api("quant").record(found.ref)["audit_records"] == [*unresolved, settled.ref]
    warning = re.search('<p class="unresolved">.*', dossier(viewer, found))[0]
    assert re.findall(r"AUD-\d+", warning) == unresolved


def test_it_is_written_for_people(found, browse):
    page = printed(dossier(browse("viewer"), found))
    assert "<dt>signal</dt><dd>close &gt; lag(close, 1)</dd>" in page
    assert "<strong>plainly</strong>" in page and "<dd>Cleared the sealed bar</dd>" in page
    assert not re.search(r"[{}]|&quot;:|\dT\d\d:\d\d:\d\d[^\"]*<|\b\d\.\d+e[-+]\d", page)


def test_a_quarantined_passage_is_left_out_and_the_dossier_still_verifies(found, browse, tmp_path):
    item, auditor = archive.item(text=PASSAGE, label="reviewed"), browse("auditor")
    evidence(found, "SOURCED_CLAIM", item=item, passage=PASSAGE)
    doubted = filed(item)
    assert all(each in printed(dossier(auditor, found)) for each in (PASSAGE, doubted.ref))
    review_item(who("auditor"), item=item, label="quarantined", reason="Forged")
    page = dossier(auditor, found)
    assert PASSAGE not in page and "<dt>Passage</dt><dd>Withheld" in page

    (tmp_path / "dossier").write_text(page)
    for name in ("export", "anchor"):
        (tmp_path / name).write_bytes(auditor.get(f"/audit/{name}/").getvalue())
    assert PASSAGE not in (tmp_path / "export").read_text()
    given = (f"--{name}={tmp_path / name}" for name in ("anchor", "dossier"))
    command.main([str(tmp_path / "export"), *given])
