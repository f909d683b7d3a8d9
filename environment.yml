# conda-forge has no Snakemake, and one set of pins keeps the figures identical to those
# that `make figures` builds, so the libraries come from pip.
name: mlfigs
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - --requirement requirements.txt
      - --editable .
