"""`mlfigs check`: a clean build in a temporary folder, compared with figures/."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from mlfigs.checking import report
from mlfigs.checking.findings import CheckResult
from mlfigs.errors import EXIT_BAD_INPUT, EXIT_INTERRUPTED, listed
from mlfigs.processes import tell
from mlfigs.workflow.launch import launch
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.store import Store

_EXIT_DIFFERS = 1


def check(config: Path, report_file: Path | None, verbose: bool) -> int:
    with tempfile.TemporaryDirectory(prefix="mlfigs-check-") as elsewhere:
        status = launch(
            Path(elsewhere),
            {"config": str(config.absolute()), "build_here": True},
            ["render"],
            verbose,
        )
        if status:
            return status if status == EXIT_INTERRUPTED else EXIT_BAD_INPUT
        store = Store.beside(Path(elsewhere))
        plan = replace(Plan.read(store.plan), config_folder=str(config.parent))
        result = CheckResult(config.parent / "figures", plan, store)

    findings, groups = result.findings, report.groups(result)
    conclusion = f"All {result.compared} files in figures/ are current."
    if any(plan.site[key] for key in ("posts", "images")):
        conclusion = f"All {result.compared} files in figures/ are current, and so is the site."
    if findings:
        conclusion = f"{len(findings)} files or spans are not current. {result.advice(config)}"
    for line in report.lines(groups):
        tell(line)
    if result.unknown:
        tell(f"Not made by mlfigs, so not checked: {listed(result.unknown)}")
    if result.other_figures:
        tell(f"Of other configs, so not checked: {listed(result.other_figures)}")
    tell(conclusion)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            file.write(report.markdown(conclusion, groups))

    own_store = Store.beside(config.parent)
    usual_report = own_store.folder / "check.html"
    usual_report.unlink(missing_ok=True)
    if not findings:
        return 0
    if report_file is None:
        own_store.create()
        report_file = usual_report
    report_file.parent.mkdir(parents=True, exist_ok=True)
    report_file.write_bytes(report.page(conclusion, groups))
    tell(f"Report: {report_file}")
    return _EXIT_DIFFERS
