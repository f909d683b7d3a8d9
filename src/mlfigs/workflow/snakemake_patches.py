"""Every place where we patch Snakemake or import its private code, for want of a public way.

pyproject.toml bounds Snakemake's version for their sake, and tests/test_library_patches.py fails
when one stops working. Snakemake is imported late, so that yte can be replaced first.
"""

import shlex
import sys
from types import SimpleNamespace
from typing import IO, Any

from mlfigs.errors import EXIT_BAD_INPUT, TEMPLATES_REFUSED, InputError


def refuse_templates() -> None:
    """Replace yte, which would run the code in any config file or profile that Snakemake reads."""

    def process_yaml(file: IO[str], **_: Any) -> Any:
        import yaml

        data = yaml.safe_load(file)
        if isinstance(data, dict) and "__use_yte__" in data:
            refusal = InputError(f"{file.name}: __use_yte__: {TEMPLATES_REFUSED}")
            print(refusal.report(), file=sys.stderr)
            sys.exit(EXIT_BAD_INPUT)
        return data

    sys.modules["yte"] = SimpleNamespace(process_yaml=process_yaml)  # type: ignore[assignment]


def quote_python_for_clusters() -> None:
    """Quote Python's path in a cluster job's script, where a space would split it."""
    from snakemake_interface_executor_plugins.executors.remote import RemoteExecutor

    unquoted = RemoteExecutor.get_python_executable
    RemoteExecutor.get_python_executable = lambda executor: shlex.quote(unquoted(executor))


def lift_rate_limit(workflow: Any) -> None:
    """Drop the default limit of 100 jobs a second, whose timer delays every exit.

    No flag turns it off, and with a timespan of 0 the scheduler spins.
    """
    settings = workflow.scheduling_settings
    if (limit := settings.max_jobs_per_timespan) and limit.max_jobs >= 100 * limit.timespan:
        settings.max_jobs_per_timespan = None


def whole_config(workflow: Any) -> dict[str, Any]:
    """The including workflow's `config`, read with Snakemake's own loader so that it is equal."""
    from snakemake.common.configfile import load_configfile
    from snakemake.utils import update_config

    whole: dict[str, Any] = {}
    files = map(load_configfile, workflow.configfiles)
    for part in [*files, workflow.config_settings.overwrite_config]:
        update_config(whole, part)
    return whole
