"""An environment for any start address and reward function."""

import io
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Unpack

import gymnasium

from ..blocking import Browser, Context, LaunchSettings, Page
from ..errors import BadInputError, ForbiddenError, NoBrowserError
from ..types import Receipt
from .space import AnyText


class Outcome(NamedTuple):
    reward: float
    terminated: bool


Reward = Callable[[Page, Receipt | None], tuple[float, bool]]


class BrowserEnv(gymnasium.Env[str, str]):
    """An observation is the page's outline. An action is a step of `ace do`, or one on each line.

    After each action, `reward(page, receipt)` gives the reward and whether the episode has ended.
    An action that could not be understood has no receipt. `info` has `ok`, and the `receipt`'s text
    or what was wrong. `setup(page, seed)` runs at each reset, once `url` is open.

    A reset is a clean context in the same browser; only one that has ended is started again.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # type: ignore[misc]

    def __init__(
        self,
        url: str,
        reward: Reward,
        *,
        setup: Callable[[Page, int], object] | None = None,
        budget: int | None = None,
        endpoint: str | None = None,
        render_mode: str | None = None,
        **settings: Unpack[LaunchSettings],
    ) -> None:
        self.observation_space, self.action_space = AnyText(), AnyText()
        self.render_mode = render_mode
        self._url, self._reward, self._setup, self._budget = url, reward, setup, budget
        self._endpoint = endpoint
        self._settings: dict[str, Any] = {**settings, "isolated": endpoint is not None}
        # It starts at the first reset, so that a vector environment can fork before that.
        self._browser: Browser | None = None
        self._context: Context | None = None
        self._page: Page | None = None

    @property
    def page(self) -> Page:
        """The tab that the episode is in. A popup takes its place until it closes."""
        if not self._page:
            raise gymnasium.error.ResetNeeded("call reset() first")
        return self._page

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        """`options` may have another `url` for this episode."""
        super().reset(seed=seed)
        self._context = self._clean_context()
        self._page = self._context.open((options or {}).get("url", self._url))
        self._openers: list[Page] = []
        if self._setup:
            self._setup(self._page, int(self.np_random.integers(2**31)))
        return self._observe(), {}

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        receipt = None
        try:
            steps = filter(str.strip, action.split("\n"))
            receipt = self.page.do(*steps, budget=self._budget, confined=True)
            info = {"ok": receipt.ok, "receipt": receipt.text}
            self._follow_tabs(receipt)
        except (BadInputError, ForbiddenError) as error:
            info = {"ok": False, "receipt": str(error)}
        observation = self._observe()
        reward, terminated = self._reward(self.page, receipt)
        return observation, float(reward), bool(terminated), False, info

    def render(self) -> Any:
        if self.render_mode == "rgb_array":
            import numpy
            from PIL import Image

            return numpy.array(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"))
        return self._observe() if self.render_mode == "ansi" else None

    def close(self) -> None:
        if self._browser:
            self._browser.close()
        self._browser = self._context = self._page = None

    def _observe(self) -> str:
        return self.page.read(budget=self._budget).text

    def _follow_tabs(self, receipt: Receipt) -> None:
        opened = [
            own.new_target_id for step in receipt.steps for own in step.effects if own.new_target_id
        ]
        if not self._context or not (opened or self._openers):
            return
        tabs = {tab.target_id for tab in self._context.tabs()}
        for target_id in filter(tabs.__contains__, opened):
            self._openers.append(self.page)
            self._page = self._context.attach(target_id)
        while self._openers and self.page.target_id not in tabs:
            self._page = self._openers.pop()

    def _clean_context(self) -> Context:
        if self._context:
            self._context.close()
        if self._browser:
            try:
                return self._browser.new_context()
            except NoBrowserError:
                self.close()
        if self._endpoint:
            self._browser = Browser.connect(self._endpoint, **self._settings)
        else:
            self._browser = Browser.launch(**self._settings)
        return self._browser.new_context()
