"""Hears of running code through `sys.settrace`, before Python 3.12.

A thread has one trace function. Where another tool has set its own, as pytest-cov does, ours passes every event on.
"""

from __future__ import annotations

import sys
import threading
from dis import findlinestarts
from sys import gettrace, settrace
from types import CodeType, FrameType
from typing import TYPE_CHECKING, Any, Callable

if TYPE_CHECKING:
    from .recorder import Recorder

Trace = Callable[[FrameType, str, Any], Any]

# Another library may `exec` a file of the project's in its own globals. These do not. Python 3.9 does not list its own.
_BYSTANDERS = {"_pytest", "pluggy", __package__, *getattr(sys, "stdlib_module_names", ())}


class _Function:
    """Once all its lines have run for the work at hand, its calls need no tracing."""

    def __init__(self, code: CodeType, path: str, recorder: Recorder, on_line: Callable[[_Function], None]) -> None:
        # Kept, so that its identity stays its own.
        self._code = code
        lines = {line for _, line in findlinestarts(code)}
        self._lines = lines - {code.co_firstlineno} or lines
        self.unseen = set(self._lines)
        seen = self._seen = set[int]()

        def trace(frame: FrameType, event: str, _argument: Any) -> Trace:
            if frame.f_lineno not in seen and event == "line":
                seen.add(frame.f_lineno)
                self.unseen.discard(frame.f_lineno)
                recorder.work().lines[path].add(frame.f_lineno)
                # A call may outlast the work in which it began.
                on_line(self)
            return trace

        self.trace = trace

    def rearm(self) -> None:
        self._seen.clear()
        self.unseen.update(self._lines)


class Tracer:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._foreign: set[str] = set()
        # The `__file__` of modules in whose globals no code of the project's runs.
        self._bystanders: set[str] = set()
        # By the identity of their code: all that have run, and those that have for the work at hand.
        self._functions: dict[int, _Function] = {}
        self._entered: dict[int, _Function] = {}
        self._spent: set[_Function] = set()
        self._ours: Trace | None = None
        self._other: Trace | None = None
        self._other_for_threads: Trace | None = None
        self._on_call = self._for_calls()

    def start(self) -> None:
        self.reclaim()

    def stop(self) -> None:
        if gettrace() is self._ours:
            settrace(self._other)
        threading.settrace(self._other_for_threads)

    def rearm(self) -> None:
        self._entered.clear()
        while self._spent:
            self._spent.pop().rearm()

    def reclaim(self) -> bool:
        # `threading.gettrace` needs 3.10.
        for_threads = getattr(threading, "_trace_hook", None)
        if for_threads != self._on_new_thread:
            self._other_for_threads = for_threads
            threading.settrace(self._on_new_thread)
        if self._ours and gettrace() is self._ours:
            return False
        self._other = gettrace()
        self._ours = self._beside(self._other) if self._other else self._on_call
        settrace(self._ours)
        return True

    def _on_new_thread(self, frame: FrameType, event: str, argument: Any) -> Any:
        settrace(None)
        # coverage.py's hook makes a tracer for the thread, and sets it.
        theirs = self._other_for_threads and self._other_for_threads(frame, event, argument)
        other = gettrace() or self._other_for_threads
        ours = self._beside(other) if other else self._on_call
        settrace(ours)
        return _both(self._on_call(frame, event, argument), theirs, ours)

    def _beside(self, other: Trace) -> Trace:
        def on_call(frame: FrameType, event: str, argument: Any) -> Any:
            theirs = other(frame, event, argument)
            # coverage.py's C tracer puts itself back on every call.
            settrace(on_call)
            return _both(self._on_call(frame, event, argument), theirs, on_call)

        return on_call

    def _for_calls(self) -> Trace:
        """It hears of every call in the process, and most are pytest's. Reading `f_code` would raise an audit event."""
        bystanders, foreign, entered = self._bystanders, self._foreign, self._entered

        def on_call(frame: FrameType, _event: str, _argument: Any) -> Trace | None:
            try:
                if frame.f_globals["__file__"] in bystanders:
                    return None
            except (KeyError, TypeError):
                pass
            code = frame.f_code
            if code.co_filename in foreign:
                return None
            function = entered.get(id(code))
            if function:
                return function.trace if function.unseen else None
            return self._on_first_call(frame, code)

        return on_call

    def _note_foreign(self, frame: FrameType, filename: str) -> None:
        name = frame.f_globals.get("__name__")
        is_bystander = isinstance(name, str) and name.partition(".")[0] in _BYSTANDERS
        if is_bystander and frame.f_globals.get("__file__") == filename:
            self._bystanders.add(filename)
        else:
            self._foreign.add(filename)

    def _on_first_call(self, frame: FrameType, code: CodeType) -> Trace | None:
        recorder = self._recorder
        file = recorder.file_of(code)
        if not file:
            if not recorder.files.of(code.co_filename):
                self._note_foreign(frame, code.co_filename)
            return None
        if recorder.on_start(file, frame):
            return self._for_loading(file.path)
        if file.kind == "test":
            # A comprehension holds no statement.
            return None if code.co_name.endswith(("comp>", "expr>")) else self._for_test(file.path)
        if file.kind != "source":
            return None
        if id(code) not in self._functions:
            self._functions[id(code)] = _Function(code, file.path, recorder, self._spent.add)
        function = self._entered[id(code)] = self._functions[id(code)]
        return function.trace

    def _for_loading(self, path: str) -> Trace:
        def trace(frame: FrameType, event: str, _argument: Any) -> Trace:
            if event == "line":
                self._recorder.work().lines[path].add(frame.f_lineno)
            elif event == "return":
                self._recorder.on_loaded()
            return trace

        return trace

    def _for_test(self, path: str) -> Trace:
        def trace(frame: FrameType, event: str, argument: Any) -> Trace:
            if event == "line":
                self._recorder.on_test_line(path, frame.f_lineno, frame.f_lasti)
            elif event == "exception" and issubclass(argument[0], AssertionError):
                self._recorder.on_test_failure(path, frame.f_lineno)
            return trace

        return trace


def _both(ours: Trace | None, theirs: Trace | None, on_call: Trace) -> Trace | None:
    if not theirs:
        return ours

    def trace(frame: FrameType, event: str, argument: Any) -> Trace:
        nonlocal theirs
        if ours:
            ours(frame, event, argument)
        if theirs:
            was_ours = gettrace() is on_call
            theirs = theirs(frame, event, argument) or theirs
            if was_ours and gettrace() is not on_call:
                settrace(on_call)
        return trace

    return trace
