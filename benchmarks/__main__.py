"""`python -m benchmarks [SUITE ...]` prints each suite's table as Markdown."""

import argparse
import compileall

from benchmarks import (
    builds,
    calls,
    classifiers,
    features,
    frames,
    recording,
    regression,
    release,
    studies,
    watching,
)
from mlfigs import PACKAGE

SUITES = {
    "frames": frames,
    "classifiers": classifiers,
    "recording": recording,
    "regression": regression,
    "builds": builds,
    "watching": watching,
    "release": release,
    "studies": studies,
    "features": features,
    "calls": calls,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
# As in an installed package, whatever the environment says about writing bytecode
compileall.compile_dir(PACKAGE, quiet=1)
for name in parser.parse_args().suites or SUITES:
    print(f"\n## {name}\n", flush=True)
    for line in SUITES[name].table():
        print(line, flush=True)
