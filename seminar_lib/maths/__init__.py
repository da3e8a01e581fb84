"""The course's mathematics as plain functions on arrays.

There are ℓ objects, M features and K classes. `X` is the (ℓ, M) table of features. A `design`
is (ℓ, M+1) with the constant last, so the last weight is the intercept. `y` holds ±1, `labels`
holds class numbers 0..K−1, and a loss is summed over the objects.
"""
