"""The command `reducebench`: the program that the package carries."""

import os
import signal
import sys
from pathlib import Path

from ._streams import nvrtc_of_wheels


def main() -> None:
    program = Path(__file__).parent / "bin" / "reducebench"
    # Python ignores these two, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.environ["REDUCEBENCH_PYTHON"] = sys.executable  # which runs a user's functions
    folders = [os.environ.get("LD_LIBRARY_PATH"), *(str(p.parent) for p in nvrtc_of_wheels())]
    os.environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))
    os.execv(program, ["reducebench", *sys.argv[1:]])


if __name__ == "__main__":
    main()
