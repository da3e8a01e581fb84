"""Pictures for lesson 10: the paper's experiment."""

from .floor import WhoDoesTheWork
from .noise import SignalFromNoise
from .rerun import rerun_beside_paper
from .table_one import TableOne

__all__ = ["SignalFromNoise", "TableOne", "WhoDoesTheWork", "rerun_beside_paper"]
