"""Data sets: seeded toy ones, and real ones that ship with scikit-learn. All work offline."""
