from procrastinate.contrib.django import app

from apps.core.jobs import PATIENTLY
from apps.core.models import Principal
from apps.strategy.models import StrategyVersion


@app.task(name="evaluate_gates", retry=PATIENTLY)
def evaluate_gates(version: int, asked_by: int) -> None:
    from apps.strategy import evaluator

    evaluator.evaluate(StrategyVersion.objects.get(pk=version), Principal.objects.get(pk=asked_by))
