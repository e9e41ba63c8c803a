import json
import signal
from dataclasses import dataclass

import pytest

from rummy_experiments._cli import main

signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts with Ctrl-C ignored


@dataclass
class Command:
    """The `rummy` command, run in this process."""

    capture: pytest.CaptureFixture

    def run(self, *words):
        """The exit status, standard output and standard error."""
        self.capture.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(word) for word in words])
        return stop.value.code, *self.capture.readouterr()

    def __call__(self, *words):
        """What a command that succeeds prints."""
        status, out, err = self.run(*words)
        assert status == 0, err
        return out

    def json(self, *words):
        return json.loads(self(*words, "--json"))

    def refusal(self, *words):
        """The one line with which a command refuses."""
        status, out, err = self.run(*words)
        assert (status, out, err.count("\n")) == (2, "", 1), err
        assert err.startswith("error: ")
        return err.removeprefix("error: ").strip()


@pytest.fixture
def rummy(capsys):
    return Command(capsys)
