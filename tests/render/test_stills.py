"""Layout, text and stills."""

import itertools
import re
import shutil
from contextlib import chdir
from io import BytesIO
from itertools import chain
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from matplotlib.font_manager import fontManager
from PIL import Image, ImageColor
from pixels import assert_tidy
from support import GARDEN, classification, garden, rgb, study, texts, trained

from mlfigs.errors import InputError
from mlfigs.figure.axis import Axis
from mlfigs.figure.theme import MARKERS, THEMES
from mlfigs.locales import LANGUAGES, phrases
from mlfigs.look import Look
from mlfigs.pictures import pictures_of
from mlfigs.pictures.view import Scene
from mlfigs.render.fonts import Fonts
from mlfigs.render.stills import still
from mlfigs.render.text import Typesetter

LONG = {
    "en": "How the learning rate $\\mu$ changes what a model learns, and why that matters so much",
    "ja": "学習率 $\\mu$ を変えると決定境界はどのように動くのか、"
    "ロジスティック回帰とニューラルネットワークで確かめる",
}
PREFIXES = str.maketrans({"k": "e3", "M": "e6", "G": "e9", "T": "e12"})
NAME = {
    "en": "Malignant tumour confirmed by surgical biopsy",
    "ja": "外科的生検で確認された悪性腫瘍のグループ",
}


