# yaml-language-server: $schema=config.schema.json
# `mlfigs build` turns each figure below into a folder in figures/.
# Keys that you leave out have defaults.

style:
  languages: [en]  # add ja for Japanese
  themes: [light]  # add dark

classification:
  first-post:
    data: {kind: blobs, centers: [[2.5, 2.5], [7.5, 7.5]], std: 1.8}
    # Other kinds: rings, moons, xor, spirals, or your own file:
    # data: {kind: csv, path: flowers.csv, features: [length, width], label: species}
    model: {kind: logistic}  # softmax for more classes, mlp for curves
    # A rate is chosen to suit the data. To set it, add e.g. `learning_rate: 0.003`.
    train: {iterations: 500}
    style:
      title: Learning a straight boundary

# bias_variance:
#   why-bagging:
#     data: {kind: two_bumps}
#     models:
#       Tree: {class: DecisionTreeRegressor}
#       Bagging: {class: BaggingRegressor, n_estimators: 20}
