import json

import numpy as np
import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from apps.core.reads import inbox
from apps.research import importer
from apps.research.actions.data import confirm_upload, discard_upload, reread_upload, upload_prices
from apps.research.models import Dataset, PriceUpload
from apps.research.prices import Unreadable
from tests.support import markets
from tests.support.cast import fresh, judged, prices, refused, registered, waiting, who
from tests.support.jobs import work


def upload(client, content, **more):
    file = SimpleUploadedFile("mine.csv", content)
    assert (
        client.post("/do/upload_prices/", {"desk": "DSK-0001", "files": file, **more}).status_code
        == 302
    )
    work()
    return PriceUpload.objects.latest("id")


def test_the_first_import_splits_forty_twenty_forty(db):
    calendar = Dataset.objects.get(name="noise").calendar
    assert [calendar[split] for split in ("TRAIN", "DEV", "SEALED")] == [600, 300, 600]
    assert 260 < calendar["periods_per_year"] < 262


def test_the_same_file_again_adds_nothing(db):
    assert prices("Noise", markets.closes()) == Dataset.objects.get(name="noise")


def test_newer_bars_make_a_version_with_the_same_window(db):
    first, longer = Dataset.objects.get(name="noise"), prices("noise", markets.closes(3000)[1500:])
    assert (longer.version, longer.rows, longer.window) == (2, 3000, first.window)
    assert longer.open_bars == first.open_bars


def test_renaming_rescaling_or_extending_prices_does_not_unseal_them(db, sql):
    first = Dataset.objects.get(name="edge")
    disguised = prices("other", markets.closes(4000, seed=2, momentum=0.5) * 7)
    assert disguised.window == first.window
    assert prices("unrelated", markets.closes(seed=6)).window != first.window
    assert [judged(dataset=name).sealed_query.number for name in ("edge", "other")] == [1, 2]
    with sql.refused("importer", "window_is_fixed_at_first_import"):
        sql.copy(first, name="again", window_id=Dataset.objects.get(name="noise").window_id)


def test_a_short_file_fixes_no_window_and_opens_no_bars(db):
    short = prices("short", markets.closes(100, seed=7))
    assert (short.window, short.open_bars) == (None, None)
    assert prices("short", markets.closes(1000, seed=7)).calendar["SEALED"] == 400


def test_an_upload_is_read_by_the_worker(browse):
    done = upload(browse("board"), markets.csv(markets.closes(seed=7)))
    assert (done.status, done.dataset.name, done.dataset.rows) == ("IMPORTED", "mine", 1500)
    assert done.files.get().content.sealed


def test_an_unreadable_upload_says_why_and_can_be_sent_again(browse):
    client, content = browse("board"), b"date,close\n04/03/2024,1\n"
    assert "cannot be told apart" in client.get(upload(client, content).get_absolute_url()).text
    assert len(inbox.Inbox(who("board"))) == 1
    again = reread_upload(who("board"), upload=PriceUpload.objects.get(), dates="DAY_FIRST")
    work()
    assert fresh(again).dataset.first.month == 3
    assert len(inbox.Inbox(who("board"))) == 0


def test_the_command_reports_in_json_and_a_dry_run_stores_nothing(command, tmp_path):
    (tmp_path / "a.csv").write_text("date,close\n2024-03-12,1.5\n2024-03-13,.\n")
    (tmp_path / "b.csv").write_text("date,close\n2024-03-14,2.5\n")
    arguments = ["import_prices", tmp_path, "--desk", "fx", "--dataset", "pair", "--json"]
    assert json.loads(command.run(*arguments, "--dry-run")) == {
        "rows": 2,
        "skipped": 1,
        "symbols": ["A", "B"],
        "first": "2024-03-12",
        "last": "2024-03-14",
        "first_close": 1.5,
        "last_close": 2.5,
        "warnings": ["Rows with no price, skipped: 1."],
    }
    assert not Dataset.objects.filter(name="pair").exists()
    assert json.loads(command.run(*arguments))["dataset"] == Dataset.objects.get(name="pair").ref
    assert "There is no" in command.run("import_prices", tmp_path / "c", "--desk", "FX", fails=True)


@pytest.mark.parametrize("label", ["right", "left"])
def test_resampling_prices_does_not_unseal_them(db, label):
    weekly = markets.closes(2000).resample("W-FRI", label=label).last()
    assert prices("weekly", weekly).window == Dataset.objects.get(name="noise").window


def test_prices_from_two_windows_cannot_share_a_dataset(db):
    both = pd.DataFrame({"a": markets.closes(), "b": markets.closes(seed=2, momentum=0.5)})
    with pytest.raises(Unreadable, match="import it separately"):
        prices("both", both)
    with pytest.raises(Unreadable, match="import it separately"):
        prices("noise", both["b"].rename("added"))


