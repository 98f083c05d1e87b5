"""The `plagbench` command."""

import signal
import sys

from plagbench import _native, _run


def main() -> int:
    # Python's own handler would only set a flag, which the command never looks at.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["plagbench", *sys.argv[1:]], _run.LAUNCHER)


if __name__ == "__main__":
    sys.exit(main())
