"""What kinds share that play one model over steps: iterations, members or a sweep."""
