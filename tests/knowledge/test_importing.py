import gzip
import io
import json

import pytest
from django.core.management import CommandError, call_command

from apps.knowledge import archiving
from apps.knowledge.actions.archive import review_item
from apps.knowledge.models import Actor, ArchiveImport, Collection, Item, Relation, Scan
from apps.knowledge.readers import files
from tests.support.archive import imported, item, lines, record, stored
from tests.support.cast import refused, who
from tests.support.jobs import work
from tests.support.sql import together


def run_command(path):
    printed = io.StringIO()
    call_command("import_archive", str(path), "--json", stdout=printed)
    return json.loads(printed.getvalue())


def test_a_record_is_kept_with_everything_that_came_with_it(db):
    whole = record(
        item={
            "created_at": "2024-03-01T10:00:00+01:00",
            "tags": ["trend", "trend", "fx"],
            "metadata": {"project": "alpha", "other": "only in the raw line"},
        },
        actor={"external_id": "u1", "type": "human", "name": "A poster"},
        artifacts=[{"path": "a.txt", "text": "An appendix"}],
        links=[{"url": "https://example.org/"}],
    )
    assert imported(whole).added == 1
    kept = stored()
    assert (kept.label, kept.tags, kept.metadata) == (
        "untrusted",
        ["trend", "fx"],
        {"project": "alpha"},
    )
    assert (bytes(kept.raw), kept.raw_ordinal) == (lines(whole), 1)
    assert kept.content()[:3] == ("Momentum pays in equities", "", "An appendix")
    assert kept.occurrences.get().occurred_at.isoformat() == "2024-03-01T09:00:00+00:00"
    assert sorted(each.kind for each in kept.attachments.all()) == ["file", "link"]
    assert (Actor.objects.get().name, kept.provenance["modality"]) == ("A poster", "human-written")


def test_a_second_import_adds_nothing_and_keeps_reviews(db):
    item(label="verified")
    same_file = imported(record(), name="renamed.jsonl")
    respaced = imported(record(text="Momentum  pays\nin equities"), record("two"))
    assert (same_file.added, same_file.unchanged) == (0, 1)
    assert (respaced.added, respaced.unchanged) == (1, 1)
    assert (stored().label, Scan.objects.count()) == ("verified", 2)


def test_changed_words_are_a_new_version_that_does_not_inherit_the_review(db):
    first = item(label="reviewed")
    second = item(text="Momentum does not pay")
    first.refresh_from_db()
    assert (first.superseded, first.label, second.label) == (True, "reviewed", "untrusted")
    assert first.content().text == "Momentum pays in equities"


def test_bad_lines_are_reported_by_number_and_good_ones_kept(db, monkeypatch):
    monkeypatch.setattr(files, "LONGEST_LINE", 2**20)
    bad = {
        b"{not json": "not JSON",
        b"[1]": "not a JSON object",
        b'{"a": "\xff"}': "not UTF-8",
        lines({**record(), "schema": "other"}): "schema",
        lines(record("")): "item.external_id",
        lines(record("late", item={"created_at": "soon"})): "item.created_at",
        b"[" * 100_000: "nested too deeply",
        lines(record("long", "x" * 3 * 2**20)): "longer than 1 MiB",
    }
    run = imported(record("first"), b"", *bad, record("last", "nul \0 and \ud800"))
    assert (run.status, run.added) == ("DONE", 2)
    for number, (warning, cause) in enumerate(zip(run.warnings, bad.values(), strict=True), 3):
        assert warning.startswith(f"records.jsonl line {number}: ")
        assert cause in warning
    assert stored("last").content().text == "nul \ufffd and \ufffd"


@pytest.mark.parametrize(
    "saved",
    [gzip.compress, lambda b: b"\xef\xbb\xbf" + b, lambda b: b.replace(b"\n", b"\r\n\r\n")],
)
def test_a_file_saved_another_way_holds_the_same_items(db, saved):
    imported(record(), record("two"))
    again = imported(saved(lines(record(), record("two"))))
    assert (again.added, again.unchanged, again.warnings) == (0, 2, [])


