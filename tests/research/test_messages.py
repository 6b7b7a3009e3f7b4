"""What a person is told of a design that cannot be read, at each door."""

from html import unescape

import pytest

from apps.core.reads import figures
from apps.core.refusals import Invalid
from apps.core.writes.actions import validate
from apps.org.actions.staffing import set_charters
from apps.research.actions.designs import Trading
from apps.research.engine import worlds
from apps.research.engine.spec import BadSpec
from company.client import Problem
from tests.research.test_formulas import market, ragged
from tests.support.cast import draft, finding, judged, registered, who
from tests.support.forms import forms_in, submit


@pytest.mark.parametrize(
    ("text", "place", "advice"),
    [
        ("close > 1 AND volume > 2", "11, “AND”", "as in: close > 1 and volume > 2"),
        ("close > 1 && volume > 2%", "11, “&&”", "as in: close > 1 and volume > 0.02"),
        ("close > 1 | volume > 2", "11, “|”", "as in: close > 1 or volume > 2"),
        ("NOT(close > 1)", "1, “NOT”", "as in: not(close > 1)"),
        ("clip(close, 10,100) = 10", "21, “=”", "as in: clip(close, 10,100) == 10"),
        ("month = 1", "7, “=”", "as in: month == 1"),
        ("close => 1", "7, “=>”", "as in: close >= 1"),
        ("change(close, 1) > 2%", "20, “2%”", "as in: change(close, 1) > 0.02"),
        ("change(close, 1) > 2% - 1", "20, “2%”", "Write “0.02”"),
        ("close > mean(close, 1,000)", "21, “1,000”", "as in: close > mean(close, 1000)"),
        ("volume > 1,000,000", "10, “1,000,000”", "as in: volume > 1000000"),
        ("close > close[1]", "9, “close[1]”", "as in: close > lag(close, 1)"),
        ('of(close, "É=&") > Close', "20, “Close”", "Did you mean close?"),
        ("close > mean(close, 5", "13, “(close, 5”", "Close this bracket"),
        ("close > 5)", "10, “)”", "closes nothing"),
        ("close >", "7, “>”", "stops short"),
        ("close > 2 close", "11, “close”", "A sign or a value is missing"),
        ("1 < close < 2", "1, “1 < close < 2”", "as in: 1 < close and close < 2"),
        ("close > mean(close, n=5)", "9, “mean(close, n=5)”", "Write it as mean(x, n)"),
        ("close > mean", "9, “mean”", "Write it as mean(x, n)"),
        ("rsi(close,3000) > 50", "11, “3000”", "rsi(x, n) is a whole number from 1 to 2,500"),
        ("corr(close, open, 1) > 0", "19, “1”", "corr(x, y, n) is a whole number from 2"),
    ],
)
def test_a_formulas_error_has_a_place_and_a_remedy(text, place, advice):
    with pytest.raises(BadSpec) as caught:
        worlds.spec_for(market(ragged(1)), signal=text).check()
    assert str(caught.value).startswith(f"At character {place}: ") and advice in str(caught.value)


def test_the_form_the_preflight_and_the_api_blame_the_same_field(browse, api):
    set_charters(who("board"), person="viewer", charters=["Data Scientist"])
    client, hypothesis = browse("viewer"), draft("viewer")
    path = f"/do/submit_design/?hypothesis={hypothesis.ref}"
    form, own = forms_in(client.get(path).text)[-1], draft()
    for signal, grid, field, said in [
        ("close > 1 AND close < 9", "", "signal", "At character 11, “AND”: Write “and”"),
        ("close > mean(close, slow)", "slow = 1,000", "grid", "Write 1000"),
        ("close > mean(close, slow)", "slow = 0, 5", "grid", "slow=0 does not suit"),
        ("close > mean(close, slow)", "slow window = 5", "grid", "such as slow_window"),
        ("weekday == day", "day = 1, 2", "grid", "“day” is a series"),
        ("close > lag(close, lag)", "lag = 1", "grid", "“lag” is a function"),
    ]:
        typed = {"signal": signal, "grid": grid}
        assert said in unescape(submit(client, path, form, **typed).text)
        assert said in unescape(client.post("/preflight/", form.filled(**typed)).text)
        with pytest.raises(Problem, match=f"{field}: .*{said}"):
            api("quant").act("submit_design", hypothesis=own.ref, dataset="noise", **typed)


def test_a_grid_is_read_as_typed_or_refused():
    for text, values in [
        ("n=100,200", [100, 200]),
        ("n=1,5,100", [1, 5, 100]),
        ("n=1, 500", [1, 500]),
    ]:
        assert validate(Trading, {"grid": text}, None).grid == {"n": values}
    for text in ("n=1,500", "n = 500, 1,500", "n=10,000", "n=2%"):
        with pytest.raises(Invalid):
            validate(Trading, {"grid": text}, None)
    assert validate(Trading, {"primary": "a = 1, b = 200"}, None).primary == {"a": 1, "b": 200}
    with pytest.raises(Invalid, match="one value"):
        validate(Trading, {"primary": "a = 1, 2"}, None)


def test_a_criterion_takes_a_share_as_pages_show_it(db):
    design = registered(fail_criteria=["max_drawdown > 25%", "annual_return < -0.5 %"])
    assert design.fail_criteria == ["max_drawdown > 0.25", "annual_return < -0.005"]
    for criterion, said in [("annual_return > 5", "0.05 for 5%"), ("effect > 5%", "not a percent")]:
        with pytest.raises(Invalid, match=said):
            registered(pass_criteria=[criterion])


@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("Since 2006 the S&P 500, the NASDAQ 100 and the Russell 2000 rose", []),
        ("In the 1990s, in 2006-2009 and 2008–09, on 15 March 2020 and Oct 19, 1987.", []),
        ("Version 2 was 3rd in round 1, at 10:30:15 on 2024-01-02", []),
        ("It made $2006 in 2015 trades, or 1999.5, or 2001%", ["2006", "2015", "1999.5", "2001%"]),
        ("It beat the NASDAQ 20% of the time, and in May 12.5 was its Sharpe", ["20%", "12.5"]),
        ("The S&P 500 gave 500 bps and -2010", ["500", "-2010"]),
    ],
)
def test_a_name_or_a_date_is_no_figure(text, marked):
    assert figures.unsourced(text, []) == marked


def test_a_finding_may_name_an_index_and_a_year(browse):
    said = "From 2006 it failed on the S&P 500 and the NASDAQ 100"
    written = finding(judged().hypothesis, statement=said, interpretation=said)
    page = browse("viewer").get(written.get_absolute_url()).text
    assert said in unescape(page) and 'class="unsourced"' not in page
