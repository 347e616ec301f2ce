"""The suite, in a process that has Python. python/suite/module.cpp defines it."""

from ._bench.calls import Calls

version: str

def run(arguments: list[str], function: str, calls: Calls, /) -> tuple[str, bytes, str]:
    """Runs a command line in this process, with one more strategy, named after `function`.

    Returns the result document, what the command would have printed, and that strategy's name.
    """

def serve(calls: Calls, /) -> int:
    """Answers the main process until it goes away, and returns the exit status."""
