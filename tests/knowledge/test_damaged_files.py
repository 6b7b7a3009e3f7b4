"""Whatever is done to a file, its reader gives a sound result or a sentence."""

import io
import json
import random
from contextlib import suppress

from apps.core.provenance import envelope
from apps.knowledge.models import Item
from apps.knowledge.readers import Unreadable, corpora, files
from tests.knowledge.test_corpora import CSV, TOML
from tests.knowledge.test_envelope import VALID
from tests.support.archive import imported, record
from tests.support.mangling import mangled_bytes, mangled_json

FULL = record(
    item={
        "created_at": "2024-01-01T00:00:00Z",
        "tags": ["a"],
        "summary": "In short",
        "metadata": {"project": "p", "provenance": VALID},
    },
    actor={"external_id": "one", "type": "human", "name": "One"},
    links=[{"url": "https://example.invalid", "text": "Linked"}],
    relations=[{"type": "replies_to", "confidence": 0.5, "target": {"external_id": "zero"}}],
)


def test_an_envelope_is_judged_in_sentences_and_stricter_when_inbound():
    dice, refused = random.Random(1), 0
    for _ in range(3000):
        damaged = mangled_json(dice, VALID)
        own, inbound = envelope.errors(damaged), envelope.errors(damaged, inbound=True)
        assert all(each.endswith(".") for each in own)
        assert set(own) <= set(inbound)
        refused += bool(own)
    assert refused > 2000


def test_every_line_of_an_archive_file_is_an_entry_or_a_problem():
    dice, line = random.Random(2), json.dumps(FULL).encode()
    content = b"\n".join(mangled_bytes(dice, line) for _ in range(2000))
    read = list(files.read(io.BytesIO(content), "records.jsonl", "folder"))
    assert len(read) >= 2000
    assert all(bool(each.entry) != bool(each.problem) for each in read)


def test_no_damaged_record_stops_an_import_or_is_stored_without_a_valid_envelope(db):
    dice = random.Random(3)
    numbered = ({**FULL, "item": {**FULL["item"], "external_id": f"n{n}"}} for n in range(600))
    run = imported(*(mangled_json(dice, each) for each in numbered))
    assert run.status == "DONE"
    assert 150 < run.added == Item.objects.count()
    assert not [each.ref for each in Item.objects.all() if envelope.errors(each.provenance)]


def test_a_damaged_corpus_is_read_or_refused_and_nothing_else():
    dice, read = random.Random(4), 0
    for name, text in [("trials.toml", TOML), ("trials.csv", CSV)] * 700:
        with suppress(Unreadable):
            read += bool(corpora.read(name, mangled_bytes(dice, text.encode())))
    assert 0 < read < 1400
