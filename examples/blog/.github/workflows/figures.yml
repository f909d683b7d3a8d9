name: Figures are current

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      # Written by `pip freeze > requirements.txt` where the figures were built:
      # other library versions draw other pixels.
      - run: pip install --requirement requirements.txt
      - run: mlfigs check --report figures-report.html
      - if: failure()
        uses: actions/upload-artifact@v6
        with:
          name: figures-report
          path: figures-report.html
