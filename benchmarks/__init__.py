"""mlfigs beside its peers, as ratios measured in one run. See docs/performance.md."""
