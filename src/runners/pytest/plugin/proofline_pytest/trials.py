"""Runs one test file's tests against mutants.

A `cold` process forks before anything of the project has loaded. A `warm` one forks once the tests are collected, which
is many times faster, and serves the mutants of functions that have not run by then.
"""

from __future__ import annotations

import gc
import os
import signal
from collections.abc import Generator
from time import process_time
from typing import Any, NoReturn

import pytest

from .files import Files
from .forks import Forks
from .items import name_of
from .keys import keys_of
from .log import Record
from .mutant import Imports, LoadedFunctions
from .recorder import Recorder
from .reporter import Reporter
from .settings import Settings


class Trials:
    def __init__(self, settings: Settings, files: Files) -> None:
        self._settings = settings
        self._files = files
        self._imports = Imports(files, lambda cause: self._finish(invalid=cause))
        self._records: list[Record] = []
        self._keys: dict[str, str] = {}
        self._collected: list[pytest.Item] = []
        self._seconds = 0.0
        recorder = Recorder(files)
        self._reporter = Reporter(files, recorder, self._records.append)
        self._forks = Forks(settings.socket, settings.scratch)
        self._trial: Record = {}
        if settings.mode == "cold":
            self._take_trial()
        if self._trial.get("dryRun"):
            recorder.start()

    def _take_trial(self) -> None:
        gc.freeze()
        self._trial = self._forks.next_trial()
        self._imports.mutant = self._trial.get("edit")

    def _finish(self, **more: object) -> NoReturn:
        kept = ("start", "end", "unloadable", *(("work", "file") if self._trial.get("dryRun") else ()))
        records = [each for each in self._records if each["type"] in kept]
        served = list(self._imports.served) if self._trial.get("dryRun") else []
        self._forks.finish({"records": records, "keys": self._keys, "served": served, "seconds": self._seconds, **more})

    def pytest_addoption(self, pluginmanager: pytest.PytestPluginManager) -> None:
        pluginmanager.register(self._reporter)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, None, None]:
        option = config.option
        option.tbstyle = "no"
        option.xmlpath = None
        option.basetemp = os.path.join(self._settings.scratch, f"tmp-{os.getpid()}")
        if hasattr(option, "numprocesses"):
            option.numprocesses = 0
            option.dist = "no"
            option.tx = []
        yield

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self._collected.append(item)

    def _with_keys(self, items: list[pytest.Item]) -> list[tuple[str, pytest.Item]]:
        """Keys are given in the order of declaration, which a plugin that shuffles the tests does not change."""
        places = {item: at for at, item in enumerate(self._collected)}
        declared = sorted(items, key=lambda item: places.get(item, len(places)))
        keys = dict(zip(declared, keys_of([name_of(item) for item in declared], self._settings.baseline or [])))
        return [(keys[item], item) for item in items]

    def _choose(self, keyed: list[tuple[str, pytest.Item]]) -> list[pytest.Item]:
        wanted = None if self._trial["tests"] is None else set(self._trial["tests"])
        left_out = self._trial.get("leftOut")
        # A mutant can add cases to a parametrized test, and those run too.
        chosen = [
            (key, item)
            for key, item in keyed
            if wanted is None or key in wanted or (left_out is not None and key not in left_out)
        ]
        self._keys = {item.nodeid: key for key, item in chosen}
        return [item for _, item in (chosen[::-1] if self._trial.get("reversed") else chosen)]

    def _limit_time(self) -> None:
        """By the processor's time, so that a busy machine does not look like an endless loop."""
        seconds = self._trial.get("seconds")
        if seconds and hasattr(signal, "setitimer"):
            signal.signal(signal.SIGPROF, lambda *_: self._finish(endless=True))
            signal.setitimer(signal.ITIMER_PROF, seconds)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> Generator[None, None, None]:
        keyed = self._with_keys(session.items)
        if self._settings.mode == "warm":
            loaded = LoadedFunctions(self._files)
            self._take_trial()
            edit = self._imports.mutant
            is_loaded = edit and edit["file"] in self._imports.served
            if edit and is_loaded and not (edit["function"] and loaded.swap(edit["file"], edit["function"])):
                self._finish(needsCold=True)
        session.items = self._choose(keyed)
        session.config.option.maxfail = 1 if self._trial.get("bail") else 0
        self._limit_time()
        began = process_time()
        yield
        self._seconds = process_time() - began
        if self._settings.mode == "warm":
            # The end of the session is left out: what its start set up is the next trial's too.
            try:
                session._setupstate.teardown_exact(None)
            finally:
                self._finish()

    @pytest.hookimpl(trylast=True)
    def pytest_unconfigure(self) -> None:
        if self._trial:
            self._finish()
