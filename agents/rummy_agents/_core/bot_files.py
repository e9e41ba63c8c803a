"""The files of its own folder that a bot depends on, so that a change to any of them can be noticed."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

SCRIPTS = (".py", ".js", ".mjs", ".ts", ".java", ".class", ".rb", ".pl", ".lua", ".jl", ".r", ".sh")
_LOGS = (".log", ".jsonl", ".txt", ".csv", ".out", ".err")  # a program that names one of these most likely writes it
_MAX_SCRIPT_BYTES = 2**20  # that are searched for names


def digest_of(file: Path) -> str:
    """A hash of a file, or nothing if it cannot be read."""
    with suppress(OSError), file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
    return ""


class BotFiles:
    """What a bot has been seen to import or read.

    Attributes:
        digests: each file's hash, by its path from `folder`.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.digests: dict[str, str] = {}
        self._written: set[str] = set()

    def note(self, name: str, is_written: bool = False) -> None:
        """A file that the bot writes is its log or its cache, and does not count even if it is read too."""
        if is_written:
            self._written.add(name)
            self.digests.pop(name, None)
        elif name not in self._written:
            self.digests[name] = digest_of(self.folder / name)

    def note_named_by(self, script: Path, imports: bool) -> None:
        """Note a script and the files that its text names, which is the only way to learn what other code reads.

        Args:
            imports: whether a bare word may name a script, as in `require("./util")`. That is searched in turn.
        """
        seen, waiting = set(), {script.resolve()}
        while waiting:
            seen.add(file := waiting.pop())
            self.note(Path(os.path.relpath(file, self.folder)).as_posix())
            if file.suffix.lower() in SCRIPTS:
                waiting |= set(self._named_in(file, file.suffix if imports else "")) - seen

    def _named_in(self, script: Path, suffix: str) -> Iterator[Path]:
        with script.open("rb") as content:
            words = set(re.findall(r"[\w./-]{1,200}", content.read(_MAX_SCRIPT_BYTES).decode(errors="replace")))
        names = words | {f"{script.stem}.safetensors"}
        names |= {name + suffix for word in words for name in (word, word.strip(".").replace(".", "/"))}
        for file in {
            Path(os.path.normpath(folder / name)) for name in names for folder in (script.parent, self.folder)
        }:
            if file.is_relative_to(self.folder) and file.suffix not in _LOGS and file.is_file():
                yield file

    def changed(self, stored: Mapping[str, str]) -> list[str]:
        """The files that no longer have the hashes that a run stored."""
        return [name for name, digest in stored.items() if digest_of(self.folder / name) != digest]
