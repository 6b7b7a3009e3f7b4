import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import apps.core.models.fields

PEAKS = """
    UPDATE portfolio_tradingday day SET peak = running.peak
    FROM (SELECT id, max(equity) OVER (PARTITION BY portfolio_id ORDER BY bar) AS peak
        FROM portfolio_tradingday) running
    WHERE running.id = day.id"""
# The runtime's halts were all for a drawdown. The reason starts with the version, if it was its own.
TRIPWIRES = """
    UPDATE portfolio_halt halt SET
        version_id = (SELECT id FROM strategy_strategyversion WHERE ref = split_part(halt.reason, ' ', 1)),
        counts_from_id = (SELECT max(id) FROM portfolio_tradingday
            WHERE portfolio_id = halt.portfolio_id AND created_at < halt.cleared_at)
    WHERE created_by_id IN (SELECT id FROM core_principal WHERE kind = 'SOFTWARE')"""


class Migration(migrations.Migration):
    dependencies = [
        ("org", "0001_initial"),
        ("portfolio", "0001_initial"),
        ("strategy", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="TradingDesk",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("org.desk",),
        ),
        migrations.AddField(
            model_name="halt",
            name="counts_from",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="portfolio.tradingday",
                verbose_name="drawdown limit now counts from",
            ),
        ),
        migrations.AddField(
            model_name="halt",
            name="version",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="strategy.strategyversion",
            ),
        ),
        migrations.AddField(
            model_name="tradingday",
            name="peak",
            field=apps.core.models.fields.Cash(
                db_default=0, decimal_places=2, max_digits=20, verbose_name="highest equity so far"
            ),
        ),
        migrations.AlterField(
            model_name="posttradereport",
            name="slippage",
            field=apps.core.models.fields.Cash(decimal_places=2, max_digits=20),
        ),
        migrations.AlterField(
            model_name="tradingday",
            name="drawdown",
            field=apps.core.models.fields.Share(db_default=0, decimal_places=8, max_digits=20),
        ),
        migrations.AddConstraint(
            model_name="tradingday",
            constraint=models.CheckConstraint(
                condition=models.Q(("peak__lt", 999999999999999999)),
                name="portfolio_tradingday_peak_finite",
                violation_error_code="INVALID_VALUE",
                violation_error_message="The highest equity so far must be a finite number.",
            ),
        ),
        migrations.AlterConstraint(
            model_name="posttradereport",
            name="portfolio_posttradereport_slippage_finite",
            constraint=models.CheckConstraint(
                condition=models.Q(("slippage__lt", 999999999999999999)),
                name="portfolio_posttradereport_slippage_finite",
                violation_error_code="INVALID_VALUE",
                violation_error_message="The slippage must be a finite number.",
            ),
        ),
        migrations.RunSQL([PEAKS, TRIPWIRES]),
    ]
