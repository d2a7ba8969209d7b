"""The `scry-eval` command."""

import signal
import sys

from . import _core


def main() -> None:
    # Python's own handler would hold Ctrl-C back until the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_core.command(["scry-eval", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
