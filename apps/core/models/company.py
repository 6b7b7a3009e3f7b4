from django.db import models
from django.db.models import Value

from apps.core.models.base import Entity


class Company(Entity):
    name = models.TextField()
    is_demo = models.BooleanField("demo", default=False)
    set_up_at = models.DateTimeField("set up", null=True)

    prefix, title_sql = "CO", "name"

    class Meta:
        verbose_name_plural = "company"
        constraints = [
            models.UniqueConstraint(
                Value(True),
                name="one_company",
                violation_error_code="ALREADY_EXISTS",
                violation_error_message="This company has been founded already. Sign in.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def waits_for(self) -> str:
        return "" if self.set_up_at else "an operator to set it up"
