"""Throwaway projects, built by the real workflow or, for speed, job by job in this process."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import NamedTuple

import imageio.v3 as iio
import numpy as np
from PIL import Image, ImageSequence

from mlfigs.data.dataset import Dataset
from mlfigs.data.generated import generate
from mlfigs.methods.classification import Classification
from mlfigs.methods.drawing import animate, draw_stills
from mlfigs.models.descent import descend
from mlfigs.models.snapshots import Trajectory
from mlfigs.pictures import pictures_of
from mlfigs.pictures.view import Scene
from mlfigs.publishing.publish import publish
from mlfigs.runs.run import Run
from mlfigs.runs.steps import Steps
from mlfigs.timing import Timing
from mlfigs.workflow.job import run_job
from mlfigs.workflow.request import Request
from mlfigs.workflow.store import Store

REPOSITORY = Path(__file__).parents[1]
MLFIGS = [sys.executable, "-m", "mlfigs"]
SNAKEMAKE = [sys.executable, "-m", "snakemake"]
SMALL = {"width": 320}


class Project:
    def __init__(self, folder, config=None):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.figures = self.folder / "figures"
        self.store = Store.beside(self.folder)
        if config is not None:
            self.configure(config)

    def configure(self, config):
        text = config if isinstance(config, str | bytes) else json.dumps(config, indent=1)
        return self.write("config.yaml", text)

    def write(self, name, content):
        (self.folder / name).write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return self

    def run(self, *command, env=None, **options):
        environment = os.environ | {"GITHUB_STEP_SUMMARY": ""} | (env or {})
        return subprocess.run(
            command,
            cwd=self.folder,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            **options,
        )

    def mlfigs(self, *arguments, status=0, **options):
        done = self.run(*MLFIGS, *arguments, **options)
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def plan(self, config="config.yaml", **options):
        with chdir(self.folder):
            return Request([Path(config)], **options).plan()

    def compute(self, rules=None, **options):
        """Run the jobs that are not done yet, of all rules or only of these; note them in `ran`."""
        plan = self.plan(**options)
        self.store.create()
        self.store.begin(plan.as_json())
        self.ran = []
        for key, job in plan.jobs.items():
            if (
                key in plan.needed()
                and not self.store.path(key).exists()
                and job.rule in (rules or [job.rule])
            ):
                self.ran.append(job.rule)
                with chdir(self.folder):
                    run_job(plan, self.store, job)
        return plan

    def build(self, **options):
        plan = self.compute(**options)
        with chdir(self.folder):
            self.said = publish(plan, self.store)
        return self

    def numbers(self, rules):
        """What the last of these rules finds, with nothing drawn."""
        *_, key = self.compute(rules).figures["a"].numbers.values()
        found = self.store.facts(key).metrics
        shutil.rmtree(self.store.folder)
        return found.get("terms", found)

    def files(self):
        found = (path for path in sorted(self.figures.rglob("*")) if path.is_file())
        return {path.relative_to(self.figures).as_posix(): path.read_bytes() for path in found}

    def results(self):
        return {f"{path.parent.name}/{path.name}" for path in self.store.folder.glob("jobs/*/*")}

    def metrics(self, name="a"):
        return json.loads((self.figures / name / "metrics.json").read_bytes())

    def snippet(self, name="a"):
        return (self.figures / name / "snippet.md").read_text(encoding="utf-8")

    def table(self, file, name="a"):
        return np.genfromtxt(self.figures / name / file, delimiter=",", names=True, ndmin=1)


def copied_source(checkout):
    """A checkout whose code a test may edit, to run with its src/ on PYTHONPATH."""
    for part in ("src", "scripts", "profiles"):
        shutil.copytree(REPOSITORY / part, checkout / part)
    for part in ("Snakefile", "environment.yml"):
        shutil.copy(REPOSITORY / part, checkout)
    return checkout


def classification(**figure):
    return {"style": SMALL, "classification": {"a": figure}}


def regression(**figure):
    return {"style": SMALL, "regression": {"a": figure}}


def study(**figure):
    return {"style": SMALL, "bias_variance": {"a": {"animation": False} | figure}}


class Trained(NamedTuple):
    dataset: Dataset
    trajectory: Trajectory

    @property
    def run(self):
        steps = Steps("iteration", range(len(self.trajectory.parameters)))
        return Run(
            self.dataset, steps, self.trajectory.curves, np.empty(0), descent=self.trajectory
        )

    def stills(self, look, formats):
        pictures = ["decision", "loss", "dataset", "filmstrip"]
        return draw_stills(pictures_of(Scene([self.run])), pictures, look, formats)

    def animation(self, look):
        pictures = pictures_of(Scene([self.run], ["boundary"]))
        return animate(pictures, look, Timing(), lambda share: None)

    def scorer(self, step):
        return partial(self.trajectory.network.scores, self.trajectory.parameters[step])


def trained(dataset=None, **settings):
    figure = Classification.model_validate(settings)
    dataset = dataset or generate(figure.data, figure.seed)
    return Trained(dataset, descend(dataset, figure.model, figure.train, figure.seed))


def texts(sheet):
    return [text.get_text() for text in sheet.figure.texts]


def written(sheet):
    """All of a picture's text on one line, however it was wrapped."""
    return " ".join(texts(sheet))


def pipeline(*steps):
    return {"class": "Pipeline", "steps": list(steps)}


def csv_of(header, *columns):
    rows = zip(*(np.asarray(column).tolist() for column in columns), strict=True)
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def frames(path):
    return iio.imread(path, index=..., mode="RGB").astype(np.int16)


def milliseconds(path):
    total = 0
    with Image.open(path) as image:
        for frame in ImageSequence.Iterator(image):
            frame.load()
            total += frame.info["duration"]
    return total


def rgb(colour):
    return np.array(list(bytes.fromhex(colour[1:])))


def garden(separator=",", header=("length", "width", "species"), labels=("aster", "iris")):
    """A small table of two classes that a line separates."""
    stream = np.random.RandomState(3)
    rows = [
        (f"{4 + 2 * label + stream.rand():.2f}", f"{1 + label + stream.rand():.1f}", labels[label])
        for label in [0, 1] * 10
    ]
    return "".join(separator.join(row) + "\n" for row in [header, *rows])


XYC = {"path": "data.csv", "features": ["x", "y"], "label": "c"}
XT = {"path": "data.csv", "features": ["x"], "target": "t", "n_repeat": 10}
GARDEN = {"kind": "csv", "path": "data.csv", "features": ["length", "width"], "label": "species"}