@pytest.mark.parametrize(
    ("language", "style", "width", "least_x_height"),
    [
        ("en", {"themes": "dark", "width": 375}, 375, 5.1),
        ("ja", {}, 800, 5.1),
        ("ja", {"preset": "slide", "width": 800}, 800, 2.3),  # For a wall; half size at most
        ("en", {"preset": "paper", "formats": "png", "width": 500}, 500, 5.1),
    ],
)
def test_nothing_is_clipped_or_overlaps(project, sheets, language, style, width, least_x_height):
    short = {"train": {"iterations": 12}, "animation": {"frames": 2}}
    wide = garden().replace(".", "0000.")
    runs = {
        "long": short
        | {
            "data": GARDEN | {"test_fraction": 0.3},
            "animation": {"frames": 2, "panels": ["boundary", "landscape", "loss"]},
        },
        "twelve": short
        | {"data": {"centers": [[at % 4, at // 4] for at in range(12)], "samples_per_class": 4}},
        "pinned": short | {"model": {"bias": False}, "animation": False, "filmstrip": [0]},
        "ring": short | {"data": {"kind": "rings"}, "animation": False, "filmstrip": [0]},
    }
    held_out = {"kind": "moons", "samples_per_class": 20, "test_fraction": 0.3}
    runs |= {
        "svm": {
            "data": held_out,
            "model": {"class": "SVC", "kernel": "linear"},
            "sweep": {"param": "C", "values": [0.001, 1, 1000]},
            "pictures": ["boundary", "decision", "sweep", "filmstrip", "confusion", "roc"],
        },
        "wine": {
            "data": {"kind": "wine", "features": "all"},
            "model": {"class": "AdaBoostClassifier", "n_estimators": 2},
            "pictures": ["boundary", "precision_recall"],
        },
        "line": short
        | {"data": {"kind": "iris", "features": "petal width"}, "pictures": ["decision"]},
        "bent": short | {"model": {"hidden": [4]}, "pictures": ["hidden"]},
    }
    runs["long"]["style"] = {"xlabel": NAME, "ylabel": NAME, "class_names": [NAME, NAME]}
    models = {
        f"{NAME[language]} {depth}": {"class": "DecisionTreeRegressor", "max_depth": depth}
        for depth in range(1, 6)
    }
    table = {
        "path": "data.csv",
        "features": ["length", "width"],
        "target": "species",
        "n_repeat": 3,
    }
    config = {
        "style": {"title": LONG, "languages": language} | style,
        "classification": runs,
        "regression": {
            "r-line": short
            | {
                "data": {"n_test": 9},
                "animation": {"frames": 2, "panels": ["fit", "loss", "landscape", "residuals"]},
            },
            "r-table": {
                "data": "diabetes",
                "model": "Ridge",
                "sweep": {"param": "alpha", "values": [0.01, 1], "folds": 2},
                "pictures": ["dataset", "fit", "sweep", "coefficients"],
            },
            "r-band": {"model": "BayesianRidge", "pictures": "fit"},
        },
        "comparisons": {
            "fits": {"of": ["r-line", "r-band"], "animation": {"frames": 2}},
            "sheet": {"of": ["pinned", "ring", "svm", "line", "bent"], "animation": {"frames": 2}},
            "three": {
                "of": ["twelve", "pinned", "ring"],
                "animation": {"frames": 2},
                "style": {"names": {"ring": NAME}},
            },
        },
        "bias_variance": {
            "five": {
                "data": {"n_repeat": 2, "n_test": 50},
                "models": models,
                "sweep": {"param": "splitter", "values": ["best", "random"]},
            },
            "votes": {"data": table, "loss": "zero_one"},
        },
    }
    project.write("data.csv", wide).configure(config).build()
    assert len(sheets) == 56
    for sheet in sheets:
        assert sheet.width == width
        with sheet.type.fonts.in_use():
            assert_tidy(sheet, least_x_height)
    snippet = project.files()["votes/snippet.md" if language == "en" else "votes/snippet.ja.md"]
    assert {"en": "noise cannot be told", "ja": "区別できない"}[language] in snippet.decode()
    assert sum(len(boxes) for sheet in sheets for boxes in sheet.labels.values()) > 20


def test_the_data_gets_the_picture(project, sheets):
    three = {"centers": [[0, 0], [4, 1], [1, 4]], "test_fraction": 0.3}
    film = {"pictures": "boundary", "animation": {"frames": 2}}
    styles = {"wide": {"width": 1600, "height": 900}, "slide": {"preset": "slide"}}
    figures = {"usual": film | {"train": {"learning_rate": 0.003}}}
    figures |= {name: film | {"data": three, "style": style} for name, style in styles.items()}
    four = {"of": list(figures | {"other": 0}), "pictures": "boundary", "animation": {"frames": 2}}
    figures["other"] = {"data": three, "model": {"hidden": 2}, "pictures": []}
    config = {"style": {"title": "A title"}, "classification": figures, "comparisons": {"c": four}}
    project.configure(config).build()
    usual, *wide, compared = ((sheet, next(iter(sheet.boxes.values()))) for sheet in sheets)
    assert usual[1].width * usual[1].height >= 0.42 * usual[0].width * usual[0].height
    assert len(next(iter(usual[0].labels.values()))) == 2, "classes are named where they lie"
    assert np.ptp([slot.box.left + slot.box.width for slot in usual[0].slots.values()]) <= 1
    for sheet, box in wide:
        assert (sheet.width, sheet.height) == (1600, 900)
        assert box.height >= 0.65 * 900
    assert compared[0].height <= 1080


def test_paper_has_no_heading_embeds_truetype_and_survives_greyscale(project, sheets):
    style = {"preset": "paper", "title": "A title"}
    figure = {
        "data": "iris",
        "pictures": "decision",
        "style": style | {"class_names": ["$x$", "図", "c"]},
    }
    pdf = project.configure(classification(**figure)).build().files()["a/decision.pdf"]
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf
    assert (sheets[0].width, "A title" in texts(sheets[0])) == (1020, False)
    theme = sheets[0].theme
    for colours in (
        theme.classes[:3],
        [theme.terms[one] for one in ("bias2", "variance", "noise", "residual")],
    ):
        greys = sorted(ImageColor.getcolor(colour, "L") for colour in colours)
        assert min(np.diff(greys)) > 30


def test_text_scale_scales_all_text(project, sheets):
    for scale in (1, 0.5):
        project.configure(classification(pictures="loss", style={"text_scale": scale})).build()
    assert sheets[1].scale == sheets[0].scale / 2


def test_a_given_height_is_exact_or_refused():
    def stills(look):
        return trained(train={"iterations": 9}).stills(look, ["png"])

    for width, height in [(641, 479), (800, 300), (333, 900)]:
        for file in stills(Look(width=width, height=height)):
            assert Image.open(BytesIO(file.content)).size == (width, height)
    with pytest.raises(InputError, match="too low"):
        list(stills(Look(width=1600, height=200)))


def test_drawing_needs_no_disk_and_leaves_matplotlib_as_it_was(tmp_path):
    def state():
        return dict(matplotlib.rcParams), list(fontManager.ttflist)

    data, look = trained(train={"iterations": 3}), Look(width=300, title="$x$ 図")
    with chdir(tmp_path), matplotlib.rc_context({"font.size": 31, "lines.antialiased": False}):
        before, made = state(), []
        for output in chain(
            data.stills(look, ["png", "pdf"]),
            data.animation(look),
        ):
            made.append(output)
            assert state() == before
    assert made[0] == next(data.stills(look, ["png"]))
    assert not list(tmp_path.iterdir())


def test_every_language_has_every_phrase_with_the_same_blanks():
    def blanks(table):
        return {
            key: blanks(text) if isinstance(text, dict) else set(re.findall(r"{(\w+)", text))
            for key, text in table.items()
        }

    assert len(LANGUAGES) > 1
    assert all(blanks(phrases(language)) == blanks(phrases("en")) for language in LANGUAGES)


def test_ticks_are_distinct_true_and_inside_at_any_magnitude():
    stream = np.random.RandomState(0)
    for _ in range(300):
        span = 10 ** stream.uniform(-9, 12)
        low = span * stream.choice([-0.5, 0, 3, -1000]) * stream.rand()
        ticks = Axis(low, low + span).ticks(300, lambda text: 9 * len(text) + 12)
        assert len(ticks) >= 2
        for value, text in ticks.items():
            assert low - 1e-6 * span <= value <= low + 1.000001 * span
            assert float(
                text.replace("−", "-").replace(",", "").translate(PREFIXES)
            ) == pytest.approx(value, abs=1e-6 * span)


@pytest.mark.parametrize("title", ["$5 vs $10", "100% {sure}", "$5% to $10%", "a_b \\ #1 <b>x</b>"])
def test_text_is_drawn_as_typed(project, sheets, title):
    project.configure(
        study(data={"n_repeat": 2}, models={"_base": "Ridge"}, style={"title": title})
    ).build()
    (drawn,) = [text for text in sheets[0].figure.texts if text.get_text() == title]
    assert not drawn.get_parse_math()
    assert "_base" in texts(sheets[0])


def test_japanese_and_maths_are_both_drawn(project, sheets):
    project.configure(classification(animation=False, style={"title": "学習率 $\\mu$"})).build()
    assert [(text.get_text(), text.get_parse_math()) for text in sheets[0].figure.texts[:2]] == [
        ("学習率", False),
        ("$\\mu$", True),
    ]


@pytest.mark.parametrize(
    ("title", "message"),
    [
        ("한글", r"no font has 글 \(U\+AE00.*`font`"),
        ("$\\text{学習}$", "lack one of these"),
        ("$\\frac{1$", r"cannot draw \$\\frac"),
    ],
)
def test_what_cannot_be_drawn_is_an_error(project, title, message):
    with pytest.raises(InputError, match=message):
        project.configure(classification(animation=False, style={"title": title})).build()


def test_a_font_file_supplies_missing_glyphs(project):
    style = {"title": "𝒜"}
    with pytest.raises(InputError, match="no font has"):
        project.configure(classification(animation=False, style=style)).build()
    shutil.copy(
        Path(matplotlib.get_data_path()) / "fonts/ttf/STIXGeneralItalic.ttf",
        project.folder / "own.ttf",
    )
    assert (
        "a/loss.png"
        in project.configure(classification(animation=False, style=style | {"font": "own.ttf"}))
        .build()
        .files()
    )
    with pytest.raises(InputError, match="not a font file"):
        project.write("text.ttf", "text").configure(
            classification(style={"font": "text.ttf"})
        ).build()


def test_the_decision_plot_marks_probability_and_mistakes():
    run = trained(train={"learning_rate": 0.003})
    sheet = still(
        pictures_of(Scene([run.run]))["decision"],
        Look(colors=["#008080"]),
        Typesetter(Fonts()),
    )
    (axes,), pixels = sheet.boxes, sheet.pixels()[..., :3]
    *weights, bias = run.trajectory.parameters[-1]
    for probability, label, band in [
        (0.05, 0, 2),
        (0.2, 0, 1),
        (0.4, 0, 0),
        (0.6, 1, 0),
        (0.8, 1, 1),
        (0.95, 1, 2),
    ]:
        x2 = (np.log(probability / (1 - probability)) - bias + weights[0]) / weights[1]
        column, row = (
            axes.transData.transform([-1, x2])
            if probability < 0.7
            else axes.transData.transform([12.8, x2 - 13.8 * weights[0] / weights[1]])
        )
        assert (
            pixels[int(sheet.height - row), int(column)].tolist()
            == rgb(sheet.theme.region(label, band)).tolist()
        )
    assert sheet.theme.classes[:2] == ("#008080", THEMES["light"].classes[1])
    rings = np.vstack(
        [line.get_xydata() for line in axes.lines if line.get_markerfacecolor() == "none"]
    )
    wrong = (run.dataset.points @ weights + bias > 0) != run.dataset.targets
    np.testing.assert_array_equal(rings, run.dataset.points[wrong])


@pytest.mark.parametrize("labels", [("yes", "no"), ("1", "-1"), ("NA", "None")])
def test_a_label_has_one_colour_in_its_name_points_and_regions(project, sheets, labels):
    project.write("data.csv", garden(labels=labels))
    project.configure(classification(data=GARDEN, animation=False, style={"width": 800})).build()
    sheet, theme = sheets[0], THEMES["light"]
    (axes,), pixels = sheet.boxes, sheet.pixels()[..., :3]
    for label, point in zip(
        labels,
        np.loadtxt(project.folder / "data.csv", delimiter=",", skiprows=1, usecols=(0, 1)),
        strict=False,
    ):
        name = f"Class {label.replace('-', '−')}" if label[-1].isdigit() else label
        (text,) = [text for text in sheet.figure.texts if text.get_text() == name]
        column, row = axes.transData.transform(point).astype(int)
        around = pixels[
            sheet.height - row - 15 : sheet.height - row + 15, column - 15 : column + 15
        ]
        colour = rgb(theme.classes[sorted(labels).index(label)])
        assert text.get_color() == theme.legible(theme.classes[sorted(labels).index(label)])
        assert (around[15, 15] == colour).all()
        assert (around == rgb(theme.region(sorted(labels).index(label), 2))).all(axis=2).any()


@pytest.mark.parametrize("theme", THEMES.values())
def test_classes_stay_apart_for_colour_blind_readers(theme):
    # Machado, Oliveira and Fernandes (2009): protanopia and deuteranopia, on linear RGB.
    protan = [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]]
    deutan = [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]
    assert len(set(MARKERS)) == len({theme.region(label) for label in range(12)}) == 12
    for matrix in (np.eye(3), protan, deutan):
        linear = (np.array([rgb(colour) for colour in theme.classes[:4]]) / 255) ** 2.2
        seen = 255 * np.clip(linear @ np.transpose(matrix), 0, 1) ** (1 / 2.2)
        assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(seen, 2)) > 55


@pytest.mark.parametrize("noise", [0, 0.5])
def test_axes_fit_the_curves(project, sheets, noise):
    project.configure(study(data={"noise": noise, "n_repeat": 5})).build()
    for pair in (list(sheets[0].boxes)[:2], list(sheets[0].boxes)[2:]):
        values = np.concatenate([line.get_ydata() for axes in pair for line in axes.lines])
        low, high = pair[0].get_ylim()
        assert pair[1].get_ylim() == (low, high)
        assert low <= values.min() <= values.max() <= high
        assert np.ptp(values) > 0.6 * (high - low)


def test_vector_files_stay_small_with_much_data(project):
    config = classification(
        data={"samples_per_class": 20_000}, train={"iterations": 1}, animation=False
    )
    config["bias_variance"] = {
        "b": {
            "data": {"n_repeat": 500, "n_test": 10_000},
            "models": {"T": "DecisionTreeRegressor"},
            "animation": False,
        }
    }
    files = project.configure(config | {"style": {"formats": ["svg", "pdf"]}}).build().files()
    assert (
        max(len(content) for name, content in files.items() if name.endswith((".svg", ".pdf")))
        < 1e6
    )
    assert b'width="800"' in files["b/decomposition.svg"][:400]