@pytest.mark.parametrize(
    ("second_source", "saying"),
    [
        (lambda closes: closes.shift(5, freq="h"), "counted twice"),
        (lambda closes: closes[700:] * 0.99, "whole history"),
        (lambda closes: closes.rename("copy"), "option “Symbol”"),
    ],
)
def test_two_sources_are_not_stitched_into_one_series(db, second_source, saying):
    with pytest.raises(Unreadable, match=saying):
        prices("noise", second_source(markets.closes()))


def test_a_gap_can_be_filled_and_a_whole_history_readjusted(db):
    closes = markets.closes(seed=12)
    prices("gappy", closes.drop(closes.index[400:450]))
    assert prices("gappy", closes[400:450]).rows == 1500
    assert "1,500" in prices("gappy", closes * 0.99).warnings[-1]


def test_an_upload_that_breaks_the_importer_does_not_wait_for_ever(browse, monkeypatch):
    monkeypatch.setattr(importer, "plan_import", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in upload(browse("board"), b"date,close\n2024-03-14,1").problem


def test_a_preview_stores_nothing_and_shows_no_sealed_price(browse):
    client, closes = browse("board"), markets.closes(seed=7)
    previewed = upload(client, markets.csv(closes), preview="on")
    assert previewed.status == "PREVIEWED" and not Dataset.objects.filter(name="mine").exists()
    page = client.get(previewed.get_absolute_url()).text
    assert "will be sealed for good" in page and str(closes.iloc[0]) in page
    assert str(closes.iloc[-1]) not in page + json.dumps(previewed.preview)
    assert waiting("board") == [(previewed.ref, "confirm_upload")]
    confirm_upload(who("board"), upload=previewed)
    work()
    assert (
        fresh(previewed).dataset.window.sealed_start.date().isoformat()
        == previewed.preview["cuts"]["sealed_start"]
    )


def test_only_its_sender_answers_a_preview_and_nothing_unconfirmed_is_imported(browse, sql):
    previewed = upload(browse("board"), markets.csv(markets.closes(seed=7)), preview="on")
    with sql.refused("intel", "answer_priceupload"):
        sql.update(previewed, confirmed=True)
    with sql.refused("board", "upload_says_how_it_ended"):
        sql.update(previewed, status="QUEUED")
        sql.become("importer")
        sql.update(previewed, status="IMPORTED", dataset_id=Dataset.objects.first())
    assert discard_upload(who("board"), upload=previewed).status == "DISCARDED"


def test_an_agent_sends_a_folder_and_then_its_new_bars(api):
    intel, both = api("intel"), {name: markets.closes(900, seed=ord(name)) for name in "ab"}

    def send(bars):
        files = [{"name": f"{n}.csv", "text": each[bars].to_csv()} for n, each in both.items()]
        sent = intel.act("upload_prices", desk="EQUITIES", name="pair", files=files)
        work()
        return intel.record(intel.record(sent["ref"])["dataset"])

    first, second = send(slice(800)), send(slice(790, None))
    assert (list(first["coverage"]), second["version"], second["rows"]) == (["A", "B"], 2, 1800)
    assert (second["window"], second["calendar"]["FORWARD"]) == (first["window"], 100)


def test_a_dataset_does_not_tell_what_happens_in_its_sealed_window(db):
    table = pd.DataFrame({name: markets.closes(seed=ord(name)) for name in "abc"})
    table.loc["2015-01-05":, "a"] /= 2
    table.loc["2014-06-02":, "b"] = table.loc["2011-06-01":, "c"] = None
    dataset = prices("three", table)
    assert dataset.delisted == ["C"]
    assert dataset.coverage["A"] == dataset.coverage["B"]
    assert "2015" not in str(dataset.warnings) and "told to the importer alone: 1" in str(
        dataset.warnings
    )


def test_a_few_days_of_minutes_keep_their_window(db):
    minutes = markets.closes(4000, seed=50).set_axis(
        pd.date_range("2024-03-04", periods=4000, freq="min", name="date")
    )
    assert prices("minutes", minutes[:2000]).window == prices("more minutes", minutes).window


def test_a_fund_of_bills_is_kept_out_of_a_universe(db):
    table = pd.DataFrame({name: markets.closes(seed=ord(name)) for name in "ab"})
    prices("funds", table.assign(bil=markets.closes(seed=3) ** 0.01 * 1.0001 ** np.arange(1500)))
    assert registered(dataset="funds").spec["symbols"] == ["A", "B"]
    with refused("INVALID_INPUT", "behaves like cash"):
        registered(dataset="funds", symbols=["a, bil"])


def test_the_command_names_its_flag_where_the_form_names_its_field(db, tmp_path):
    (file := tmp_path / "a.csv").write_text("date,close\n04/03/2024,1\n05/03/2024,2\n")
    with pytest.raises(CommandError, match="with --dates day-first or"):
        call_command("import_prices", file, desk="equities")
    upload = upload_prices(
        who("intel"), desk="EQUITIES", files=[{"name": "a.csv", "text": file.read_text()}]
    )
    work()
    assert "“Dates”" in fresh(upload).problem and "--" not in fresh(upload).problem
