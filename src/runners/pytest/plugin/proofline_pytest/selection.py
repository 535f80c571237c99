"""Which tests run: owner files too, though the project's patterns miss them, and only those that were asked for."""

from __future__ import annotations

import glob
import importlib.util
import re
import sys
from collections.abc import Generator
from fnmatch import fnmatch
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from .files import Files
from .items import name_of
from .settings import Settings

_DECLARES_TESTS = re.compile(rb"^(async )?def test|^class (Test|.*TestCase)", re.MULTILINE)


class OwnerModule(pytest.Module):
    """pytest imports a file by its name. An owner file's need not be unique, and may hold a dot: `Cart.add_unit.py`."""

    def _getobj(self) -> ModuleType:
        name = "".join(each if each.isalnum() else "_" for each in self.nodeid)
        # The first finder is pytest's, which rewrites `assert`.
        found = next((each for each in sys.meta_path if hasattr(each, "mark_rewrite")), None)
        loader: Any = found
        spec = importlib.util.spec_from_file_location(name, self.path, loader=loader)
        assert spec and spec.loader
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        if str(self.path.parent) not in sys.path:
            sys.path.append(str(self.path.parent))
        spec.loader.exec_module(module)
        return module


class Selection:
    def __init__(self, settings: Settings, files: Files) -> None:
        self._settings = settings
        self._files = files
        self._only = None if settings.only is None else set(settings.only)
        self._owners = {Path(files.absolute(path)) for path in settings.owner_files}

    def pytest_configure(self, config: pytest.Config) -> None:
        source = getattr(config, "args_source", None)
        has_paths = source.name == "ARGS" if source else bool(config.option.file_or_dir)
        roots = [Path(each.partition("::")[0]).absolute() for each in config.args]
        for path in sorted(self._owners):
            config.addinivalue_line("python_files", glob.escape(str(path)))
            if not has_paths and not any(root == path or root in path.parents for root in roots):
                config.args.append(str(path))

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        elsewhere = self._settings.elsewhere
        return True if elsewhere and f"{self._files.relative(collection_path)}/" in elsewhere else None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(self) -> Generator[None, Any, None]:
        outcome = yield
        collectors = outcome.get_result()
        # `--doctest-modules` would import an owner file once more, and by its name.
        if any(isinstance(each, OwnerModule) for each in collectors):
            outcome.force_result([each for each in collectors if type(each).__name__ != "DoctestModule"])

    def _is_test_code(self, path: Path, config: pytest.Config) -> bool:
        """pytest also collects source: `__init__.py` before version 8, a file that it is given, and all for `*.py`."""
        file = self._files.of(str(path))
        if not file or file.kind == "test":
            return True
        if path.name == "__init__.py":
            return False
        patterns = [each for each in config.getini("python_files") if not fnmatch("any.py", each)]
        return any(path.match(each) for each in patterns) or bool(_DECLARES_TESTS.search(path.read_bytes()))

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makemodule(self, module_path: Path, parent: pytest.Collector) -> pytest.Module | None:
        if self._is_test_code(module_path, parent.config):
            self._files.take_for_test(module_path)
        is_named_well = module_path.stem.isidentifier() and (module_path.parent / "__init__.py").exists()
        if module_path not in self._owners or is_named_well:
            return None
        return OwnerModule.from_parent(parent, path=module_path)

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        """A file that is left out is found, so that it is known to exist, and never imported."""
        if not isinstance(collector, pytest.File) or isinstance(collector, pytest.Package):
            return None
        path = self._files.relative(collector.path)
        if (self._only is None or path in self._only) and not path.startswith(tuple(self._settings.elsewhere)):
            return None
        return pytest.CollectReport(collector.nodeid, "passed", None, [], is_left_out=True)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        pass_over = self._settings.pass_over or {}
        names = {Path(self._files.absolute(path)): set(each) for path, each in pass_over.items()}
        for item in items if names else ():
            if name_of(item) in names.get(item.path, ()):
                item.add_marker(pytest.mark.skip(reason="It need not run."))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None, None, None]:
        # pytest-cov writes over the project's own report, and on a part of the suite it would miss its threshold.
        is_asked_for = any(each.partition("=")[0] == "--cov" for each in early_config.invocation_params.args)
        if not is_asked_for or self._only is not None or self._settings.pass_over:
            early_config.known_args_namespace.cov_source = []
        yield
