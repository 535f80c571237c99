"""Gives each test the key that it has in the baseline, as `test-keys.ts` does for JavaScript.

A name can differ between runs: a parameter may be a random value, or one that a mutant has changed.
"""

from __future__ import annotations

from collections import Counter, defaultdict, deque


def _numbered(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    keys = []
    for name in names:
        keys.append(f"{seen[name]} {name}")
        seen[name] += 1
    return keys


def _function_of(key: str) -> str:
    return key.partition(" ")[2].partition("[")[0]


def keys_of(names: list[str], baseline: list[str]) -> list[str]:
    """A new name takes the place of one that is gone: of the same function if it can, else of any."""
    keys = _numbered(names)
    before = _numbered(baseline)
    known = set(before)
    for group_of in (_function_of, lambda _key: ""):
        present = set(keys)
        gone: defaultdict[str, deque[str]] = defaultdict(deque)
        for key in before:
            if key not in present:
                gone[group_of(key)].append(key)
        keys = [key if key in known or not gone[group_of(key)] else gone[group_of(key)].popleft() for key in keys]
    return keys
