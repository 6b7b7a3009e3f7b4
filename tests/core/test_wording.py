"""Values read as people write them."""

import pytest

from apps.core.reads import cells
from tests.support.cast import draft


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (137834000.0, "137,834,000"),
        (1234.5678, "1,234.57"),
        (-0.00001234, "−0.00001234"),
        (0.0, "0"),
        (1e-30, "1e-30"),
    ],
)
def test_a_number_has_no_needless_exponent(value, shown):
    assert cells.plain(value) == shown


@pytest.mark.parametrize(
    ("share", "shown"), [(0.996, "99.6%"), (1.0, "100%"), (0.0004, "0.04%"), (0.5, "50%")]
)
def test_nearly_all_does_not_read_as_all(share, shown):
    assert cells.percent(share) == shown


@pytest.mark.parametrize(
    ("written", "title"),
    [
        (
            "**Costs** are _too_ low, see [this](https://a.example) and `x`",
            "Costs are too low, see this and x",
        ),
        ("## A **b** c **d**", "A b c d"),
        ("a**2 + b**2 > 2*c*d with snake_case_name", "a**2 + b**2 > 2*c*d with snake_case_name"),
    ],
)
def test_a_title_has_no_markdown(sql, written, title):
    assert sql.one("SELECT title FROM core_record WHERE id = %s", draft(claim=written)) == title


def test_a_list_shows_no_markdown():
    assert cells.without_markup("**Costs** & <b>\n\n- one") == "Costs & <b> one"
