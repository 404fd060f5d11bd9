"""Read and operate web pages through the ACE protocol.

This is the blocking form, and `ace_browser.aio` the asyncio one.
"""

from importlib.util import find_spec

from .blocking import Browser, Context, Page, Watch
from .errors import (
    AceError,
    BadInputError,
    ForbiddenError,
    NoBrowserError,
    OutcomeUnknownError,
    PageFaultError,
    RefusedError,
    TimedOutError,
    UnmetError,
)
from .types import Node, Receipt, Settings, Step, StepResult, Tab, Tree, View

__all__ = [
    "AceError",
    "BadInputError",
    "Browser",
    "Context",
    "ForbiddenError",
    "NoBrowserError",
    "Node",
    "OutcomeUnknownError",
    "Page",
    "PageFaultError",
    "Receipt",
    "RefusedError",
    "Settings",
    "Step",
    "StepResult",
    "Tab",
    "TimedOutError",
    "Tree",
    "UnmetError",
    "View",
    "Watch",
]

if find_spec("gymnasium"):
    import gymnasium

    gymnasium.register("ace/Browser-v0", "ace_browser.gym:BrowserEnv")
    gymnasium.register("ace/MiniWoB-v0", "ace_browser.gym:MiniWoBEnv", max_episode_steps=30)
