"""/metrics, as Prometheus reads it."""

import re
from contextlib import closing
from http.client import HTTPConnection

import pytest
from prometheus_client import parser
from prometheus_client.openmetrics import parser as openmetrics_parser

from bot.service.monitor import monitor
from bot.service.service import Service
from tests.bot.calls import PLATFORM
from tests.needs import free_port
from tests.processes.launch import ROOT
from tests.processes.stand_in import Blind, Waiting
from workers.local import LocalRunner
from workers.performer import Performer


@pytest.mark.parametrize(
    ("accepted", "reader"),
    [("text/plain; version=0.0.4", parser), ("application/openmetrics-text; version=1.0.0", openmetrics_parser)],
)
def test_the_documented_metrics_come_in_the_format_that_was_asked_for(shop, monkeypatch, accepted, reader):
    monkeypatch.setattr(shop, "work", lambda: None)
    shop.say("alice", "打开一看橘子烂了一小半")
    runner, port = LocalRunner(Performer(Waiting(), Blind())), free_port()
    service = Service(shop.ledger, runner, [PLATFORM], shop.context.default_voice)
    with monitor(service, "127.0.0.1", port), closing(HTTPConnection("127.0.0.1", port)) as bot:
        bot.request("GET", "/metrics", headers={"Accept": accepted})
        answer = bot.getresponse()
        families = {family.name: family for family in reader.text_string_to_metric_families(answer.read().decode())}
    assert answer.headers["Content-Type"].startswith(accepted)
    assert {one.labels["queue"]: one.value for one in families["tingke_backlog"].samples} == {
        "live": 1,
        "ocr": 0,
        "bulk": 0,
    }
    documented = re.findall(
        r"^\| `(tingke_\w+?)(?:_total)?` \|", (ROOT / "docs/monitoring.md").read_text("utf-8"), re.M
    )
    assert set(documented) == {name for name in families if not name.endswith("_created")}
