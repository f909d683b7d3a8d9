"""What a build was asked for, and the plan that follows from it."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mlfigs import __version__
from mlfigs.config.load import load, problems
from mlfigs.config.root import post_paths
from mlfigs.errors import InputError, suggestion
from mlfigs.workflow.digests import DRAWING, NUMERIC, versions
from mlfigs.workflow.plan import Plan
from mlfigs.workflow.planner import Planner
from mlfigs.workflow.snakemake_patches import whole_config

_PUBLIC_OPTIONS = ("config", "only", "force")


@dataclass(frozen=True)
class Request:
    files: list[Path]
    overrides: dict[str, Any] = field(default_factory=dict)
    origin: str = "--config"  # Where the overrides were written
    only: list[str] = field(default_factory=list)
    force: bool = False
    build_here: bool = False  # Build in the working directory, not beside the config

    @property
    def config_folder(self) -> Path:
        return Path(os.path.relpath(self.files[0].parent)) if self.files else Path()

    @property
    def home(self) -> Path:
        """The folder that holds figures/ and results/."""
        return Path() if self.build_here else self.config_folder

    def plan(self, reading: Callable[[set[Path]], None] = lambda paths: None) -> Plan:
        """Load the config and plan its jobs. `reading` gets the input files, even if faulty."""
        config, places = load(self.files, self.overrides, self.origin)
        planner = Planner(config, self.config_folder)
        posts = post_paths(self.config_folder, config.site.posts)
        missing = [path for path in posts if not path.is_file()]
        for post in (path.relative_to(self.config_folder) for path in missing):
            planner.faults.append((("site", "posts"), f"there is no file {post}"))
        reading(planner.paths | set(missing))
        if planner.faults:
            raise problems(planner.faults, places)
        for name in self.only:
            if name not in config.figures:
                raise InputError(f"there is no figure {name}; {suggestion(name, planner.figures)}")
        return Plan(
            jobs=planner.jobs,
            figures=planner.figures,
            selected=[name for name in planner.figures if name in self.only or not self.only],
            libraries={"mlfigs": __version__} | versions(NUMERIC + DRAWING),
            gallery=config.gallery,
            site=config.site.model_dump(),
            budget=config.limits.model_dump(),
            force=self.force,
            config_name=self.files[0].name if self.files else "",
            config_folder=str(self.config_folder),
            figures_folder=str(self.home / "figures"),
            places=places,
        )


def request_from(workflow: Any, config: Mapping[str, Any]) -> Request:
    """The request in Snakemake's `workflow` and `config`; `config["mlfigs"]` has our options.

    Files are always read again by us: Snakemake's loader misreads some YAML and knows no lines.
    """
    options = _options(config)
    is_module = not workflow.modifier.is_main_snakefile()
    # A module gets either the including workflow's whole config, or a mapping of its own.
    is_whole = not is_module or config == whole_config(workflow)
    given = workflow.config_settings.config if is_whole else config
    overrides = {key: value for key, value in given.items() if key != "mlfigs"}

    files = []
    if is_whole:  # Those from the command line overrule a Snakefile's own `configfile:`.
        named = [Path(file) for file in workflow.overwrite_configfiles]
        files = [Path(file) for file in workflow.configfiles if Path(file) not in named] + named
    if "config" in options:
        files = [Path(str(options["config"])), *([] if is_module else files)]
    if not files and (is_whole or not overrides):
        files = [Path("config.yaml")]
    only = options.get("only") or []
    return Request(
        files=[_short(file) for file in files],
        overrides=overrides,
        origin="--config" if is_whole else "the module's config",
        only=[str(name) for name in (only if isinstance(only, list) else [only])],
        force=str(options.get("force")).lower() == "true",
        build_here="build_here" in options,
    )


def _options(config: Mapping[str, Any]) -> Mapping[str, Any]:
    options = config.get("mlfigs", {})
    if not isinstance(options, Mapping):
        raise InputError("`mlfigs` takes a mapping, such as {config: posts/config.yaml}")
    if unknown := options.keys() - {*_PUBLIC_OPTIONS, "build_here"}:
        option = min(unknown)
        raise InputError(f"mlfigs.{option}: unknown option; {suggestion(option, _PUBLIC_OPTIONS)}")
    return options


def _short(file: Path) -> Path:
    return file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
