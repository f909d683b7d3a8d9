"""Configs as people write them."""

import json

import jsonschema
import pytest
from ruamel.yaml import YAML
from support import REPOSITORY

from mlfigs.config.reference import reference
from mlfigs.config.schema import schema, schema_json
from mlfigs.errors import InputError
from mlfigs.settings import catalogue

CLEAN = """\
classification:
  a:
    seed: 10
    model: {kind: logistic, bias: false}
    train:
      learning_rate: 0.003
    style: {title: 学習率}
"""
MERGED = """\
x-base: &base
  seed: 3
  model: {kind: logistic, bias: false}
classification:
  a:
    <<: *base
    seed: 10
    train: {learning_rate: 0.003}
    style: {title: 学習率}
"""


def figure(text):
    return f"classification:\n  a:\n    {text}\n"


def study(text):
    return f"bias_variance:\n  a:\n    {text}\n"


@pytest.mark.parametrize(
    "text",
    [
        *(
            CLEAN.replace("0.003", rate)
            for rate in ["3e-3", '"0.003"', "０．００３", ".003 # slow"]
        ),
        *(CLEAN.replace("10", seed) for seed in ["010", "10.0", "1e1"]),
        *(CLEAN.replace("false", no) for no in ["no", "False", "'off'"]),
        CLEAN.replace("logistic", "Logistic"),
        CLEAN.replace("seed: ", "seed:\u00a0").replace("\n  a", "\n\u3000a"),
        "\ufeff---\n" + CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp932"),
        CLEAN + "    data:\n    animation: true\ncomparisons:\nstyle:\n",
        MERGED,
    ],
)
def test_another_spelling_is_the_same_plan(project, other, text):
    ours, clean = project.configure(text).plan(), other.configure(CLEAN).plan()
    assert (ours.jobs, ours.figures) == (clean.jobs, clean.figures)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            CLEAN.replace("rate", "rte"),
            r"^config.yaml:6: classification.a.train.learning_rte: "
            r"unknown key; did you mean learning_rate\?$",
        ),
        (
            CLEAN + "    seed: 1\n",
            r"^config.yaml:8: classification.a.seed: given twice, first on line 3",
        ),
        (CLEAN.replace("    seed", "\tseed"), r"^config.yaml:3: a tab is used for indentation"),
        ("", r"^config.yaml:1: the file is empty"),
        ("- a", r"^config.yaml:1: there are no `key: value` lines"),
        (
            figure("train: {iterations: -1}"),
            r":3: .*iterations: must be a whole number from 0 to 1,000,000, not -1",
        ),
        (figure("data: {std: .nan}"), r":3: classification.a.data.std: must be a number from 0 to"),
        (study("data: {n_repeat: 1}"), r"data.n_repeat: must be a whole number from 2 to 10,000"),
        (figure("animation: {fps: 0}"), r"animation.fps: must be a number from 0.1 to 50"),
        (figure("animation: {fps: 60}"), r"a GIF cannot play faster"),
        (
            figure("data: {centers: [[0, 0], [1, 1], [2, 2]]}\n    model: {kind: logistic}"),
            r":4: .*use kind: softmax",
        ),
        (figure("data: {kind: blob}"), r"a.data: cannot be blob; did you mean blobs\?"),
        (figure("data: {kind: csv, path: a.csv, label: c}"), r"a.data.features: this is required"),
        (
            figure("data: {path: a.csv, features: [a, b], label: c}"),
            r"data.path: there is no file a.csv",
        ),
        (figure("train: {learning_rate: '0,003'}"), r"must be auto or a number above 0, not 0,003"),
        (figure("model: {kind: softmax, hidden: 3}"), r"model.hidden: .*use kind: mlp"),
        (figure("model: {kind: mlp}\n    animation: {panels: landscape}"), r"of a logistic model"),
        (figure("filmstrip: [0, 501]"), r"training ends at iteration 500"),
        (figure("style: {xlim: [3, 3]}"), r"xlim: must be \[low, high\]"),
        (figure("style: {languages: [en, jp]}"), r"languages\[1\]: cannot be jp"),
        (figure("style: {title: {fr: a}}"), r"title.fr: cannot be fr; choose from en, ja"),
        ("classification:\n  ../x: {}", r":2: .*becomes a folder"),
        ("classification:\n  index.html: {}", r"reserved"),
        (
            "classification:\n  Ab: {}\nbias_variance:\n  aB: {}",
            r":4: bias_variance.aB: would share a folder with classification.Ab",
        ),
        (
            figure("{}") + "comparisons:\n  c: {of: [a, aa]}",
            r":5: comparisons.c.of\[1\]: .*did you mean a\?",
        ),
        ("style:\n  colors: #ff0000", r'^config.yaml:2: style.colors: .*quotes: "#ff0000"$'),
        ("style:\n  colors: [#ff0000, blue]\ngallery: no", r'^config.yaml:2: .*quotes: "#ff0000"$'),
        ("style:\n  colors:\n    - #ff0000", r'^config.yaml:3: .*quotes: "#ff0000"$'),
        ("style:\n  colors: [blu]", r"did you mean blue\?"),
        *(
            (f'style:\n  title: "$\\{name}$"', r"^config.yaml:2: .*use single quotes")
            for name in ("theta", "mu", "nu", "alpha")
        ),
        ("style:\n  title: Part 1: bias", r"^config.yaml:2: .*quote text that holds `: `"),
        ("style: {width: 400\ngallery: no", r"^config.yaml:1: "),
        (
            "__use_yte__: true\nstyle:\n  title: ?open('ran', 'w')",
            r":1: __use_yte__: templates run code",
        ),
        ("style: !!python/object/apply:os.system ['touch ran']", r"the tag .* is not allowed"),
        (
            study("models: {m: {class: os.system}}"),
            r"models.m.class: scikit-learn has no estimator os.system",
        ),
        (
            study("models: {m: {class: DecisionTreeRegresor}}"),
            r"did you mean DecisionTreeRegressor\?",
        ),
        (
            study("models: {m: {class: BaggingRegressor, estimator: {class: Ridge, alfa: 1}}}"),
            r"m.estimator.alfa: .*did you mean alpha\?",
        ),
        (
            study("models: {m: {class: Pipeline, memory: /tmp, steps: [{class: Ridge}]}}"),
            r"memory: is not allowed",
        ),
        (study("models: {m: {class: Pipeline, steps: Ridge}}"), r"steps: must be a list"),
        (study("models: {m: SVC}"), r"is a classifier; use SVR, or `loss: zero_one`"),
        (study("models: {m: KNeighborsClassifier}"), r"use KNeighborsRegressor, or"),
        ("style: {title: Cats, and dogs}", r"put quotes around text that holds one"),
        (CLEAN.replace("    seed", "\u3000\u3000\u3000seed"), r":3: a full-width space"),
        (
            study("sweep: {param: max_dept, values: [1, 2]}"),
            r"sweep.param: .*did you mean max_depth\?",
        ),
        (
            study("sweep: {model: Bagging(Tree), param: max_depth, values: [1, 2]}"),
            r"did you mean estimator__max_depth\?",
        ),
        (
            study("sweep: {model: Tre, param: max_depth, values: [1, 2]}"),
            r"sweep.model: .*did you mean Tree\?",
        ),
    ],
)
def test_a_fault_is_named_with_its_place_and_fix(project, text, message):
    with pytest.raises(InputError, match=message) as raised:
        project.configure(text).plan()
    assert "\n" not in str(raised.value)
    assert [path.name for path in project.folder.iterdir()] == ["config.yaml"]


