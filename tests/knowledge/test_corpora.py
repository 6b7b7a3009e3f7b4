import pytest

from apps.knowledge.actions.corpora import import_corpus
from apps.knowledge.models import Corpus, CorpusTrial
from tests.support.cast import fresh, refused, who

TOML = """
ledger_total_claimed = 1500
[unallocated]
reason = "Lost notebooks"
[[entries]]
hypothesis = "Oil trends"
trial_count = 1200
verdict = "REJECTED"
dsr = 0.990
dsr_n_trials = 40
[[entries]]
hypothesis = "Gold is seasonal"
trial_count = 100
"""
CSV = """hypothesis,trial_count,verdict,dsr,dsr_n_trials,ledger_total_claimed,reason
Oil trends,1200,REJECTED,0.990,40,1500,Lost notebooks
Gold is seasonal,100,,,,,
"""


def corpus(text=TOML, file="trials.toml", name="Old lab"):
    return fresh(
        import_corpus(who("board"), name=name, file={"name": file, "content": text.encode()})
    )


def test_figures_stand_as_published_with_the_remainder_and_its_reason(browse, api):
    old = corpus()
    assert (old.claimed_total, old.documented_total, old.unallocated) == (1500, 1300, 200)
    assert "Lost notebooks" in browse("viewer").get(old.get_absolute_url()).text
    trial = api("quant").record(CorpusTrial.objects.get(position=1).ref)
    assert (trial["dsr_published"], trial["dsr_n_trials"]) == ("0.990", 40)
    assert (trial["node"]["origin"], trial["node"]["corpus"]) == ("INHERITED", "Old lab")


@pytest.mark.parametrize(
    "saved",
    [
        CSV,
        "\ufeffOur trials\n\n" + CSV.replace("\n", "\r\n") + ",,,\r\n",
        CSV.replace(",", ";").replace("1200", "1.200").replace("trial_count", "Trial Count"),
        CSV.replace(",", "\t"),
    ],
)
def test_the_same_figures_in_any_form_are_the_same_corpus(db, saved):
    assert corpus() == corpus(saved, "trials.csv", "OLD LAB")


def test_a_changed_re_import_is_exposed_and_replaces_nothing(db):
    first = corpus()
    with refused("CORPUS_CHANGED", first.digest[:12]):
        corpus(TOML.replace("0.990", "0.99"))
    assert CorpusTrial.objects.count() == 2


@pytest.mark.parametrize(
    ("text", "file", "cause"),
    [
        (TOML.replace("dsr_n_trials = 40", ""), "a.toml", "Entry 1: dsr needs dsr_n_trials"),
        (TOML.replace("= 100\n", "= -1\n"), "a.toml", "Entry 2, trial_count"),
        ("entries = [", "a.toml", "not TOML"),
        (CSV.replace("100,", "many,"), "a.csv", "Line 3, trial_count"),
        (CSV.replace("Oil trends", "Oil, trends"), "a.csv", "Line 2 has more cells"),
        (CSV + "Total,1300\n", "a.csv", "Line 4 is a total"),
        (CSV.replace("0.990", "N/A"), "a.csv", "Line 2, dsr: 'N/A' is not a number"),
        ("a,b\n1,2\n", "a.csv", "No header"),
    ],
)
def test_a_bad_file_names_its_cause_and_stores_nothing(db, text, file, cause):
    with refused("INVALID_INPUT", cause):
        corpus(text, file)
    assert not Corpus.objects.exists()


def test_no_trial_can_be_slipped_into_a_corpus_or_changed(sql):
    corpus()
    trial = CorpusTrial.objects.first()
    with sql.refused("importer", "written_with_its_corpus"):
        sql.copy(trial, position=3)
    with sql.refused("importer", "corpustrial_is_immutable"):
        sql.update(trial, trial_count=1)
    assert sorted(CorpusTrial.objects.values_list("trial_count", flat=True)) == [100, 1200]


def test_a_toml_decimal_point_never_groups_thousands(db):
    toml = 'unallocated_reason = "Lost"\n[[entries]]\nhypothesis = "H"\ntrial_count = 12.000\nyears = 3'
    read = corpus(toml)
    assert (read.documented_total, read.unallocated_reason) == (12, "Lost")
    assert corpus("hypothesis,trial_count,years,reason\nH,12,3,Lost", "a.csv") == read


def test_raw_sql_cannot_state_a_total_that_the_entries_do_not_have(sql):
    first = corpus()
    with sql.refused("importer", "reconciliation_adds_up"):
        sql.copy(first, name="Another lab")
