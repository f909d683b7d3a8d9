style:
  url_prefix: /figures

classification:
  why-a-bias:
    train: {learning_rate: 0.003, iterations: 200}
    style:
      title: The boundary leaves the origin
