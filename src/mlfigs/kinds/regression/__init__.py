"""A regressor over its iterations, its members, or the values of a sweep."""