def test_a_relation_waits_for_its_target(db):
    imported(record("reply", relations=[{"type": "reply_to", "target_external_id": "one"}]))
    assert Relation.objects.get().target is None
    target = item()
    assert Relation.objects.get().target == target


def test_a_claude_code_transcript_is_one_collection(db):
    def line(uuid, role, *content):
        message = {"role": role, "content": list(content)}
        return {
            "type": role,
            "uuid": uuid,
            "sessionId": "s1",
            "cwd": "/w/alpha",
            "message": message,
        }

    run = imported(
        {"type": "summary", "summary": "Reading prices"},
        line("a", "user", {"type": "text", "text": "Read the prices"}),
        line("b", "assistant", {"type": "tool_use", "id": "t", "name": "Read", "input": {"n": 1}}),
        line("c", "user", {"type": "tool_result", "tool_use_id": "t", "content": "100.5"}),
    )
    assert (run.added, Collection.objects.get().external_id) == (4, "s1")
    assert stored("c").relations.get().target == stored("b")
    assert (stored("b").kind, stored("b").metadata["project"]) == ("tool_call", "alpha")
    assert stored("c").provenance["modality"] == "tool-output"


def test_a_codex_result_finds_its_call_even_if_it_comes_first(db):
    def line(**payload):
        return {"type": "response_item", "payload": payload}

    imported(
        {"type": "session_meta", "payload": {"id": "s2"}},
        line(type="function_call_output", call_id="c", output="done"),
        line(type="function_call", call_id="c", name="shell", arguments="ls"),
    )
    relation = Relation.objects.get()
    assert (relation.item.content().text, relation.target.content().text) == ("done", "shell\nls")


def test_a_folder_of_notes_is_read_again_only_where_it_changed(db, tmp_path):
    folder, outside = tmp_path / "notes", tmp_path / "secret.txt"
    (folder / "deep").mkdir(parents=True)
    outside.write_text("Not for the archive")
    (folder / "link.md").symlink_to(outside)
    for name in ("a.md", "deep/b.TXT", ".hidden.md", "picture.png"):
        (folder / name).write_text("The same words")
    assert run_command(folder)["added"] == 2
    (folder / "a.md").write_text("Other words")
    report = run_command(folder)
    assert (report["added"], report["unchanged"], Scan.objects.count()) == (1, 1, 3)
    assert stored("a.md").content().text == "Other words"


def test_an_interrupted_import_goes_on_from_its_last_batch(db, tmp_path, monkeypatch):
    path = tmp_path / "many.jsonl"
    path.write_bytes(lines(*(record(f"n{n}") for n in range(5))))
    monkeypatch.setattr(archiving, "BATCH_LINES", 2)
    insert, inserted = archiving._insert, []

    def interrupted_once(new):
        inserted.append(len(new))
        insert(new)
        if len(inserted) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(archiving, "_insert", interrupted_once)
    with pytest.raises((KeyboardInterrupt, CommandError, SystemExit)):
        run_command(path)
    assert (Item.objects.count(), ArchiveImport.objects.get().status) == (2, "FAILED")
    report = run_command(path)
    assert (report["added"], report["unchanged"], inserted) == (3, 2, [2, 2, 2, 1])


def test_two_imports_at_once_add_each_item_once(db, tmp_path):
    for name, order in (("a", range(50)), ("b", range(49, -1, -1))):
        (tmp_path / f"{name}.jsonl").write_bytes(lines(*(record(f"n{n}") for n in order)))
    reports = together([lambda n=n: run_command(tmp_path / f"{n}.jsonl") for n in "ab"])
    assert sorted(report["added"] for report in reports) == [0, 50]


def test_a_file_with_nothing_readable_fails(db, tmp_path):
    (tmp_path / "table.jsonl").write_text("a,b\n1,2\n")
    with pytest.raises(CommandError, match="No line could be read"):
        run_command(tmp_path / "table.jsonl")
    assert imported(b"a,b").status == "FAILED"


