"""Regenerate the figures of machine-learning articles from one config.yaml."""

from pathlib import Path

__version__ = "0.1.0"

PACKAGE = Path(__file__).parent
# A wheel carries the workflow inside the package; a checkout keeps it at the top level.
WORKFLOW = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
SNAKEFILE = str(WORKFLOW / "Snakefile")
