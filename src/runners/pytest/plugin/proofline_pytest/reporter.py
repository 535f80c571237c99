"""Follows pytest's run, tells the recorder who is at work, and writes what became of each test. See `records.ts`."""

from __future__ import annotations

import atexit
import os
import sys
from collections.abc import Generator
from typing import Any, Callable

import pytest

from .failure import describe
from .files import Files
from .fixtures import Fixtures
from .items import definition_of, name_of
from .log import Record
from .recorder import Recorder
from .work import Work


def _active_patches() -> list[Any]:
    """Those begun with `patch(…).start()`."""
    return list(getattr(getattr(sys.modules.get("unittest.mock"), "_patch", None), "_active_patches", ()))


class Reporter:
    def __init__(self, files: Files, recorder: Recorder, write: Callable[[Record], None]) -> None:
        self._files = files
        self._recorder = recorder
        self._write = write
        self._fixtures = Fixtures(recorder, self._flush)
        # The `end` record of the running test, as far as it is known.
        self._test: Record = {}
        self._compared: tuple[object, object] | None = None
        self._patches: list[Any] = []
        atexit.register(self._at_exit)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._fall_silent)

    def _fall_silent(self) -> None:
        """A test's child is not the run, as a trial's fork is."""
        if self._test:
            self._write = lambda _record: None

    def _flush(self, work: Work) -> None:
        record = work.take()
        if record:
            self._write(record)

    def pytest_load_initial_conftests(self) -> None:
        # pytest-cov has started by now, and no conftest.py has loaded.
        self._recorder.reclaim()

    @pytest.hookimpl(hookwrapper=True, specname="pytest_load_initial_conftests")
    def pytest_load_initial_conftests_failure(self) -> Generator[None, Any, None]:
        _, error, _ = (yield).excinfo or (None, None, None)
        if error and hasattr(error, "path"):
            self._tell_unloadable(self._files.relative(error.path.parent), error)

    def _tell_unloadable(self, path: str, error: BaseException) -> None:
        # pytest wraps the error of a test file or a conftest.py in advice of its own.
        cause = error.__cause__
        if cause and cause.__traceback__ and type(error).__name__ in ("CollectError", "ConftestImportFailure"):
            error = cause
        assert error.__traceback__
        caught = pytest.ExceptionInfo.from_exc_info((type(error), error, error.__traceback__))
        self._write({"type": "unloadable", "file": path, "error": describe(caught, None, self._files)})

    def pytest_configure(self, config: pytest.Config) -> None:
        config.option.continue_on_collection_errors = True
        config.pluginmanager.register(self._fixtures)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        self._recorder.reclaim()
        is_file = isinstance(collector, pytest.File) and not isinstance(collector, pytest.Package)
        path = self._files.relative(collector.path)
        work = self._recorder.new_work() if is_file else None
        if work:
            self._write({"type": "collecting", "file": path})
            self._recorder.begin(work)
        report = (yield).get_result()
        if work:
            self._recorder.end(work)
            self._flush(work)
            is_left_out = getattr(report, "is_left_out", False)
            found = {"isLeftOut": is_left_out, "hasTests": bool(report.result)}
            self._write({"type": "file", "file": path, "work": work.number, **found})
        caught = getattr(getattr(report, "call", None), "excinfo", None)
        if report.failed and caught:
            self._tell_unloadable(path, caught.value)
        elif report.failed:
            self._write({"type": "unloadable", "file": path, "error": {"message": str(report.longrepr), "frames": []}})
        elif report.skipped and is_file:
            self._write({"type": "skipped-file", "file": path})

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        paths = {path: self._files.relative(path) for path in {item.path for item in session.items}}
        tests = [
            {
                "id": item.nodeid,
                "file": paths[item.path],
                "name": name_of(item),
                "definition": definition_of(item, self._files),
            }
            for item in session.items
        ]
        self._flush(self._recorder.loading)
        self._write({"type": "expected", "tests": tests})

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, None, None]:
        work = self._recorder.new_work()
        test = self._test = {"type": "end", "id": item.nodeid, "own": work.number, "milliseconds": 0}
        self._patches = []
        self._write({"type": "start", "id": item.nodeid})
        self._recorder.reclaim()
        self._recorder.begin(work)
        yield
        work.is_partial |= self._recorder.reclaim()
        self._recorder.end(work)
        self._flush(work)
        self._flush(self._recorder.loading)
        test["leaks"] = [
            str(getattr(each, "attribute", "a dict")) for each in _active_patches() if each in self._patches
        ]
        self._test = {}
        self._write(test)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self) -> None:
        self._compared = None

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None, None, None]:
        before = _active_patches()
        yield
        self._patches = [each for each in _active_patches() if each not in before]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_teardown(self) -> None:
        # The fixtures that end here ran for other tests too.
        self._recorder.work().is_partial |= self._recorder.reclaim()

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self._compared = (left, right) if op == "==" else None

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if call.when != "teardown":
            self._test["shared"], self._test["forAll"] = self._fixtures.used_by(item)
        if report.failed and call.excinfo and "error" not in self._test:
            self._test["error"] = describe(call.excinfo, self._compared, self._files)
        self._compared = None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        test = self._test
        if report.nodeid != test.get("id"):
            return
        is_subtest = hasattr(report, "context")
        test["milliseconds"] += 0 if is_subtest else report.duration * 1000
        if str(report.outcome) == "rerun":
            test["flaky"] = True
            test.pop("error", None)
        elif report.failed:
            test["outcome"] = "failed"
            test.setdefault("error", {"message": str(report.longrepr), "frames": []})
        elif is_subtest:
            test["skippedSome"] = test.get("skippedSome") or report.skipped
        elif test.get("outcome") != "failed" and (report.when == "call" or report.skipped):
            is_expected = hasattr(report, "wasxfail") and not report.wasxfail.startswith("[NOTRUN]")
            test["outcome"] = "skipped" if report.skipped and not is_expected else "passed"
            test["expectedFailure"] = is_expected

    def pytest_unconfigure(self) -> None:
        self._flush(self._recorder.loading)
        self._write({"type": "finished", "stale": list(self._recorder.stale)})

    def _at_exit(self) -> None:
        """pytest's clean-ups and the project's exit handlers have run by now."""
        self._recorder.stop()
        self._flush(self._recorder.loading)