def test_only_entitled_principals_import_and_review(db):
    with refused("OUT_OF_SCOPE"):
        imported(record(), by="quant")
    with refused("OUT_OF_SCOPE"):
        review_item(who("quant"), item=item(), label="reviewed", reason="Suits me")


def test_a_note_that_goes_back_is_current_again_with_its_review(db, tmp_path):
    for words in ("five", "ten", "five"):
        (tmp_path / "a.md").write_text(words)
        report = run_command(tmp_path)
        if words == "five" and report["added"]:
            review_item(who("auditor"), item=stored("a.md"), label="reviewed", reason="Read it")
    assert (report["added"], report["unchanged"]) == (0, 1)
    assert (stored("a.md").content().text, stored("a.md").label) == ("five", "reviewed")


def test_folders_of_one_name_keep_their_own_notes(db, tmp_path):
    for project in ("alpha", "beta"):
        (tmp_path / project / "docs").mkdir(parents=True)
        (tmp_path / project / "docs/README.md").write_text(project)
        run_command(tmp_path / project / "docs")
    assert run_command(tmp_path / "alpha/docs/README.md")["added"] == 0
    assert Item.objects.filter(superseded=False).count() == 2


def test_a_changed_attachment_is_a_new_version(db):
    item(artifacts=[{"text": "Old"}])
    assert item(artifacts=[{"text": "New"}]).content().attached_text == "New"


def test_an_agent_imports_by_api_and_reads_the_outcome(api):
    intel = api("intel")
    sent = {"name": "found.jsonl", "text": lines(record(), b"{").decode()}
    run = intel.act("import_archive", file=sent)
    work()
    done = intel.record(run["ref"])
    assert (run["status"], done["status"], done["added"]) == ("RUNNING", "DONE", 1)
    assert done["warnings"][0].startswith("found.jsonl line 2")


def test_lines_that_were_first_taken_for_a_note_can_still_be_imported(db):
    assert imported(record("a"), record("b"), name="chat.txt").added == 1
    assert imported(record("a"), record("b"), name="chat.jsonl").added == 2


def test_a_command_that_fails_leaves_no_import_running(db, tmp_path, monkeypatch):
    (tmp_path / "note.md").write_text("Words")
    monkeypatch.setattr("apps.knowledge.readers.files.read", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        call_command("import_archive", str(tmp_path))
    assert ArchiveImport.objects.get().status == "FAILED"


def test_codex_says_each_message_once_in_its_speakers_name(db):
    def turn(number):
        def line(kind, **payload):
            return {"type": kind, "timestamp": f"2026-06-03T15:0{number}:00Z", "payload": payload}

        asked, answer = [{"text": "Go on"}], [{"text": f"Step {number}"}]
        return [
            line("turn_context", model="m", summary="none"),
            line("response_item", type="message", role="user", content=asked),
            line(
                "event_msg", type="item_completed", item={"type": "UserMessage", "content": asked}
            ),
            line(
                "event_msg", type="item_completed", item={"type": "AgentMessage", "content": answer}
            ),
            line("response_item", type="message", role="assistant", content=answer),
            line("event_msg", type="task_complete", last_agent_message=f"Step {number}"),
        ]

    assert (
        imported({"type": "session_meta", "payload": {"id": "s"}}, *turn(1), *turn(2)).added == 13
    )
    said = Item.objects.filter(kind="message").order_by("id").values_list("actor__name", "text")
    assert list(said) == [
        ("user", "Go on"),
        ("assistant", "Step 1"),
        ("user", "Go on"),
        ("assistant", "Step 2"),
    ]


def test_a_pdf_is_told_what_would_work(db):
    run = imported(b"%PDF-1.7", b"\xff\xfe", name="paper.pdf")
    (warning,) = run.warnings
    assert (run.status, "Save its text as .txt or .md" in warning) == ("FAILED", True)
