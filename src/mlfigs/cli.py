"""The `mlfigs` command."""

import argparse
import io
import shlex
import sys
import unicodedata
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from mlfigs import PACKAGE, __version__
from mlfigs.errors import EXIT_BAD_INPUT, EXIT_INTERRUPTED, InputError
from mlfigs.workflow.launch import launch


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    split = words.index("--") if "--" in words else len(words)
    parser = _parser()
    arguments = parser.parse_args(words[:split])
    arguments.snakemake = words[split + 1 :]
    if arguments.snakemake and arguments.run is not _build:
        parser.error("only `build` passes arguments on to Snakemake")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        return int(arguments.run(arguments))
    except (InputError, OSError) as error:
        print(InputError(str(error)).report(), file=sys.stderr)
        return EXIT_BAD_INPUT
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mlfigs",
        description="Regenerate the figures of machine-learning articles from one config.yaml.",
        epilog="To start: mlfigs init && mlfigs build, then open figures/index.html.",
    )
    parser.add_argument("--version", action="version", version=f"mlfigs {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    init = commands.add_parser(
        "init",
        help="write a starter config.yaml",
        description="Write a starter config.yaml, and the schema that editors complete it from. "
        "Never overwrites.",
    )
    init.add_argument(
        "folder", nargs="?", type=Path, default=Path(), metavar="DIR", help="default: here"
    )
    init.set_defaults(run=_init)

    build = commands.add_parser(
        "build",
        help="bring figures/ up to date",
        usage="mlfigs build [NAME ...] [--config FILE] [--force] [--verbose] [-- SNAKEMAKE ARGS]",
        description="Bring figures/, beside the config, up to date. Only what changed is redone.",
        epilog="Arguments after -- go to Snakemake, as in: mlfigs build -- --cores 1. "
        "Exit status: 0 built, 2 bad config or data, 3 another build is running, 1 other failure.",
    )
    build.add_argument(
        "--force",
        action="store_true",
        help="replace files in figures/ that this config did not write, keeping copies",
    )
    build.set_defaults(run=_build)

    check = commands.add_parser(
        "check",
        help="tell whether figures/ is current",
        description="Rebuild everything in a temporary folder and compare it with figures/, "
        "which is never changed.",
        epilog="Exit status: 0 current, 1 differs, 2 could not run.",
    )
    check.add_argument(
        "--report",
        type=Path,
        metavar="FILE",
        help="where the HTML report of differences goes (default: results/mlfigs/check.html)",
    )
    check.set_defaults(run=_check)

    watch = commands.add_parser(
        "watch",
        help="build on every save, and show the gallery live",
        description="Build whenever the config, a data file, a recording or a post is saved, "
        "and serve a gallery that follows, to this machine only.",
    )
    watch.add_argument("--port", type=int, default=0, metavar="N", help="default: any free one")
    watch.set_defaults(run=_watch)

    name = partial(unicodedata.normalize, "NFC")
    for command in (build, watch):
        command.add_argument(
            "names", nargs="*", type=name, metavar="NAME", help="figures to build (default: all)"
        )
    for command in (build, check, watch):
        command.add_argument(
            "--config",
            type=Path,
            default=Path("config.yaml"),
            metavar="FILE",
            help="default: config.yaml",
        )
    for command in (build, check):
        command.add_argument(
            "-v",
            "--verbose",
            action="store_true",
            help="show Snakemake's log (a build keeps it in .snakemake/log/)",
        )

    schema = commands.add_parser("schema", help="print the config's JSON Schema")
    schema.set_defaults(run=_schema)
    return parser


def _init(arguments: argparse.Namespace) -> int:
    from mlfigs.config.schema import schema_json

    config, schema = (arguments.folder / name for name in ("config.yaml", "config.schema.json"))
    if config.exists() or config.is_symlink():
        raise InputError(f"{config} exists already, and is left as it is")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    config.write_bytes((PACKAGE / "config" / "starter.yaml").read_bytes())
    if not schema.exists():
        schema.write_text(schema_json(), encoding="utf-8")
    option = "" if arguments.folder == Path() else f" --config {shlex.quote(str(config))}"
    print(f"Wrote {config}. Next: mlfigs build{option}")
    return 0


def _build(arguments: argparse.Namespace) -> int:
    config = _existing(arguments.config)
    # Among Snakemake's arguments may be another --directory.
    path = config.parent.resolve() / config.name if arguments.snakemake else config.name
    options = {"config": str(path), "only": arguments.names, "force": arguments.force}
    return launch(config.parent, options, arguments.snakemake, arguments.verbose)


def _watch(arguments: argparse.Namespace) -> int:
    if not 0 <= arguments.port <= 65_535:
        raise InputError("--port must be from 0 to 65535")
    from mlfigs.watching.watch import watch

    return watch(_existing(arguments.config), arguments.names, arguments.port)


def _check(arguments: argparse.Namespace) -> int:
    from mlfigs.checking.check import check

    return check(_existing(arguments.config), arguments.report, arguments.verbose)


def _schema(arguments: argparse.Namespace) -> int:
    from mlfigs.config.schema import schema_json

    print(schema_json(), end="")
    return 0


def _existing(config: Path) -> Path:
    if not config.is_file():
        raise InputError(f"there is no file {config}; `mlfigs init` writes one to start from")
    return config
