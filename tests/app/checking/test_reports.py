import json
from dataclasses import replace
from pathlib import Path

from rulewheel.checks.findings import ActiveCheck
from rulewheel_app.checking.output_formats import json_report, text_report
from rulewheel_app.checking.sarif import sarif_report
from rulewheel_app.checking.scan import Scan, scan
from rulewheel_app.checking.targets import path_targets
from tests.app.checking.checks import NO_PRINT, PENDING, SHADOW
from tests.support.repository import write_files


def scanned(folder: Path, *checks: ActiveCheck, name: str = "app.py") -> Scan:
    write_files(folder, {name: "y = print(x)\nprint(y)  # rulewheel: ignore\n"})
    return scan(checks, path_targets([], folder))


def test_text_has_a_line_a_finding_and_a_summary(tmp_path: Path) -> None:
    write_files(tmp_path, {"cut.py": b"\xff\xfea"})
    result = scanned(tmp_path, NO_PRINT, PENDING, replace(SHADOW, rule_id="cafe0000cafe"))
    assert text_report(result).splitlines() == [
        "app.py:1:5: Log, do not print. [9876fedc, pending]",
        "app.py:1:5: Log, do not print. [ab12cd34, blocking, fixable]",
        "app.py:1:5: Log, do not print. [cafe0000, shadow, fixable]",
        "cut.py: skipped: it is not valid utf-16-le [blocking]",
        "3 findings in 1 file checked, 1 blocking, 2 fixable with --fix, 3 suppressed, 1 skipped.",
    ]


def test_control_characters_never_reach_the_terminal(tmp_path: Path) -> None:
    check = replace(NO_PRINT, statement="Log\x1b[2J\x9b,\ndo not\u202e print.")
    result = scanned(tmp_path, check, name="a\x07\n.py")
    assert len(text_report(result).splitlines()) == 2
    for report in (text_report, json_report, sarif_report):
        assert report(result).replace("\n", "").isprintable()


def test_json_has_the_promised_fields(tmp_path: Path) -> None:
    (finding,) = json.loads(json_report(scanned(tmp_path, PENDING)))["findings"]
    assert finding.items() >= {
        ("rule_id", None),
        ("proposal_id", PENDING.proposal_id),
        ("path", "app.py"),
        ("line", 1),
        ("message", "Log, do not print."),
        ("shadow", True),
    }


def test_sarif_links_each_result_to_its_rule_and_its_place(tmp_path: Path) -> None:
    warning = replace(NO_PRINT, rule_id="cafe0000cafe", blocks=False)
    result = scanned(tmp_path, NO_PRINT, warning, PENDING, name="my src/ä#1.py")
    (run,) = json.loads(sarif_report(result))["runs"]
    assert [each["level"] for each in run["results"]] == ["note", "error", "warning"]
    for each, finding in zip(run["results"], result.findings, strict=True):
        assert run["tool"]["driver"]["rules"][each["ruleIndex"]]["id"] == each["ruleId"]
        assert each["partialFingerprints"] == {"rulewheel/v1": finding.fingerprint}
        assert each["locations"][0]["physicalLocation"] == {
            "artifactLocation": {"uri": "my%20src/%C3%A4%231.py"},
            "region": {"startLine": 1, "startColumn": 5, "endLine": 1, "endColumn": 13},
        }


def test_sarif_keeps_the_most_severe_of_more_results_than_github_takes(tmp_path: Path) -> None:
    result = scanned(tmp_path, PENDING, NO_PRINT)
    note, error = result.findings

    (run,) = json.loads(sarif_report(replace(result, findings=(*[note] * 25_000, error))))["runs"]

    assert (len(run["results"]), run["results"][0]["level"]) == (25_000, "error")
    assert "Left out: 1 of 25,001 findings" in json.dumps(run["invocations"])
