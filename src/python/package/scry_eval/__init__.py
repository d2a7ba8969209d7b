"""Scores vision-language models on Scry Design Diff Eval, a benchmark of mobile UI review.

Start with `load`, which gives a `Dataset`. Its methods score runs, compare them and judge completions.
`review` says what differs between one design and its implementation.
"""

from ._core import VERSION as _VERSION
from ._dataset import Dataset, Pair, load
from ._errors import Error, ScoreWarning
from ._judging import Judgement
from ._report import Report
from ._review import Review, review

__version__: str = _VERSION
__all__ = ["Dataset", "Error", "Judgement", "Pair", "Report", "Review", "ScoreWarning", "load", "review"]
