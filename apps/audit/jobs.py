from procrastinate.contrib.django import app

from apps.audit import anchors, monitors, telling, verification
from apps.core.jobs import WATCH

__all__ = ["monitors"]


@app.periodic(cron="0 * * * *")
@app.task(queue=WATCH, queueing_lock="anchor")
def anchor(timestamp: int) -> None:
    anchors.make()


@app.periodic(cron="40 2 * * *")
@app.task(queue=WATCH, queueing_lock="verify", lock="verify")
def verify(timestamp: int) -> None:
    verification.run()


@app.periodic(cron="5-55/10 * * * *")
@app.task(queue=WATCH, queueing_lock="send_anchor", lock="send_anchor")
def send_anchor(timestamp: int) -> None:
    telling.send_anchor()


@app.periodic(cron="* * * * *")
@app.task(queue=WATCH, queueing_lock="tell_people", lock="tell_people")
def tell_people(timestamp: int) -> None:
    telling.tell_people()
