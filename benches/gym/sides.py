"""Each side's environment, with its own text observation and its own words for a move."""

import json
import os
import re
from pathlib import Path
from typing import Any

import gymnasium
from policy import Control, Move

from ace_browser.gym.miniwob import task_page

# BrowserGym's own for MiniWoB++.
VIEWPORT = 332, 214


class Ace:
    def __init__(self, browser: str) -> None:
        self.browser = browser

    def make(self, task: str) -> gymnasium.Env[Any, str]:
        return gymnasium.make(
            "ace_browser:ace/MiniWoB-v0", task=task, browser=self.browser, viewport=VIEWPORT
        )

    def goal(self, observation: Any, info: dict[str, Any]) -> str:
        return str(info["goal"])

    def controls(self, observation: Any) -> list[Control]:
        observation = re.sub(r"(\[\d+) select", r"\1 combobox", observation)
        return [Control(*found) for found in re.findall(r'\[(\d+) (\w+)(?: "(.*?)")?', observation)]

    def action(self, move: Move, target: str) -> str:
        verb = {"click": "click", "write": "input", "choose": "select"}[move.verb]
        return f"{verb} {target}" + f' "{move.text}"' * bool(move.text)


class BrowserGym:
    def __init__(self, browser: str, waits: bool, scratch: Path) -> None:
        # Its chat window takes no browser's path, so the browser goes where Playwright looks.
        os.environ["PLAYWRIGHT_BROWSERS_PATH"] = str(scratch)
        os.environ["MINIWOB_URL"] = task_page("click-button").parent.as_uri() + "/"
        from browsergym.core import _get_global_playwright

        place = Path(_get_global_playwright().chromium.executable_path)
        place.parent.mkdir(parents=True)
        place.symlink_to(browser)
        self.options: dict[str, Any] = {} if waits else {"slow_mo": 0, "pre_observation_delay": 0}

    def make(self, task: str) -> gymnasium.Env[Any, str]:
        return gymnasium.make(
            f"browsergym.miniwob:browsergym/miniwob.{task}",
            disable_env_checker=True,
            **self.options,
        )

    def goal(self, observation: Any, info: dict[str, Any]) -> str:
        return str(observation["goal"])

    def controls(self, observation: Any) -> list[Control]:
        from browsergym.utils.obs import flatten_axtree_to_str

        text = flatten_axtree_to_str(observation["axtree_object"])
        return [Control(*found) for found in re.findall(r"\[(\w+)\] (\w+) '(.*?)'", text)]

    def action(self, move: Move, target: str) -> str:
        verb = {"click": "click", "write": "fill", "choose": "select_option"}[move.verb]
        return f"{verb}({', '.join(json.dumps(part) for part in (target, move.text) if part)})"
