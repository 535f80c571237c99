"""Gives each thing that runs to the work that is going on."""

from __future__ import annotations

import os
import sys
from _thread import get_ident
from types import CodeType, FrameType
from typing import Any, Protocol

from .files import File, Files
from .work import Work

_CONTACTS = {
    **dict.fromkeys(("subprocess.Popen", "os.system", "os.fork", "os.forkpty"), "child-process"),
    **dict.fromkeys(("os.posix_spawn", "os.spawn", "os.startfile", "_winapi.CreateProcess"), "child-process"),
    **dict.fromkeys(("socket.connect", "socket.sendto"), "network"),
}
_AUDITED = {"open", *_CONTACTS}
# The flag of a function's code, which a module's and a class body's lack.
_CO_OPTIMIZED = 1


class Events(Protocol):
    """A way to hear of running code."""

    def start(self) -> None: ...

    def stop(self) -> None: ...

    def rearm(self) -> None:
        """The work has changed, so what was told once is to be told again."""

    def reclaim(self) -> bool:
        """Takes our place back from another tool. Gives whether one had taken it."""


class Recorder:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.loading = Work(0)
        self.stale: set[str] = set()
        self._count = 0
        self._stack = [self.loading]
        # For each thread that is loading source modules, how many deep it is.
        self._depths: dict[int, int] = {}
        self._events: Events | None = None

    def start(self) -> None:
        from .tracer import Tracer

        self._events = Tracer(self)
        if sys.version_info >= (3, 12):
            from .monitor import open_monitor

            self._events = open_monitor(self) or self._events
        self._events.start()

        # Every `id()` and `frame.f_code` is an event. For each, Python would raise and catch an error to learn that a
        # bound method has no `__cantrace__`.
        def on_audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _AUDITED:
                self._on_audit(event, arguments)

        sys.addaudithook(on_audit)

    def stop(self) -> None:
        if self._events:
            self._events.stop()
        self._events = None

    def reclaim(self) -> bool:
        return self._events is not None and self._events.reclaim()

    def new_work(self) -> Work:
        self._count += 1
        return Work(self._count)

    def begin(self, work: Work) -> None:
        self._stack.append(work)
        self._rearm()

    def end(self, work: Work) -> None:
        if work in self._stack:
            self._stack.remove(work)
            self._rearm()

    def _rearm(self) -> None:
        if self._events:
            self._events.rearm()

    def work(self) -> Work:
        return self.loading if self._depths and get_ident() in self._depths else self._stack[-1]

    def file_of(self, code: CodeType) -> File | None:
        """None for code that is not followed. Annotations that are evaluated late are no work of the product's."""
        file = self.files.of(code.co_filename)
        if file and file.kind == "stale":
            self.stale.add(file.path)
        return None if code.co_name == "__annotate__" else file

    def on_start(self, file: File, frame: FrameType) -> bool:
        """Gives whether a module began to load, whose end must be told."""
        code = frame.f_code
        if file.kind == "source" and code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__":
            self._stack[-1].contacts.add("loaded-module")
            thread = get_ident()
            self._depths[thread] = self._depths.get(thread, 0) + 1
            self._rearm()
            return True
        if file.kind == "source" and code.co_flags & _CO_OPTIMIZED:
            self.work().entered.add((file.path, code.co_firstlineno, code.co_name))
        elif file.kind == "unmeasured":
            self.work().contacts.add("ignored-code")
        elif file.kind == "stale":
            self.work().is_partial = True
        return False

    def on_loaded(self) -> None:
        thread = get_ident()
        depth = self._depths.pop(thread, 1) - 1
        if depth > 0:
            self._depths[thread] = depth
        else:
            self._rearm()

    def on_test_line(self, path: str, line: int, instruction: int) -> int:
        steps = self._stack[-1].steps
        place = (path, line, instruction)
        steps[place] = count = steps.get(place, 0) + 1
        return count

    def on_test_failure(self, path: str, line: int) -> None:
        failures = self._stack[-1].failures
        failures[path, line] = failures.get((path, line), 0) + 1

    def _on_audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open":
            self._stack[-1].contacts.add(_CONTACTS[event])
        elif isinstance(arguments[0], (str, os.PathLike)):
            path = str(arguments[0])
            if not path.endswith(".pyc"):
                self.work().read.add(path)
