"""MiniWoB++, with the pages and rewards of the Farama Foundation's `miniwob` package."""

import difflib
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..blocking import Page
from ..errors import BadInputError
from ..types import Receipt
from .browser import BrowserEnv, Outcome

# An agent's thinking takes no part in the reward, and the score board none in the observation.
START = """(async (seed) => {
  Math.seedrandom(seed);
  core.EPISODE_MAX_TIME = 2 ** 31 - 1;
  core.countdownTimer = () => {};
  core.startEpisodeReal();
  for (const part of document.querySelectorAll('#reward-display, #click-canvas')) part.style.display = 'none';
  while (!WOB_TASK_READY) await new Promise((resolve) => setTimeout(resolve, 10));
  window.isEpisode = true;
  return document.querySelector('#query').innerText.trim();
})"""
# An agent that has left or reloaded the page has ended its episode.
OUTCOME = "window.isEpisode ? [WOB_RAW_REWARD_GLOBAL, WOB_DONE_GLOBAL] : [0, true]"


class MiniWoBEnv(BrowserEnv):
    """One task, such as `click-button`. The reward is its raw one, from -1 to 1, with no time limit.

    The goal is at the top of the observation, and in the `goal` of a reset's `info`.
    """

    def __init__(self, task: str, **options: Any) -> None:
        super().__init__(str(task_page(task)), self._judge, setup=self._start, **options)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        observation, info = super().reset(seed=seed)
        return observation, {**info, "goal": self._goal}

    def _start(self, page: Page, seed: int) -> None:
        self._goal: str = page.evaluate(f"{START}({seed})")

    def _judge(self, page: Page, _: Receipt | None) -> Outcome:
        return Outcome(*page.evaluate(OUTCOME))

    def _observe(self) -> str:
        # The first line has the file's path, which differs from machine to machine.
        return super()._observe().partition("\n")[2]


def task_page(task: str) -> Path:
    # To import the package would load Selenium, which is not used.
    package = find_spec("miniwob")
    if not package or not package.origin:
        raise ImportError("MiniWoB's pages are missing; install ace-browser[gym]")
    pages = {page.stem: page for page in Path(package.origin).parent.glob("html/miniwob/*.html")}
    if task not in pages:
        nearest = ", ".join(difflib.get_close_matches(task, pages, cutoff=0))
        raise BadInputError(f"MiniWoB has no task {task!r}; the nearest are {nearest}", "invalid")
    return pages[task]
