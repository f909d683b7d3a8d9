# yaml-language-server: $schema=../../config.schema.json
# The figures of a whole course. Build them with:
#   mlfigs build --config examples/series/config.yaml

gallery: false

classification:
  landscape:
    train: {learning_rate: 0.003}
    animation: {panels: [boundary, landscape, loss]}
    style: {title: Gradient descent on the loss}

  rate-small: {data: &overlapping {std: 2.6}, train: {learning_rate: 0.0003}, animation: false}
  rate-good: {data: *overlapping, train: {learning_rate: 0.002}, animation: false}
  rate-large: {data: *overlapping, train: {learning_rate: 0.03}, animation: false}

  three-classes:
    data: {kind: blobs, centers: [[5, 5], [0, -5], [-5, 5]], std: 1.8}
    model: {kind: softmax}
    train: {learning_rate: 0.0003}
    style: {title: Softmax for three classes}

  # Fisher's iris measurements (1936), as scikit-learn ships them.
  iris:
    data: {kind: iris, features: [petal length, petal width]}
    style: {title: Three irises by their petals, xlabel: Petal length (cm), ylabel: Petal width (cm)}

  ring:
    data: {kind: rings, radii: [0, 4], std: 0.6}
    model: {kind: mlp, hidden: [3], activation: sigmoid}
    train: {learning_rate: 0.008, momentum: 0.9, iterations: 600}
    style: {title: Three hidden units enclose a blob}

  spirals:
    data: {kind: spirals, arms: 3, turns: 1}
    model: {kind: mlp, hidden: [16, 16]}
    style: {title: Two hidden layers untangle spirals}

  overfitting:
    data: {kind: moons, std: 0.35, samples_per_class: 60, test_fraction: 0.5}
    model: {kind: mlp, hidden: [32]}
    train: {iterations: 1500}
    style: {title: Overfitting}

comparisons:
  three-rates:
    of: [rate-small, rate-good, rate-large]
    style:
      title: Three learning rates
      names: {rate-small: μ = 0.0003, rate-good: μ = 0.002, rate-large: μ = 0.03}

bias_variance:
  tree-depth:
    data: {kind: two_bumps, noise: 0.3, n_repeat: 100}
    models:
      Depth 1: {class: DecisionTreeRegressor, max_depth: 1}
      Depth 3: {class: DecisionTreeRegressor, max_depth: 3}
      Tree: {class: DecisionTreeRegressor}
    sweep: {model: Tree, param: max_depth, values: [1, 2, 3, 4, 5, 6, 8, 10]}
    animation: false
    style: {title: How deep should a tree grow?}

  ensemble-size:
    models:
      Bagging: {class: BaggingRegressor, n_estimators: 10}
    sweep: {param: n_estimators, values: [1, 2, 5, 10, 20, 50]}
    animation: false
    style: {title: How many trees are enough?}

  polynomial-degree:
    data: {kind: sine, noise: 0.3, n_train: 60, n_repeat: 100}
    models:
      Polynomial:
        class: Pipeline
        steps:
          - {class: StandardScaler}
          - {class: PolynomialFeatures, degree: 5}
          - {class: LinearRegression}
    sweep: {param: polynomialfeatures__degree, values: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}
    animation: false
    style: {title: Underfitting and overfitting}
