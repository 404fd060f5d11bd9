"""Plays the same tasks with the same policy on each side, in turns, and prints a table.

Processor time is the whole machine's, so that no short-lived process is missed: run nothing else.
"""

import argparse
import contextlib
import multiprocessing
import shutil
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil
from policy import TASKS, moves
from sides import Ace, BrowserGym

BASE = "BrowserGym, least waits"


def busy_seconds() -> float:
    times = psutil.cpu_times()
    return float(times.user + times.nice + times.system + times.irq + times.softirq)


def megabytes() -> float:
    """The proportional set size of this process and all below it."""
    total = 0
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 1e6


def play(name: str, browser: str, task: str, episodes: int) -> dict[str, float]:
    tally: dict[str, float] = dict.fromkeys(
        ("reset", "step", "wall", "steps", "passed", "megabytes"), 0.0
    )

    @contextlib.contextmanager
    def measured(part: str) -> Iterator[None]:
        busy, wall = busy_seconds(), time.monotonic()
        yield
        tally[part] += busy_seconds() - busy
        tally["wall"] += time.monotonic() - wall

    with tempfile.TemporaryDirectory() as scratch:
        side = (
            Ace(browser)
            if name.startswith("ACE")
            else BrowserGym(browser, name != BASE, Path(scratch))
        )
        with side.make(task) as env:
            # Starting up is paid once in a run, and is left out on both sides.
            env.reset(seed=episodes)
            for seed in range(episodes):
                with measured("reset"):
                    observation, info = env.reset(seed=seed)
                with measured("step"):
                    for move in moves(task, side.goal(observation, info)):
                        action = side.action(move, move.target(side.controls(observation)))
                        observation, reward, *_ = env.step(action)
                        tally["steps"] += 1
                tally["passed"] += float(reward) == 1
            tally["megabytes"] = megabytes()
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--stock", default=shutil.which("chromium-headless-shell"), help="a headless shell"
    )
    parser.add_argument("--patched", help="the patched one")
    parser.add_argument("--episodes", type=int, default=10, help="of each task")
    options = parser.parse_args()
    if not options.stock:
        parser.error("install chromium-headless-shell, or give --stock")
    browsers = {"ACE, patched": options.patched} if options.patched else {}
    browsers |= dict.fromkeys(("ACE, bridge", BASE, "BrowserGym, as shipped"), options.stock)
    if not options.patched:
        print("SKIPPED: the patched browser, since there is no --patched\n")

    sums: dict[str, Counter[str]] = {name: Counter() for name in browsers}
    memory: dict[str, list[float]] = {name: [] for name in browsers}
    for task in TASKS:
        for name, browser in browsers.items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                tally = pool.submit(play, name, browser, task, options.episodes).result()
            memory[name].append(tally.pop("megabytes"))
            sums[name].update(tally)

    def rates(own: Counter[str]) -> tuple[float, float]:
        return own["steps"] / (own["step"] + own["reset"]), own["steps"] / own["step"]

    print(
        "| | Passed | Steps | Steps per CPU second | The same, without resets | Steps per second | MB |"
    )
    print("|---" * 7 + "|")
    for name, own in sums.items():
        cells = [
            f"{rate:.1f} ({rate / base:.1f}×)" for rate, base in zip(rates(own), rates(sums[BASE]))
        ]
        print(
            f"| {name} | {own['passed']:.0f} of {len(TASKS) * options.episodes} | {own['steps']:.0f} "
            f"| {' | '.join(cells)} | {own['steps'] / own['wall']:.1f} | {statistics.mean(memory[name]):.0f} |"
        )


if __name__ == "__main__":
    main()
