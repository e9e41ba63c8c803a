"""Keeping standard output for JSON alone, whatever agents print here or in worker processes."""

import os
import sys
from contextlib import ExitStack, redirect_stdout

diversion = ExitStack()  # closing it gives standard output back


def divert(wanted: bool) -> bool:
    if wanted:
        original = os.dup(1)
        os.dup2(2, 1)
        diversion.callback(os.close, original)
        diversion.callback(os.dup2, original, 1)
        diversion.enter_context(redirect_stdout(sys.stderr))
    return wanted
