"""`python -m benchmarks [SUITE ...]` prints each suite's table as Markdown."""

import argparse

from benchmarks import (
    builds,
    classifiers,
    features,
    frames,
    recording,
    regression,
    release,
    studies,
    watching,
)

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
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
for name in parser.parse_args().suites or SUITES:
    print(f"\n## {name}\n", flush=True)
    for line in SUITES[name].table():
        print(line, flush=True)
