# Written by client/schema/generate.py. Change its sources, and run it.
"""The blocking form. A page takes its calls in order, and pages work side by side."""

from __future__ import annotations

import base64
import contextlib
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Self, Unpack

from msgspec import convert

from ._channel import Channel, Reply, on_wire
from .errors import NoBrowserError, PageFaultError
from .types import Action, Field, Launch, Receipt, Settings, Step, Tab, Tree, View


class LaunchSettings(Launch, Settings, total=False):
    """A browser to start, and the settings of its first context."""


class Watch:
    """A tab's changes, as they come. Those that come between two calls are merged."""

    def __init__(self, channel: Channel, made: Reply) -> None:
        self._channel, self._handle = channel, made.id

    def next(self, *, timeout_ms: int | None = None) -> View | None:
        """The next lines that were added, updated and removed, or a new document's outline.

        None once the watch or its tab has been closed. After `timeout_ms`, it raises `TimedOutError`.
        """
        try:
            reply = self._channel.call(self._handle, "next", timeout_ms=timeout_ms)
        except NoBrowserError as error:
            if error.code != "not_open":
                raise
            return None
        return convert(reply.shown(), View) if reply.json else None

    def close(self) -> None:
        """Ends it, and any wait for its next change."""
        with contextlib.suppress(NoBrowserError):
            self._channel.call(self._handle, "close")

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> View:
        if (view := self.next()) is None:
            raise StopIteration
        return view

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Page:
    """A tab, and what has been shown of it. A `budget` is the most tokens to give."""

    def __init__(self, channel: Channel, made: Reply) -> None:
        self._channel, self._handle = channel, made.id
        self.target_id: str = made.json["targetId"]

    def read(
        self, *, scope: int | None = None, fields: Sequence[Field] = (), budget: int | None = None
    ) -> View:
        """The outline, once the page is ready."""
        return self._view("read", scope=scope, fields=fields, budget=budget)

    def changes(self, *, budget: int | None = None) -> View:
        """The lines that were added, updated and removed since the last read or receipt."""
        return self._view("changes", budget=budget)

    def watch(self) -> Watch:
        """Begins to watch the tab, from how it is now. The page stays free for other calls."""
        return Watch(self._channel, self._call("watch"))

    def more(self, *, budget: int | None = None) -> View:
        """Goes on where the latest view was cut."""
        return self._view("more", budget=budget)

    def find(
        self,
        text: str | None = None,
        *,
        role: str | None = None,
        action: Action | None = None,
        budget: int | None = None,
    ) -> View:
        """The matching nodes, each in its row or card."""
        return self._view("find", text=text, role=role, action=action, budget=budget)

    def tree(self, *, scope: int | None = None, fields: Sequence[Field] = ()) -> Tree:
        """The page as nodes, for a program."""
        return convert((self._call("tree", scope=scope, fields=fields)).json, Tree)

    def do(
        self,
        *steps: str | Step,
        budget: int | None = None,
        check: bool = False,
        confined: bool = False,
    ) -> Receipt:
        """Runs steps in order, up to the first that fails. A string is in the words of `ace do`.

        A failure is in the receipt; with `check` it is raised. For steps that a model has written,
        `confined` forbids scripts, pictures and local files.
        """
        return (self._do(steps, check, budget=budget, confined=confined))[0]

    def evaluate(self, script: str, *, timeout_ms: int | None = None) -> Any:
        """What a script comes to, as JSON. A promise is awaited. Any policy forbids it."""
        step = Step(action="eval", text=script, timeout_ms=timeout_ms)
        return (self._do([step], True))[0].steps[0].value

    def screenshot(self, *, full: bool = False, marks: bool = False) -> bytes:
        """A PNG of the viewport or the `full` page. With `marks`, the controls' ids are on it."""
        _, reply = self._do([Step(action="screenshot", full=full, marks=marks)], True)
        return base64.b64decode(reply.pictures[0])

    def close(self) -> None:
        """Closes the tab, if it is still there."""
        with contextlib.suppress(NoBrowserError, PageFaultError):
            self._call("close")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, method: str, **params: Any) -> Reply:
        return self._channel.call(self._handle, method, **params)

    def _view(self, method: str, **params: Any) -> View:
        return convert((self._call(method, **params)).shown(), View)

    def _do(
        self, steps: Sequence[str | Step], check: bool, **params: Any
    ) -> tuple[Receipt, Reply]:
        sent = [on_wire(step) if isinstance(step, Mapping) else step for step in steps]
        reply = self._call("do", steps=sent, **params)
        receipt = convert(reply.shown(), Receipt)
        if check and not receipt.ok:
            raise reply.error(receipt)
        return receipt, reply


class Context:
    """Tabs that share their cookies, storage and settings."""

    def __init__(self, channel: Channel, made: Reply) -> None:
        self._channel, self._handle = channel, made.id

    def open(self, url: str | PathLike[str] | None = None) -> Page:
        """Opens a tab at an address or a file, and waits until it is ready."""
        return Page(self._channel, self._call("open", url=url))

    def tabs(self) -> list[Tab]:
        """The open tabs."""
        return convert((self._call("tabs")).json, list[Tab])

    def attach(self, target_id: str) -> Page:
        """Works in a tab that is open already, such as a popup."""
        return Page(self._channel, self._call("attach", target_id=target_id))

    def save_state(self, path: str | PathLike[str]) -> None:
        """Saves the logins, for the setting `state`. Only its owner can read the file."""
        self._call("saveState", path=path)

    def close(self) -> None:
        """Ends it, with its tabs and all that they have stored."""
        with contextlib.suppress(NoBrowserError):
            self._call("close")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, method: str, /, **params: Any) -> Reply:
        return self._channel.call(self._handle, method, **params)


class Browser(Context):
    """A browser and its first context. One that was launched ends with this process at the latest."""

    def __init__(self, channel: Channel, made: Reply) -> None:
        super().__init__(channel, made)
        self.is_patched: bool = made.json["isPatched"]
        """Whether it answers the ACE commands itself, and not through the bridge."""

    @classmethod
    def launch(cls, **settings: Unpack[LaunchSettings]) -> Self:
        """Starts a browser."""
        return cls._start(settings)

    @classmethod
    def connect(cls, endpoint: str, **settings: Unpack[Settings]) -> Self:
        """Uses the running browser at an http(s):// or ws(s):// address, over a single socket.

        `shared` stands for the tabs that a person has shared, and `chrome` or `edge` for their browser.
        """
        return cls._start({**settings, "attach": endpoint})

    def new_context(self, **settings: Unpack[Settings]) -> Context:
        """A context with no cookies or storage. It has the browser's settings, except for these."""
        return Context(self._channel, self._call("newContext", **_flat(settings)))

    def close(self) -> None:
        """Ends a browser that was launched, and leaves one that was connected to."""
        self._channel.close()

    @classmethod
    def _start(cls, settings: Mapping[str, Any]) -> Self:
        channel = Channel()
        try:
            return cls(channel, channel.call(None, "start", **_flat(settings)))
        except BaseException:
            channel.close()
            raise


def _flat(settings: Mapping[str, Any]) -> dict[str, Any]:
    """With the headers as the command line writes them."""
    headers = settings.get("headers")
    if isinstance(headers, Mapping):
        headers = [f"{name}: {value}" for name, value in headers.items()]
    return {**settings, "headers": headers}