def test_all_faults_come_at_once_in_the_order_of_the_file(project):
    text = (
        study("models: {m: Ridg}")
        + "styel: {}\n"
        + CLEAN.replace("10", "x")
        + "    seed: -1\n    data: {std: -1}\ncomparisons:\n  c: {of: [a, zzz]}"
    )
    with pytest.raises(InputError) as raised:
        project.configure(text.replace("  a:", "  b:", 1)).plan()
    assert [int(line.split(":")[1]) for line in str(raised.value).splitlines()] == [
        3,
        4,
        12,
        13,
        15,
    ]


def test_names_that_look_like_numbers_or_are_japanese_build(project):
    stills = "{animation: false, train: {iterations: 1}, filmstrip: [0]}"
    project.configure(
        f"style: {{width: 300, title: 1.10}}\nclassification:\n  2024: {stills}\n  第二問: {stills}"
    ).build()
    assert {"2024/decision.png", "第二問/decision.png"} < project.files().keys()
    assert "![1.10. " in project.files()["第二問/snippet.md"].decode()


def test_mp4_without_ffmpeg_says_how_to_get_it(project, monkeypatch):
    monkeypatch.setattr("mlfigs.workflow.planner.version", lambda library: None)
    with pytest.raises(InputError, match=r"animation\.formats: .*pip install imageio-ffmpeg"):
        project.configure(figure("animation: {formats: mp4}")).plan()


def test_generated_files_are_current():
    advice = "run `make generated`"
    assert (REPOSITORY / "config.schema.json").read_text() == schema_json(), advice
    assert (REPOSITORY / "docs/config.md").read_text(encoding="utf-8") == reference(), advice
    assert (
        json.loads((REPOSITORY / "src/mlfigs/settings/catalogue.json").read_text()).popitem()[1]
        == catalogue.installed()
    ), advice


def test_the_schema_accepts_our_configs_and_catches_mistakes():
    validator = jsonschema.Draft202012Validator(json.loads(json.dumps(schema())))
    for path in [
        REPOSITORY / "config.yaml",
        REPOSITORY / "src/mlfigs/config/starter.yaml",
        *REPOSITORY.glob("examples/*/config.yaml"),
    ]:
        validator.validate(YAML(typ="safe").load(path))
    for wrong in (
        {"train": {"learning_rte": 1}},
        {"animation": {"fps": 60}},
        {"data": {"kind": "blob"}},
    ):
        assert not validator.is_valid({"classification": {"a": wrong}})
