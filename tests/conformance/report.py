"""Runs named checks and prints how each ended. What pending.txt lists is skipped, aloud."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from fnmatch import fnmatchcase
from pathlib import Path

HERE = Path(__file__).resolve().parent


def add_pending_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pending", action="store_true", help="also run what pending.txt lists")


def pending_files() -> set[Path]:
    files: set[Path] = set()
    for line in (HERE / "pending.txt").read_text().splitlines():
        if pattern := line.partition("#")[0].strip():
            matches = set(HERE.glob(pattern))
            if not matches:
                raise SystemExit(f"pending.txt: {pattern} matches nothing; take the line out")
            files |= matches
    return files


def choose(files: list[Path], patterns: list[str]) -> list[Path]:
    """The files whose stem fits a pattern. A pattern that fits none is a mistake."""
    for pattern in patterns:
        if not any(fnmatchcase(file.stem, pattern) for file in files):
            raise SystemExit(f"nothing is named {pattern}")
    return [file for file in files if any(fnmatchcase(file.stem, each) for each in patterns)]


def run_all(files: list[Path], check: Callable[[Path], str | None], with_pending: bool) -> int:
    """`check` returns what went wrong, or None. Returns the exit status."""
    pending = set() if with_pending else pending_files()
    passed = failed = skipped = 0
    for file in files:
        if file in pending:
            skipped += 1
            print(f"SKIPPED {file.stem}: not expected to pass yet", flush=True)
        elif problem := check(file):
            failed += 1
            print(f"FAIL {file.stem}: {problem}", flush=True)
        else:
            passed += 1
            print(f"ok   {file.stem}", flush=True)
    note = f", {skipped} SKIPPED (pending.txt lists them, and --pending runs them)"
    print(f"{passed} passed, {failed} failed{note if skipped else ''}")
    return int(bool(failed) or not passed)
