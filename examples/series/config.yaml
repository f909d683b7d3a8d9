# yaml-language-server: $schema=../../config.schema.json
# The figures of a whole course. Build them with:
#   mlfigs build --config examples/series/config.yaml

gallery: false

classification:
  landscape:
    train: {learning_rate: 0.003}
    pictures: [boundary]
    animation: {panels: [boundary, landscape, loss]}
    style: {title: Gradient descent on the loss}

  rate-small: {data: &overlapping {std: 2.6}, train: {learning_rate: 0.0003}, pictures: []}
  rate-good: {data: *overlapping, train: {learning_rate: 0.002}, pictures: []}
  rate-large: {data: *overlapping, train: {learning_rate: 0.03}, pictures: []}

  three-classes:
    data: {kind: blobs, centers: [[5, 5], [0, -5], [-5, 5]], std: 1.8}
    model: {kind: softmax}
    train: {learning_rate: 0.0003}
    pictures: [boundary]
    style: {title: Softmax for three classes}

  # Fisher's iris measurements (1936), as scikit-learn ships them.
  iris:
    data: {kind: iris, features: [petal length, petal width]}
    pictures: [decision]
    style: {title: Three irises by their petals, xlabel: Petal length (cm), ylabel: Petal width (cm)}

  ring:
    data: {kind: rings, radii: [0, 4], std: 0.6}
    model: {kind: mlp, hidden: [3], activation: sigmoid}
    train: {learning_rate: 0.008, momentum: 0.9, iterations: 600}
    pictures: [filmstrip]
    style: {title: Three hidden units enclose a blob}

  spirals:
    data: {kind: spirals, arms: 3, turns: 1}
    model: {kind: mlp, hidden: [16, 16]}
    pictures: [boundary]
    style: {title: Two hidden layers untangle spirals}

  overfitting:
    data: {kind: moons, std: 0.35, samples_per_class: 60, test_fraction: 0.5}
    model: {kind: mlp, hidden: [32]}
    train: {iterations: 1500}
    pictures: [boundary]
    style: {title: Overfitting}

  hidden-space:
    data: {kind: rings, radii: [0, 4], std: 0.6}
    model: {hidden: [3, 2]}
    train: {optimizer: adam, learning_rate: 0.02, iterations: 300, standardize: true}
    pictures: [boundary]
    animation: {panels: [boundary, hidden], frames: 60, fps: 12}
    style: {title: A network bends the plane until a line will do}

  deeper-tree:
    data: &noisy-moons {kind: moons, std: 0.28, samples_per_class: 130, test_fraction: 0.3}
    model: DecisionTreeClassifier
    sweep: {param: max_depth, values: [1, 2, 3, 4, 5, 6, 8, 10]}
    pictures: [boundary]
    style: {title: A deeper tree learns the noise}

  bagging:
    data: *noisy-moons
    model: {class: BaggingClassifier, n_estimators: 100}
    pictures: [boundary, decision]
    style: {title: Bagging smooths the tree}

  boosting:
    data: {kind: rings, radii: [0, 3], std: 0.8, samples_per_class: 70}
    model: {class: AdaBoostClassifier, n_estimators: 40}
    pictures: [boundary]
    animation: {fps: 3}
    style: {title: AdaBoost weighs up the points that it gets wrong}

  neighbours:
    data: *noisy-moons
    model: KNeighborsClassifier
    sweep: {param: n_neighbors, values: [1, 3, 7, 15, 31, 63, 127]}
    pictures: [boundary]
    style: {title: "More neighbours, a calmer boundary"}

  svm:
    data: {kind: blobs, std: 1.6, samples_per_class: 30}
    model: {class: SVC, kernel: linear}
    sweep: {param: C, values: [10, 1, 0.1, 0.01]}
    pictures: [boundary]
    animation: {panels: [boundary]}
    style: {title: A smaller C widens the margin}

  # The runs of the classifier sheet, which write no files of their own.
  moons-knn: {data: &moons {kind: moons, std: 0.25, test_fraction: 0.3}, model: &knn KNeighborsClassifier, pictures: []}
  moons-linear: {data: *moons, model: &linear LogisticRegression, pictures: []}
  moons-svm: {data: *moons, model: &svm SVC, pictures: []}
  moons-tree: {data: *moons, model: &tree {class: DecisionTreeClassifier, max_depth: 5}, pictures: []}
  rings-knn: {data: &rings {kind: rings, radii: [1, 3], test_fraction: 0.3}, model: *knn, pictures: []}
  rings-linear: {data: *rings, model: *linear, pictures: []}
  rings-svm: {data: *rings, model: *svm, pictures: []}
  rings-tree: {data: *rings, model: *tree, pictures: []}
  blobs-knn: {data: &blobs {std: 2.2, samples_per_class: 100, test_fraction: 0.3}, model: *knn, pictures: []}
  blobs-linear: {data: *blobs, model: *linear, pictures: []}
  blobs-svm: {data: *blobs, model: *svm, pictures: []}
  blobs-tree: {data: *blobs, model: *tree, pictures: []}

regression:
  line:
    data: {kind: polynomial, coefficients: [4, 3], x_range: [0, 2], noise: 0.7}
    model: {kind: linear, init: {W: -1, b: 4.5}}
    train: {learning_rate: 0.1, iterations: 200}
    pictures: [fit]
    animation: {panels: [fit, landscape], frames: 80, fps: 15}
    style: {title: A line by gradient descent}

  degree:
    data: {kind: sine, n_train: 22, n_test: 60, noise: 0.3}
    model: {class: Pipeline, steps: [StandardScaler, PolynomialFeatures, LinearRegression]}
    sweep: {param: polynomialfeatures__degree, values: [1, 2, 3, 4, 5, 7, 9, 11, 12, 13]}
    pictures: [fit, sweep]
    style: {title: A polynomial starts to overfit}

  residual-boosting:
    data: {kind: two_bumps, n_train: 60, n_test: 60, noise: 0.12}
    model: {class: GradientBoostingRegressor, max_depth: 2, n_estimators: 100}
    pictures: [fit]
    style: {title: Boosting eats its residuals}

  # The diabetes study of Efron, Hastie, Johnstone and Tibshirani (2004), as scikit-learn ships it.
  lasso:
    data: {kind: diabetes}
    model: {class: Lasso, max_iter: 20000}
    sweep: {param: alpha, values: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 2]}
    pictures: [coefficients]
    style: {title: The lasso drops features one by one}

comparisons:
  classifier-sheet:
    of: [moons-linear, moons-knn, moons-svm, moons-tree,
         rings-linear, rings-knn, rings-svm, rings-tree,
         blobs-linear, blobs-knn, blobs-svm, blobs-tree]
    style:
      title: Four classifiers on three datasets
      names: {moons-linear: Logistic, moons-knn: 5-NN, moons-svm: RBF SVM, moons-tree: Tree,
              rings-linear: Logistic, rings-knn: 5-NN, rings-svm: RBF SVM, rings-tree: Tree,
              blobs-linear: Logistic, blobs-knn: 5-NN, blobs-svm: RBF SVM, blobs-tree: Tree}

  three-rates:
    of: [rate-small, rate-good, rate-large]
    pictures: [boundary]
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
    style: {title: "How deep should a tree grow?"}

  ensemble-size:
    models:
      Bagging: {class: BaggingRegressor, n_estimators: 10}
    sweep: {param: n_estimators, values: [1, 2, 5, 10, 20, 50]}
    animation: false
    style: {title: "How many trees are enough?"}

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
