"""Tells which of the project's files, if any, a piece of running code came from."""

from __future__ import annotations

from io import FileIO
from os import sep
from os.path import join, normcase, realpath, relpath
from typing import Literal, NamedTuple

from .settings import Settings


class File(NamedTuple):
    path: str
    # `stale` is another version of the source file: an installed copy, or the real project's beside a checkout.
    kind: Literal["source", "test", "unmeasured", "stale"]


def read_bytes(path: str) -> bytes:
    with FileIO(path) as file:
        return file.readall()


class Files:
    def __init__(self, settings: Settings) -> None:
        self._root = settings.root
        self._installable = settings.installable
        files = [
            *(File(path, "unmeasured") for path in settings.unmeasured),
            *(File(path, "test") for path in settings.test_code),
            *(File(path, "source") for path in settings.sources),
        ]
        self._known = {normcase(self.absolute(file.path)): file for file in files}
        if settings.checkout:
            for path in settings.sources:
                self._known[normcase(join(settings.checkout["project"], path))] = File(path, "stale")
        self._names = {file.path.rpartition("/")[2] for file in files}
        self._seen: dict[str, File | None] = {}

    def absolute(self, path: str) -> str:
        return join(self._root, *path.split("/"))

    def relative(self, path: object) -> str:
        return relpath(str(path), self._root).replace(sep, "/")

    def take_for_test(self, path: object) -> None:
        """For a file that pytest finds tests in, whatever its name."""
        self._seen[str(path)] = File(self.relative(path), "test")

    def of(self, filename: str) -> File | None:
        try:
            return self._seen[filename]
        except KeyError:
            pass
        try:
            file = self._find(filename)
        except Exception:
            # A test has replaced the file system. Failing here would fail that test.
            return None
        self._seen[filename] = file
        return file

    def _find(self, filename: str) -> File | None:
        slashed = filename.replace(sep, "/")
        if slashed.rpartition("/")[2] not in self._names:
            return None
        file = self._known.get(normcase(filename)) or self._known.get(normcase(realpath(filename)))
        original = self._installable.get(slashed.rpartition("-packages/")[2])
        if file or not original:
            return file
        return File(original, "source" if read_bytes(filename) == read_bytes(self.absolute(original)) else "stale")
