"""The `grasp-monitor` command."""

import signal
import sys

from graspmon import _native


def main() -> None:
    # Python's own handler would wait for the command to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run_command(["grasp-monitor", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
