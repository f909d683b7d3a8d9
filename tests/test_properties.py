"""Seeded random inputs either build well or fail with one of our own messages."""

import json
import os
import random
import re
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from support import GARDEN, REPOSITORY, Project, garden

from mlfigs.data.sources import labelled
from mlfigs.errors import InputError
from mlfigs.settings.datasets import LabelledCsv

# MLFIGS_FUZZ=20 tries twenty times as many.
EFFORT = int(os.environ.get("MLFIGS_FUZZ", "1"))
TEXTS = ["", "x", "図 $\\mu$", "$", "$x^$", "a\nb", "W" * 90, "\\", "{0}", "&amp;"]
# The faults that the random configs can really have.
RIGHTLY_REFUSED = (
    "as maths|overflowed|diverged|too low for|different features|logistic separates"
    "|only a logistic model|of a logistic model|leave no room|leaves only the class"
)
SCRAPS = [
    *b"\0\t\n\r \"'#$&*,-.:;<>?[\\]{|}!%0e\x80\xff",
    *["null", "1e999", "<<: ", "- ", "{}", "[]", "：", "-1", "&a ", "*a", "\n  "],
]


def some(pick, **choices):
    return {key: pick.choice(values) for key, values in choices.items() if pick.random() < 0.4}


def random_style(pick):
    style = some(
        pick,
        title=TEXTS,
        xlabel=TEXTS,
        caption=TEXTS,
        height=[200, 333, 700],
        languages=["ja"],
        themes=["dark"],
        xlim=[[0, 1e-6], [-1e12, 1e12], [100, 101]],
        formats=["svg", "pdf"],
        colors=[["white"], ["red", "red"]],
    )
    return style | {"width": pick.choice([200, 301])}


def random_classification(pick):
    data = (
        pick.choice(
            [
                some(
                    pick,
                    centers=[
                        [[0, 0], [0, 0]],
                        [[1e15, 0], [1e15, 1]],
                        [[0, 0], [1e-9, 0], [0, 1e-9]],
                    ],
                    std=[0, 1e-30, 1e12],
                ),
                {"kind": pick.choice(["rings", "moons", "xor", "spirals"])}
                | some(pick, std=[0, 50]),
            ]
        )
        | {"samples_per_class": pick.choice([1, 2, 15])}
        | some(pick, test_fraction=[0.01, 0.9])
    )
    model = pick.choice(
        [
            some(pick, init=[{"W": [0, 0]}, {"W": [1e15, -1e-15]}], bias=[False]),
            {"kind": "softmax"} | some(pick, bias=[False]),
            {"kind": "mlp"}
            | some(pick, hidden=[[1], [3, 3, 3, 3]], activation=["relu", "sigmoid"], bias=[False]),
        ]
    )
    train = some(
        pick,
        learning_rate=[1e-300, 0.1, 1e6, 1e40],
        momentum=[0, 0.999],
        batch_size=[1, 999],
        l2=[1e-9, 1e9],
    )
    panels = pick.sample(
        ["boundary", "loss", "landscape"][: 2 if "kind" in model else 3], pick.randint(1, 2)
    )
    return {
        "data": pick.choice([data, data, GARDEN]),
        "model": model,
        "train": train | {"iterations": pick.choice([0, 1, 7])},
        "animation": {"panels": panels}
        | some(pick, fps=[0.1, 50], hold_seconds=[0], formats=["webp"], frames=[2]),
        "filmstrip": [0],
    }


def random_study(pick):
    table = {
        "path": "data.csv",
        "features": pick.choice([["length"], ["length", "width"]]),
        "n_repeat": 3,
    }
    generated = {"n_repeat": 2, "n_test": pick.choice([2, 40])} | some(
        pick, kind=["sine", "step"], noise=[0, 1e9], n_train=[2]
    )
    figure = pick.choice(
        [
            {
                "data": generated,
                "models": {
                    "T": "DecisionTreeRegressor",
                    "S": pick.choice(["DummyRegressor", "SGDRegressor"]),
                },
            },
            {
                "data": table
                | {"features": ["length"], "target": "width"}
                | some(pick, test_fraction=[0.01, 0.9])
            },
            {"data": table | {"target": "species"}, "loss": "zero_one"},
        ]
    )
    sweeps = [
        {"param": "n_train", "values": [2, 300]},
        {"param": "max_depth", "values": [None, 1]},
        {"param": "ccp_alpha", "values": [0, 1e-9]},
    ]
    return figure | some(pick, sweep=sweeps, random_stream=["shared"])


def assert_well_formed(name, content):
    if name.endswith(".json"):
        json.loads(content, parse_constant=lambda word: pytest.fail(f"{word} in {name}"))
    elif name.endswith("history.csv"):
        assert np.isfinite(np.loadtxt(BytesIO(content), delimiter=",", skiprows=1)).all()
    elif name.endswith((".png", ".gif", ".webp")):
        assert np.ptp(Image.open(BytesIO(content)).convert("L")) > 100
    elif name.endswith(".svg"):
        assert len(ElementTree.fromstring(content))
        assert b" nan" not in content


@pytest.mark.parametrize("batch", range(2 * EFFORT))
def test_any_valid_config_builds_or_is_refused_in_our_words(tmp_path, batch):
    for seed in range(12 * batch, 12 * batch + 12):
        pick = random.Random(seed)
        figures = {"classification": {"a": random_classification(pick)}}
        if seed % 3 == 0:
            figures = {"bias_variance": {"a": random_study(pick)}}
        elif seed % 6 == 1:
            figures["classification"]["b"] = random_classification(pick) | {"animation": False}
            figures["comparisons"] = {"c": {"of": ["a", "b"]}}
        project = Project(tmp_path / str(seed), figures | {"style": random_style(pick)})
        try:
            files = project.write("data.csv", garden()).build().files()
        except InputError as error:
            files, refusal = {}, error.message
        assert files or re.search(RIGHTLY_REFUSED, refusal), (seed, refusal)
        for name, content in files.items():
            assert_well_formed(name, content)


def mutations(content, count):
    for seed in range(count):
        pick, mutated = random.Random(seed), bytearray(content)
        for _ in range(pick.randint(1, 3)):
            at, scrap = pick.randrange(len(mutated)), pick.choice(SCRAPS)
            mutated[at : at + pick.choice([0, 1, 9])] = (
                [scrap] if isinstance(scrap, int) else scrap.encode()
            )
        yield bytes(mutated)


def outcomes(attempt, inputs):
    for content in inputs:
        try:
            attempt(content)
            yield "read"
        except InputError:
            yield "refused"


def test_mutated_configs_never_give_a_traceback(project):
    text = (REPOSITORY / "examples/series/config.yaml").read_bytes()
    found = set(
        outcomes(lambda content: project.configure(content).plan(), mutations(text, 150 * EFFORT))
    )
    assert found == {"read", "refused"}


@pytest.mark.parametrize(
    "content", [garden().encode(), garden(";", labels=("菊", "é")).encode("utf-16")]
)
def test_mutated_tables_never_give_a_traceback(content):
    found = set(
        outcomes(
            lambda table: labelled(LabelledCsv(**GARDEN), table),
            mutations(content, 600 * EFFORT),
        )
    )
    assert found == {"read", "refused"}
