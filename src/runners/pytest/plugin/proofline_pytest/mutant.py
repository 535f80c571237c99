"""Puts a mutant into this process. The project's files are only read."""

from __future__ import annotations
import __future__

import gc
import inspect
import warnings
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from io import BytesIO
from tokenize import detect_encoding
from types import CodeType, FunctionType
from typing import Callable, NoReturn, TypedDict

from .files import Files, read_bytes

_KIND = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR


class Function(TypedDict):
    name: str
    line: int
    # It alone, mutated, below the head of its class.
    text: str


class Mutant(TypedDict):
    file: str
    # The whole file, mutated.
    text: str
    function: Function | None


def _compile(text: str, filename: str, flags: int = 0) -> CodeType:
    # Where warnings are errors, one about the mutant's text would fail the tests before any ran it.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        code: CodeType = compile(text, filename, "exec", flags, dont_inherit=True)
    return code


def _is_utf8(source: bytes) -> bool:
    return detect_encoding(BytesIO(source).readline)[0].startswith("utf-8")


def _count_same(one: list[str], other: list[str]) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other)))


def _as_declared(mutated: str, original: bytes) -> str | None:
    """Mutants are made from a file read as UTF-8, so where it declares another encoding, lines have to be put right.

    None where the mutated line is one of those.
    """
    if _is_utf8(original):
        return mutated
    lines = decode_source(original).split("\n")
    seen = [line.decode("utf-8", "replace") for line in original.splitlines()]
    made = mutated.replace("\r\n", "\n").removesuffix("\n").split("\n")
    head = _count_same(seen, made)
    tail = _count_same(seen[head:][::-1], made[head:][::-1])
    changed = made[head : len(made) - tail]
    if not all(line.isascii() for line in changed):
        return None
    return "\n".join([*lines[:head], *changed, *lines[len(seen) - tail :]])


class Imports:
    """Stands between Python and the source files that it imports."""

    def __init__(self, files: Files, refuse: Callable[[str], NoReturn]) -> None:
        """`refuse` hears why a mutant cannot be put in. An error from the import would look like a kill."""
        self.mutant: Mutant | None = None
        # The source files that came through here. One that ran and is not among them has a loader of its own.
        self.served: set[str] = set()
        original = SourceFileLoader.get_code

        def compile_mutant(mutant: Mutant, path: str) -> CodeType:
            text = _as_declared(mutant["text"], read_bytes(path))
            if text is None:
                refuse("Its line has text that is not UTF-8. Save the file as UTF-8.")
            try:
                return _compile(text, path)
            except SyntaxError as error:
                refuse(f"It does not compile: {error.msg}")

        def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            file = files.of(loader.path)
            if file and file.kind == "source":
                self.served.add(file.path)
                if self.mutant and self.mutant["file"] == file.path:
                    return compile_mutant(self.mutant, loader.path)
            return original(loader, name)

        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def _find(code: CodeType, name: str) -> CodeType | None:
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    named = (each for each in inner if each.co_name == name and each.co_flags & inspect.CO_OPTIMIZED)
    return next(named, None) or next(filter(None, (_find(each, name) for each in inner)), None)


class LoadedFunctions:
    """For a function that has not run yet, new code is the same as having loaded the mutated file."""

    def __init__(self, files: Files) -> None:
        self._by_name: dict[tuple[str, str], list[FunctionType]] = {}
        for each in gc.get_objects():
            file = files.of(each.__code__.co_filename) if type(each) is FunctionType else None
            if file and file.kind == "source":
                self._by_name.setdefault((file.path, each.__code__.co_name), []).append(each)

    def swap(self, path: str, function: Function) -> bool:
        """False where the mutated code does not fit in its place."""
        namesakes = self._by_name.get((path, function["name"]), [])
        # Code begins at its first decorator.
        above = [each.__code__ for each in namesakes if each.__code__.co_firstlineno <= function["line"]]
        old = max(above, key=lambda code: code.co_firstlineno, default=None)
        if not old or not (function["text"].isascii() or _is_utf8(read_bytes(old.co_filename))):
            return False
        flags = old.co_flags & __future__.annotations.compiler_flag
        try:
            new = _find(_compile(function["text"], old.co_filename, flags), function["name"])
        except SyntaxError:
            return False
        if not new or new.co_freevars != old.co_freevars or (new.co_flags ^ old.co_flags) & _KIND:
            return False
        for each in namesakes:
            if each.__code__.co_firstlineno == old.co_firstlineno:
                each.__code__ = new
        return True
