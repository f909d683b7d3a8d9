# `make lowest` builds this on the oldest libraries that pyproject.toml allows.
# It should reach every dependency.

style: {width: 400, formats: [png, svg, pdf], languages: [en, ja]}
site: {posts: [post.md]}

classification:
  workbook:
    data: {path: flowers.xlsx, sheet: Data, features: [長さ, 幅], label: 種類}
    train: {iterations: 10}
    animation: {formats: [gif, webp, mp4]}
    style: {title: {en: 'A rate $\mu$', ja: '学習率 $\mu$'}}
  estimator:
    data: {path: flowers.arff, features: [length, width], label: species}
    model: {class: RandomForestClassifier, n_estimators: 3}

regression:
  line:
    data: {path: flowers.arff, features: [length], target: width}
    train: {iterations: 10}

bias_variance:
  study:
    data: {n_repeat: 4, n_test: 50}
    animation: false
