"""Table 1 of Vetrov and Kropotov's paper."""

import pandas as pd


def table_1() -> pd.DataFrame:
    """The published errors in %: a row for each task, and a column for each method."""
    errors = {
        "Bupa": [28.46, 33.33, 57.97, 29.68, 30.78],
        "Heart": [19.33, 18.15, 22.44, 18.00, 17.56],
        "Hepatitis": [17.55, 14.32, 19.48, 16.26, 13.03],
        "Votes": [4.78, 5.56, 5.98, 4.92, 5.61],
        "WPBC": [21.72, 23.64, 23.84, 21.11, 24.04],
        "Laryngeal1": [17.75, 16.81, 19.44, 17.28, 17.37],
        "Weaning": [10.99, 15.70, 13.31, 12.72, 13.64],
    }
    methods = ["SVM", "RVM", "LogReg", "IREVM", "VRVM"]
    return pd.DataFrame.from_dict(errors, orient="index", columns=methods)
