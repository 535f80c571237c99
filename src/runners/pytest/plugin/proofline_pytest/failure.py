"""What a failure says: its message, the project's frames, and the two sides of a failed `==`."""

from __future__ import annotations

from pprint import pformat
from traceback import walk_tb
from typing import Any

import pytest

from .files import Files
from .log import Record

_MOST_CHARACTERS = 4000


def _shown(value: object) -> str:
    return (value if isinstance(value, str) else pformat(value))[:_MOST_CHARACTERS]


def _summary(caught: pytest.ExceptionInfo[BaseException]) -> tuple[str, tuple[object, object] | None]:
    """Its first line has the cause, which Python's own words for a syntax error or a doctest put last or leave out."""
    error: Any = caught.value
    if isinstance(error, SyntaxError) and error.filename:
        return f"{caught.typename}: {error.msg} ({error.filename}:{error.lineno})", None
    if caught.typename == "MultipleDoctestFailures":
        error = error.failures[0]
    if type(error).__module__ != "doctest":
        return caught.exconly(), None
    source = error.example.source.strip()
    if hasattr(error, "got"):
        return f"A doctest's output differs: {source}", (error.got.strip(), error.example.want.strip())
    return f"A doctest raised {error.exc_info[1]!r}: {source}", None


def describe(
    caught: pytest.ExceptionInfo[BaseException], compared: tuple[object, object] | None, files: Files
) -> Record:
    """`compared` is the last `==` that pytest had to explain."""
    message, of_doctest = _summary(caught)
    message = message[:_MOST_CHARACTERS]
    sides = of_doctest or (compared if "==" in message else None)
    frames = []
    for frame, line in walk_tb(caught.tb):
        file = files.of(frame.f_code.co_filename)
        if file:
            frames.append({"file": file.path, "line": line, "name": frame.f_code.co_name})
        elif frame.f_code.co_name == "assertEqual" and "first" in frame.f_locals and "second" in frame.f_locals:
            sides = (frame.f_locals["first"], frame.f_locals["second"])
    record: Record = {"message": message, "frames": frames[::-1]}
    if sides and (of_doctest or caught.errisinstance(AssertionError)):
        try:
            is_alike = isinstance(sides[0], str) == isinstance(sides[1], str)
            record["sides"] = [_shown(side if is_alike else repr(side)) for side in sides]
        except Exception:
            # A broken `__repr__`. The message has what pytest made of it.
            return record
    return record
