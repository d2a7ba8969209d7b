"""Scores vision-language models on Scry Design Diff Eval, a benchmark of mobile UI review.

Start with `load`, which gives a `Dataset`. Its methods score runs, compare them and judge completions.
"""

from ._core import VERSION as _VERSION
from ._dataset import Dataset, Pair, load
from ._errors import Error, ScoreWarning
from ._judging import Judgement
from ._report import Report

__version__: str = _VERSION
__all__ = ["Dataset", "Error", "Judgement", "Pair", "Report", "ScoreWarning", "load"]
