"""Everything that pictures and snippets say, in English and Japanese."""

import math
import re

LANGUAGES = ("en", "ja")

# scikit-learn's parameters that have a name in words.
PARAMETERS = {
    "n_train": ("training set size", "訓練データの点数"),
    "degree": ("degree", "次数"),
    "max_depth": ("maximum depth", "深さの上限"),
    "max_leaf_nodes": ("maximum leaves", "葉の数の上限"),
    "min_samples_leaf": ("minimum leaf size", "葉の最小サンプル数"),
    "n_estimators": ("ensemble size", "アンサンブルの大きさ"),
    "n_neighbors": ("number of neighbours", "近傍の数"),
    "learning_rate": ("learning rate", "学習率"),
}

_WORDS = PARAMETERS | {
    "class": ("Class {name}", "クラス {name}"),
    "iteration": ("Iteration", "反復"),
    "iterations": ("Iterations", "反復回数"),
    "loss": ("Loss", "損失"),
    "loss_per_point": ("Loss per point", "1点あたりの損失"),
    "initial_loss": ("Loss before training", "学習前の損失"),
    "final_loss": ("Final loss", "学習後の損失"),
    "accuracy": ("Accuracy", "正解率"),
    "test_loss": ("Test loss", "テスト損失"),
    "test_accuracy": ("Test accuracy", "テスト正解率"),
    "training": ("Training", "訓練"),
    "test": ("Test", "テスト"),
    "test_points": ("Test points", "テストデータ"),
    "boundary": ("Boundary", "決定境界"),
    "origin": ("Origin", "原点"),
    "misclassified": ("Misclassified", "誤分類"),
    "probability": ("Probability:", "確率："),
    "dataset_title": (
        "{points:,} points in {classes} classes",
        "{classes}クラス・{points:,}点のデータ",
    ),
    "decision_title": ("Decision regions at iteration {at:,}", "{at:,}回更新後の決定領域"),
    "decisions_title": ("Decision regions after training", "学習後の決定領域"),
    "loss_title": ("Cross-entropy loss during training", "学習中の交差エントロピー損失"),
    "filmstrip_title": ("The boundary as training goes on", "学習にともなう決定境界の変化"),
    "landscape_title": ("The path of gradient descent on the loss", "損失の等高線と勾配降下の経路"),
    "direction": ("Direction {number}", "主方向 {number}"),
    "start": ("Start", "開始点"),
    "path": ("Path", "経路"),
    "loss_below": ("{loss} below:", "{loss}の等高線："),
    "slice_note": (
        "Contours: a slice of (w₁, w₂, b) through the path's end. "
        "The path is projected onto it, which keeps {share} of its spread.",
        "等高線は経路の終点を通る (w₁, w₂, b) 空間の断面。経路はこの面への射影で、"
        "広がりの{share}を保持。",
    ),
    "error": ("Error", "誤差"),
    "bias2": ("Bias²", "バイアス²"),
    "bias2_and_noise": ("Bias² + noise", "バイアス² + ノイズ"),
    "bias": ("Bias", "バイアス"),
    "bias_and_noise": ("Bias + noise", "バイアス + ノイズ"),
    "variance": ("Variance", "バリアンス"),
    "net_variance": ("Net variance", "正味のバリアンス"),
    "below_zero": ("{term} below 0", "{term}（負）"),
    "penalised": ("{loss} with L2 penalty", "{loss}（L2罰則込み）"),
    "stacked_points": ("Points at one spot:", "重なった点："),
    "outside_note": ("Points outside the frame: {count:,}.", "枠の外の点：{count:,}個。"),
    "below_scale_note": (
        "A curve that leaves by the bottom is below the scale.",
        "枠の下に出た曲線は目盛りの下限より小さい。",
    ),
    "penalty_note": ("The L2 penalty is not included.", "L2罰則は含まない。"),
    "scales_note": ("The bars are on different scales.", "棒ごとに目盛りが異なる。"),
    "uneven_note": (
        "The values are spaced evenly, not to scale.",
        "横軸の値は等間隔に並べてある。",
    ),
    "thinned_note": (
        "Only {count:,} training points are drawn.",
        "訓練データは{count:,}点のみ表示。",
    ),
    "residual_note": (
        "The residual is sampling error: measured on {repeats:,} targets, "
        "noise runs low by one part in {repeats:,}.",
        "残差は標本誤差。{repeats:,}個の目標値から測ったノイズは、真の値より1/{repeats:,}ほど小さくなる。",
    ),
    "net_variance_note": (
        "Net variance is the part of the variance that adds errors, less the part that mends them.",
        "正味のバリアンスは、誤りを増やす分から誤りを直す分を引いたもの。",
    ),
    "noise": ("Noise", "ノイズ"),
    "residual": ("Residual", "残差"),
    "model": ("Model", "モデル"),
    "run": ("Run", "条件"),
    "quantity": ("Quantity", "項目"),
    "value": ("Value", "値"),
    "truth": ("True f(x)", "真の関数 f(x)"),
    "perfect": ("Perfect prediction", "正解と一致"),
    "training_set": ("Training set", "訓練データ"),
    "training_sets": ("Training sets", "訓練データの組数"),
    "one_fit": ("Its fit", "その予測"),
    "latest_fit": ("One fit", "1回の予測"),
    "other_fits": ("Other fits", "他の予測"),
    "mean_fit": ("Mean fit", "予測の平均"),
    "spread": ("±2 standard deviations", "±2標準偏差"),
    "prediction": ("Prediction", "予測値"),
    "actual": ("Actual {name}", "{name}の実測値"),
    "by_difficulty": ("Test points, easiest to hardest (%)", "テストデータ（易しい順、%）"),
    "share_wrong": ("Share of fits wrong", "誤分類の割合"),
    "vote_right": ("Most fits right (variance)", "多くの予測が正解（バリアンス）"),
    "vote_wrong": ("Most fits wrong (bias + noise)", "多くの予測が不正解（バイアス + ノイズ）"),
    "squared_error": ("Squared error", "二乗誤差"),
    "mean_squared_error": ("Mean squared error", "平均二乗誤差"),
    "error_rate": ("Error rate", "誤分類率"),
    "error_with_se": ("Error ± standard error", "誤差 ± 標準誤差"),
    "lowest_error": (
        "Lowest error: {error} ({param} = {value})",
        "最小の誤差：{param}が{value}のとき{error}",
    ),
    "decomposition_title": (
        "Bias and variance over {repeats:,} training sets",
        "訓練データ{repeats:,}組でのバイアスとバリアンス",
    ),
    "terms_title": ("What each model's error is made of", "各モデルの誤差の内訳"),
    "sweep_title": ("{model}: error against {param}", "{model}：{param}と誤差"),
    "resampling_title": ("A new training set, a new fit", "訓練データが変わると予測も変わる"),
    "band_note": (
        "Bands: ±1 standard error over the training sets.",
        "帯は訓練データの取り方による±1標準誤差。",
    ),
    "real_data_note": (
        "On real data, noise cannot be told from bias.",
        "実データではノイズとバイアスを区別できない。",
    ),
    "off_frame_note": ("Some fits leave the frame.", "一部の予測は枠の外に出ている。"),
    "alt_dataset": (
        "Scatter plot of {points:,} points in the classes {classes}.",
        "{points:,}点の散布図。クラスは{classes}。",
    ),
    "alt_decision": (
        "The points on the regions that the model assigns to each class. Accuracy: {accuracy}.",
        "モデルが各クラスに割り当てた領域とデータ点。正解率は{accuracy}。",
    ),
    "alt_loss": (
        "Line chart of the loss over the iterations: {losses}.",
        "反復ごとの損失の折れ線グラフ。{losses}。",
    ),
    "from_to": ("from {first} to {last}", "{first}から{last}へ"),
    "from_to_per_point": ("from {first} to {last} per point", "1点あたり{first}から{last}へ"),
    "alt_filmstrip": (
        "Small panels that show the decision boundary at successive iterations.",
        "反復が進むごとの決定境界を並べた図。",
    ),
    "alt_landscape": (
        "Contours of the loss, with the path that gradient descent takes across them.",
        "損失の等高線と、その上を進む勾配降下の経路。",
    ),
    "alt_boundary": (
        "Animation of training over {iterations:,} iterations. Final accuracy: {accuracy}.",
        "{iterations:,}回の更新で学習が進む様子のアニメーション。最終的な正解率は{accuracy}。",
    ),
    "alt_decomposition": (
        "For {models}: fits to many training sets, and bias and variance across the test points.",
        "{models}について、多数の訓練データでの予測と、テストデータ各点のバイアスとバリアンス。",
    ),
    "alt_terms": (
        "Stacked bars of the terms of each model's error. Totals: {errors}.",
        "各モデルの誤差の内訳を示す積み上げ棒グラフ。合計は{errors}。",
    ),
    "alt_sweep": (
        "Line chart of error, bias and variance against {param}. The error is lowest at {value}.",
        "{param}に対する誤差・バイアス・バリアンスの折れ線グラフ。誤差は{value}で最小。",
    ),
    "alt_resampling": (
        "Animation of {models} fitted to one training set after another, as the mean fit settles.",
        "{models}を次々に別の訓練データで学習し、予測の平均が落ち着いていくアニメーション。",
    ),
    "caption_classification": (
        "In {iterations:,} iterations the loss goes {losses}, and the accuracy ends at {accuracy}.",
        "{iterations:,}回の更新で損失は{losses}変化し、正解率は{accuracy}になった。",
    ),
    "caption_comparisons": ("Final accuracy: {accuracy}.", "最終的な正解率：{accuracy}。"),
    "caption_bias_variance": (
        "Expected error on the test set: {errors}.",
        "テストデータでの期待誤差：{errors}。",
    ),
    "per_point": ("{value} per point", "{value}（1点あたり）"),
    "train_and_test": (
        "{train} in training, {test} on test points",
        "訓練で{train}、テストで{test}",
    ),
    "binned_note": (
        "Terms are averaged over neighbouring test points.",
        "各項は近くのテストデータで平均した値。",
    ),
    "inputs": ("Inputs that W multiplies", "Wに対応する入力"),
    "left_out": (
        "{count:,} rows with missing values are left out.",
        "欠損値のある{count:,}行は除いた。",
    ),
    "left_out_one": ("One row with a missing value is left out.", "欠損値のある1行は除いた。"),
    "comma": (", ", "、"),
    "named": ("{value} ({name})", "{value}（{name}）"),
}

