"""The experiment behind the paper's Table 1, and the statistics that judge it."""
