from datetime import timedelta

from django.utils import timezone
from procrastinate.contrib.django import app

from apps.core.jobs import WATCH
from company.models import Nonce, Reply

# Far longer than a signature stays fresh, to allow for clocks that disagree.
NONCES_KEPT, REPLIES_KEPT = timedelta(hours=1), timedelta(days=7)


@app.periodic(cron="*/10 * * * *")
@app.task(queue=WATCH, queueing_lock="forget_old_requests")
def forget_old_requests(timestamp: int) -> None:
    Nonce.objects.filter(created_at__lt=timezone.now() - NONCES_KEPT).delete()
    Reply.objects.filter(created_at__lt=timezone.now() - REPLIES_KEPT).delete()