# Pandoc's rule: no space inside either dollar and no digit after the second, so prices stay text.
_MATHS = re.compile(r"(?<!\\)(\$(?!\s)(?:[^$\\\n]|\\.)+?(?<!\s)\$)(?!\d)")


def say(language: str, key: str, **values: object) -> str:
    return _WORDS[key][LANGUAGES.index(language)].format(**values)


def split_maths(text: str) -> list[tuple[str, bool]]:
    r"""The pieces of a text, each with whether it is $maths$. Elsewhere `\$` is a dollar."""
    pieces = enumerate(_MATHS.split(text))
    return [
        (piece, True) if at % 2 else (piece.replace(r"\$", "$"), False)
        for at, piece in pieces
        if piece
    ]


def literal(text: str) -> str:
    """Text from a data file, in which a dollar is only ever a dollar."""
    return text.replace("$", r"\$")


def decimals_for(size: float, digits: int) -> int | None:
    """Decimals that show so many digits of a number this size; None if it needs an exponent."""
    if size and not 1e-5 <= abs(size) < 1e7:
        return None
    return max(digits - 1 - math.floor(math.log10(abs(size) or 1)), 0)


def fixed(value: float, decimals: int | None) -> str:
    text = f"{value:z.2e}" if decimals is None else f"{value:z,.{decimals}f}"
    return re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text).replace("-", "−")


def number(value: float, digits: int = 3) -> str:
    return fixed(value, decimals_for(value, digits))


def percent(share: float) -> str:
    """Never 100.0% unless it is all, nor 0.0% unless it is none."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def sweep_value(value: object) -> str:
    if isinstance(value, dict) and "class" in value:
        return str(value["class"])
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def file_size(size: int) -> str:
    return f"{size / 1e6:.1f} MB" if size >= 999_500 else f"{max(size / 1e3, 1):.0f} kB"
