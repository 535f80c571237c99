"""What the process that starts pytest asks for. `launch.ts` writes it."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from typing import Literal, TypedDict


class Checkout(TypedDict):
    """The root is a scratch checkout, while the environment is that of the real project."""

    project: str
    # The real project's files that git does not ignore.
    files: list[str]


@dataclass(frozen=True)
class Settings:
    """Lists hold paths from the root, with forward slashes."""

    # `plain` gives outcomes alone. `cold` and `warm` try mutants.
    mode: Literal["measured", "plain", "cold", "warm"]
    root: str
    sources: list[str]
    # Tests, and the code that serves them.
    test_code: list[str]
    # Python files that are neither.
    unmeasured: list[str]
    # For a path below site-packages, the source file that it would be an installed copy of.
    installable: dict[str, str]
    owner_files: list[str]
    # Folders, with a closing slash, whose tests are another suite's.
    elsewhere: list[str]
    # A folder outside the project, for logs and caches.
    scratch: str
    # Where to call in for trials.
    socket: str = ""
    only: list[str] | None = None
    # For trials: the names of the file's tests in the run that measured them.
    baseline: list[str] | None = None
    # By file, the names of tests to skip.
    pass_over: dict[str, list[str]] | None = None
    checkout: Checkout | None = None


def read_settings() -> Settings:
    with open(os.environ["PROOFLINE_PYTEST"], encoding="utf-8") as file:
        return Settings(**json.load(file))
