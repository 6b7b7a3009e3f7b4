"""Stream one archive file as numbered lines, each an entry or a problem."""

import codecs
import gzip
import itertools
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from apps.knowledge.readers import Unreadable, transcripts
from apps.knowledge.readers.entries import ADAPTER_SCHEMA, Entry, entry

LONGEST_LINE = 10 * 2**20
NOTE_ENDINGS, LINE_ENDINGS = (
    (".md", ".markdown", ".txt"),
    (".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz"),
)
LINES_TO_RECOGNISE = 200
OTHER_FORMAT = (
    "The archive cannot read this kind of file. Save its text as .txt or .md, "
    "or send records or a transcript as .jsonl."
)


@dataclass
class Line:
    number: int
    raw: bytes = b""
    entry: Entry | None = None
    # Where this kind of file comes from, in the envelope's words.
    origin: str = "external-service"
    problem: str = ""


def is_note(name: str) -> bool:
    return name.lower().endswith(NOTE_ENDINGS)


def read(file: IO[bytes], name: str, folder: str) -> Iterator[Line]:
    """`name` is the file's path within `folder`. Only a note's identity depends on them."""
    if is_note(name):
        yield from _note(file, name, folder)
        return
    first = next(_lines(file), None)
    if first and not (name.lower().endswith(LINE_ENDINGS) or first.raw.lstrip()[:1] in b"{["):
        yield Line(1, problem=OTHER_FORMAT)
        return
    transcript = _recognise(file)
    for line in _lines(file):
        try:
            if not line.problem:
                _read_line(line, transcript)
        except Unreadable as problem:
            line.problem = str(problem)
        except RecursionError:
            line.problem = "It is nested too deeply."
        yield line


def _read_line(line: Line, transcript: transcripts.Transcript | None) -> None:
    record = _parse(line.raw)
    if transcript and "schema" not in record:
        if not isinstance(record.get("type"), str):
            raise Unreadable("A transcript's line has a type.")
        record, line.origin = transcript.record(record), "agent-session"
    line.entry = entry(record)


def _parse(raw: bytes) -> dict[str, Any]:
    try:
        record = json.loads(raw.decode())
    except UnicodeDecodeError:
        raise Unreadable("It is not UTF-8 text.") from None
    except ValueError as error:
        raise Unreadable(
            f"It is not JSON: {getattr(error, 'msg', 'a number is too long')}. "
            "Each line must hold one whole record, and nothing else."
        ) from None
    if not isinstance(record, dict):
        raise Unreadable("It is not a JSON object. The file should hold one on each line.")
    return record


def _lines(file: IO[bytes]) -> Iterator[Line]:
    file.seek(0)
    is_gzip = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    stream: Any = gzip.GzipFile(fileobj=file, mode="rb") if is_gzip else file
    for number in itertools.count(1):
        try:
            if not (raw := stream.readline(LONGEST_LINE + 2)):
                return
            rest = raw
            while rest and not rest.endswith(b"\n"):
                rest = stream.readline(LONGEST_LINE)
        except OSError, EOFError, zlib.error:
            yield Line(number, problem="The gzip file is damaged or cut short from here on.")
            return
        raw = raw.removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n")
        if len(raw) > LONGEST_LINE:
            yield Line(number, problem=f"It is longer than {LONGEST_LINE // 2**20} MiB.")
        elif raw.strip():
            yield Line(number, raw)


def _recognise(file: IO[bytes]) -> transcripts.Transcript | None:
    """A transcript's first lines may not name its session, so look ahead for one that does."""
    found = None
    for line in itertools.islice(_lines(file), LINES_TO_RECOGNISE):
        try:
            record = _parse(line.raw)
        except Unreadable, RecursionError:
            continue
        if "schema" in record:
            break
        if harness := transcripts.harness_of(record):
            if session := transcripts.session_of(record):
                return transcripts.Transcript(harness, session)
            found = found or transcripts.Transcript(harness, transcripts.fingerprint(record))
    return found


def _note(file: IO[bytes], name: str, folder: str) -> Iterator[Line]:
    file.seek(0)
    raw = file.read(LONGEST_LINE + 1)
    try:
        if len(raw) > LONGEST_LINE:
            raise Unreadable(f"It is longer than {LONGEST_LINE // 2**20} MiB.")
        if b"\0" in raw:
            raise UnicodeError
        record = {
            "schema": ADAPTER_SCHEMA,
            "source": {"kind": "notes"},
            "collection": {"external_id": folder, "kind": "folder"},
            "item": {
                "external_id": name,
                "kind": "note",
                "text": raw.decode("utf-8-sig"),
                "metadata": {"file_path": name},
            },
        }
        if raw.removeprefix(codecs.BOM_UTF8).strip():
            yield Line(1, raw, entry(record), "workspace")
    except UnicodeError:
        yield Line(1, problem="It is not UTF-8 text. Save it as UTF-8.")
    except Unreadable as problem:
        yield Line(1, problem=str(problem))
