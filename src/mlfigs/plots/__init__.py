"""From datasets, trajectories and decompositions to laid-out pictures."""
