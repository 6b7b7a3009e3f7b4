import sys

import anyio
from mcp import Client, StdioServerParameters

from apps.core.models import Event, Refusal
from apps.knowledge.actions.archive import import_archive
from apps.knowledge.models import Item
from tests.support import credentials
from tests.support.cast import who
from tests.support.processes import MANAGE, eventually


def test_quant_takes_a_hypothesis_to_its_verdict_and_cannot_write_a_result(served, tmp_path):
    notes = {"name": "carry.md", "content": b"Carry pays"}
    import_archive(who("intel"), file=notes)
    eventually(lambda: Item.objects.exists())
    key = credentials.key("quant", tmp_path)["key"]
    environment = {"MISSION_CONTROL_URL": served.url, "MISSION_CONTROL_KEY": str(key)}
    bridge = StdioServerParameters(
        command=sys.executable, args=[str(MANAGE), "mcp"], env=environment
    )

    async def session():
        async with Client(bridge) as mcp:

            async def call(tool, **arguments):
                result = await mcp.call_tool(tool, arguments)
                assert not result.is_error, result.content
                return result.structured_content

            tools = {tool.name: tool for tool in (await mcp.list_tools()).tools}
            assert {"me", "propose_hypothesis", "submit_design"} <= tools.keys()
            assert tools.keys().isdisjoint({"record_run", "start_experiment", "cast_vote"})
            assert all(
                tool.description and "$ref" not in str(tool.input_schema) for tool in tools.values()
            )

            (dataset,) = (await call("list_records", record_type="dataset", filters={"q": "edge"}))[
                "records"
            ]
            draft = await call(
                "propose_hypothesis", desk=dataset["desk"], claim="Momentum", rationale="Slow"
            )
            design = {"signal": "close > lag(close, n)", "grid": {"n": [1, 2]}}
            await call("submit_design", hypothesis=draft["ref"], dataset=dataset["ref"], **design)
            judged = await call("get_record", ref=draft["ref"], wait_seconds=50)
            assert judged["state"] == "CONFIRMED"
            assert (await call("read_artifact", ref=dataset["open_bars"]))["next_offset"] == 20_000

            (tried,) = (await call("prior_art", claim="Trend following"))["precedents"]
            assert (tried["ref"], tried["outcome"]) == (draft["ref"], "CONFIRMED")
            (found,) = (await call("search", words="carry", filters={"type": "item"}))["records"]
            assert (await call("brief", words="carry"))["included"] == [found["ref"]]

            forged = {"split": "SEALED", "metric": "effect", "value": 9}
            attempt = await mcp.call_tool(
                "record_run", {"experiment": "EXP-0001", "results": [forged]}
            )
            assert attempt.is_error
            assert "an engine" in attempt.content[0].text
            slip = await mcp.call_tool("get_record", {"reff": "HYP-0001"})
            assert slip.is_error
            assert "reff" in slip.content[0].text

    anyio.run(session)
    assert Refusal.objects.get().rule == "add_run"
    assert Event.objects.get(kind="research.hypothesis.insert").credential.startswith("key:")


def test_it_says_at_once_when_it_has_no_working_credential(served, command):
    beside = command.with_(MISSION_CONTROL_URL=served.url)
    assert "MISSION_CONTROL_TOKEN" in beside.run("mcp", fails=True)
    assert "No such token" in beside.with_(MISSION_CONTROL_TOKEN="x").run("mcp", fails=True)
