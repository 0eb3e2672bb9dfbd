"""Prometheus, scraping `rulewheel serve` and `rulewheel worker` on their default ports."""

import json
import signal
from pathlib import Path

from local_stack import account, conda, places, web
from local_stack.account import Command
from local_stack.server import Site

PACKAGE = "prometheus=2"
TARGETS = {"rulewheel-serve": "127.0.0.1:8377", "rulewheel-worker": "127.0.0.1:8378"}
ALERTS = "deploy/prometheus/alerts.yml"


class Prometheus:
    name = "prometheus"
    port_count = 1
    stop_signal = signal.SIGTERM

    def prepare(self, site: Site) -> Command:
        settings = {
            "global": {"scrape_interval": "5s", "evaluation_interval": "5s"},
            "rule_files": _copy_alerts(site),
            "scrape_configs": [
                {"job_name": job, "static_configs": [{"targets": [address]}]}
                for job, address in TARGETS.items()
            ],
        }
        return [
            program(),
            f"--config.file={account.write(site.folder / 'prometheus.yml', json.dumps(settings))}",
            f"--web.listen-address=127.0.0.1:{site.ports[0]}",
            "--storage.tsdb.path=data",
        ]

    def probe(self, site: Site) -> None:
        web.expect_ok(site, "/-/ready")

    def variables(self, site: Site) -> dict[str, str]:
        return {"RULEWHEEL_PROMETHEUS_URL": web.url(site)}


def program() -> Path:
    return conda.provide(PACKAGE) / "bin" / "prometheus"


def _copy_alerts(site: Site) -> list[str]:
    # Copied, since the servers' user may not be able to read the checkout.
    alerts = places.checkout() / ALERTS
    if not alerts.exists():
        return []
    return [account.write(site.folder / alerts.name, alerts.read_text(encoding="utf-8")).name]
