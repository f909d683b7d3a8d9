"""Numbers only: descent, scikit-learn's estimators, and a model over steps."""
