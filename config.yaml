# yaml-language-server: $schema=config.schema.json
# Each figure becomes a folder in figures/. Every key is described in docs/config.md.

style:
  width: 800
  formats: [png] # also: svg, pdf
  languages: [en, ja]
  themes: [light] # also: dark

site:
  posts: [README.md, README.ja.md] # their marked numbers and pictures are kept current

classification:
  # Article one: logistic regression on two blobs.
  linear-bias:
    seed: 0
    data: &two-blobs
      kind: blobs
      centers: [[2.5, 2.5], [7.5, 7.5]]
      std: 1.8
      samples_per_class: 40
    model: {kind: logistic, bias: true} # init: {W: [1, 0], b: -5} fixes the start
    # The loss is summed, not averaged: with more points, use a smaller rate or leave it out.
    train: {learning_rate: 0.003, iterations: 500}
    animation:
      frames: auto # or all, or a count
      fps: 25
      hold_seconds: 2
      panels: [boundary, loss] # also: landscape
      formats: [gif] # also: webp, mp4
    style:
      title: {en: Linear classification with a bias, ja: バイアス項のある線形分類}

  # The same blobs, with the boundary pinned to the origin.
  linear-no-bias:
    seed: 0
    data: *two-blobs
    model: {kind: logistic, bias: false}
    # At 0.003 this model flips between two boundaries for ever; at 0.001 it reaches its best.
    train: {learning_rate: 0.001, iterations: 500}
    style:
      title: {en: Linear classification without a bias, ja: バイアス項のない線形分類}

comparisons:
  why-bias:
    of: [linear-no-bias, linear-bias]
    style:
      title: {en: Why the model needs a bias, ja: バイアス項はなぜ必要か}
      names:
        linear-no-bias: {en: Without a bias, ja: バイアス項なし}
        linear-bias: {en: With a bias, ja: バイアス項あり}

bias_variance:
  # Article two, after scikit-learn's example
  # "Single estimator versus bagging: bias-variance decomposition".
  tree-vs-bagging:
    seed: 0
    random_stream: shared # as published; the default, independent, uses every core
    data: {kind: two_bumps, n_train: 50, n_test: 1000, n_repeat: 50, noise: 0.1}
    models:
      Tree: {class: DecisionTreeRegressor}
      Bagging(Tree): {class: BaggingRegressor, estimator: {class: DecisionTreeRegressor}}
    style:
      title: {en: A single tree versus bagging, ja: 決定木とバギングの比較}
      names:
        Tree: {ja: 決定木}
        Bagging(Tree): {ja: バギング（決定木）}
