"""Gymnasium environments. They need the extra `gym`."""

from .browser import BrowserEnv, Outcome
from .miniwob import MiniWoBEnv
from .space import AnyText

__all__ = ["AnyText", "BrowserEnv", "MiniWoBEnv", "Outcome"]
