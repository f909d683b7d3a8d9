style: {width: 200}
classification:
  run: {data: {samples_per_class: 3}, train: {iterations: 1}, filmstrip: [0]}
bias_variance:
  study: {data: {n_repeat: 2, n_test: 9}, models: {Line: Ridge}, animation: false}
