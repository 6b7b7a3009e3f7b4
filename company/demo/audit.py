from apps.audit.actions.records import answer_audit_record, file_audit_record, resolve_audit_record
from apps.research.models import Dataset, Hypothesis
from company.demo.cast import who


def file_records() -> None:
    oil = Dataset.objects.get(desk__code="COMMODITIES")
    spot = file_audit_record(
        who("audit"),
        target=oil,
        severity="MAJOR",
        respondent="intel",
        finding="These are spot prices, which nobody can hold. A futures position also gains "
        "or loses on each roll.",
        evidence=list(Hypothesis.objects.filter(desk=oil.desk, verdict__isnull=False)),
    )
    answer_audit_record(
        who("intel"),
        audit_record=spot,
        response="Agreed. The verdicts on this desk speak of the spot series only, and I am "
        "looking for a source of futures prices.",
    )
    resolve_audit_record(
        who("audit"), audit_record=spot, resolution="Accepted as a stated limit of the data."
    )
    index = Dataset.objects.get(name="S&P 500")
    dividends = file_audit_record(
        who("auditor"),
        target=index,
        severity="MINOR",
        respondent="intel",
        finding="The index leaves out dividends, which flatters any rule that is often out of "
        "the market.",
    )
    answer_audit_record(
        who("intel"),
        audit_record=dividends,
        response="True of the raw return. The effect is measured with the benchmark removed, "
        "which takes out most of a steady yield.",
    )
    file_audit_record(
        who("audit"),
        target=Hypothesis.objects.filter(parent__isnull=False).earliest("id"),
        severity="MINOR",
        finding="This idea was chosen after its parent's DEV results were known. Say what else "
        "was considered, since only its own grid was declared.",
    )
