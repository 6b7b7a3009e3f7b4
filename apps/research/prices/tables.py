"""Turn a workbook or a Parquet file into the CSV text that the one reader reads."""

import csv
import io
import zipfile
from datetime import date, time
from typing import Any

from apps.research.prices import Unreadable
from apps.research.prices.layout import LARGEST_TEXT

MOST_VALUES = 30_000_000
TOO_LARGE = f"Unpacked, the file holds more than {LARGEST_TEXT // 2**20} MB. Split it."


def as_text(content: bytes) -> dict[str, bytes]:
    """Each sheet that holds anything, by name. A file of any other kind is one unnamed sheet."""
    if content.startswith(b"PAR1"):
        return {"": _parquet(content)}
    return _workbook(content) if content.startswith(b"PK\x03\x04") else {"": content}


def _parquet(content: bytes) -> bytes:
    import pyarrow
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(content))
        if file.metadata.num_rows * file.metadata.num_columns > MOST_VALUES:
            raise Unreadable(f"The file holds more than {MOST_VALUES:,} values. Split it.")
        table = file.read().to_pandas()
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise Unreadable("The Parquet file is damaged or cut short.") from error
    is_row_number = table.index.names == [None] and table.index.dtype.kind in "iu"
    return table.to_csv(index=not is_row_number).encode()


def _workbook(content: bytes) -> dict[str, bytes]:
    import python_calamine

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
            > LARGEST_TEXT
        ):
            raise Unreadable(TOO_LARGE)
        book = python_calamine.load_workbook(io.BytesIO(content))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in book.sheet_names
        }
    except (zipfile.BadZipFile, python_calamine.CalamineError) as error:
        raise Unreadable("This is not a whole xlsx workbook. If it is a zip, unpack it.") from error
    return {name: _csv(rows) for name, rows in sheets.items() if rows} or {"": b""}


def _csv(rows: list[list[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _cell(value: Any) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    # A workbook keeps every number as a float, 20240102 included.
    return (
        str(value).removesuffix(".0") if isinstance(value, float) else " ".join(str(value).split())
    )
