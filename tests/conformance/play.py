#!/usr/bin/env python3
"""Plays scenarios: shell commands that use `ace`, with what each must print. README.md describes the format."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from case_site import Site
from report import HERE, add_pending_flag, choose, run_all

COMMAND_DEADLINE_S = 120


class Mismatch(Exception):
    """A command did not do what the scenario expects."""


def shell(command: str, folder: Path, environment: dict[str, str]) -> tuple[int, str]:
    # A file and not a pipe, which a process left in the background would hold open.
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        try:
            status = subprocess.run(
                ["bash", "-c", command],
                cwd=folder,
                env=environment,
                timeout=COMMAND_DEADLINE_S,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                check=False,
            ).returncode
        except subprocess.TimeoutExpired:
            raise Mismatch(f"$ {command}: no end after {COMMAND_DEADLINE_S} s") from None
        output.seek(0)
        return status, output.read()


def play(scenario: Path, folder: Path, environment: dict[str, str], site: Site) -> None:
    command, status, output = "", 0, ""
    for line in scenario.read_text().splitlines():
        word, _, rest = line.partition(" ")
        match word:
            case "$":
                (folder / "requests").write_text(
                    "".join(f"{request}\n" for request in site.requests)
                )
                command, (status, output) = rest, shell(rest, folder, environment)
                continue
            case "exit":
                holds = str(status) in rest.split()
            case "has" | "lacks":
                holds = bool(re.search(rest, output, re.MULTILINE)) == (word == "has")
            case "#" | "":
                continue
            case _:
                raise Mismatch(f"not a line of a scenario: {line}")
        if not holds:
            raise Mismatch(
                f"$ {command}\n  expected: {line}\n  got exit {status}: {output[:600]!r}"
            )


def run_scenario(scenario: Path, ace: Path, browser: str) -> str | None:
    """Returns what went wrong, or None."""
    site = Site(scenario.parent)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "bin").mkdir()
        (folder / "bin/ace").symlink_to(ace)
        environment = os.environ | {
            "PATH": f"{folder}/bin{os.pathsep}{os.environ['PATH']}",
            "HERE": str(scenario.parent),
            "ACE_BROWSER": browser,
            "ACE_SESSION": folder.name.replace("_", "-"),
            "SITE": site.origin,
            "OTHER": site.other_origin,
        }
        try:
            play(scenario, folder, environment, site)
        except Mismatch as error:
            return str(error)
        finally:
            shell("timeout 20 ace close", folder, environment)
            site.close()
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ace", type=Path, help="the ace binary")
    parser.add_argument("browser", help="a patched or a stock browser")
    parser.add_argument(
        "patterns",
        nargs="*",
        default=["*"],
        help="scenarios to play, such as 'truth-*'; all by default",
    )
    parser.add_argument("--scenarios", type=Path, default=HERE / "scenarios")
    add_pending_flag(parser)
    args = parser.parse_intermixed_args()
    scenarios = choose(sorted(args.scenarios.resolve().glob("*.txt")), args.patterns)
    ace, browser = args.ace.resolve(), shutil.which(args.browser) or args.browser
    return run_all(scenarios, lambda scenario: run_scenario(scenario, ace, browser), args.pending)


if __name__ == "__main__":
    sys.exit(main())
