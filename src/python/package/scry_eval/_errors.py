"""What the package raises."""


class Error(ValueError):
    """Says why there is no score. The message is the one that the command gives."""

    __module__ = "scry_eval"


class ScoreWarning(UserWarning):
    """Something in a run may have changed its score. The report lists the same notice."""

    __module__ = "scry_eval"
