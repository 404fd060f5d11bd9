"""The `ace rpc` process, which does all the work. It ends its browser when this process lets go or dies."""

import asyncio
import contextlib
import itertools
import os
import re
import shutil
import subprocess
import threading
import weakref
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, InvalidStateError
from importlib import metadata
from typing import IO, Any

import msgspec

from .errors import AceError, BadInputError, NoBrowserError, error_class
from .types import Receipt

CLOSE_SECONDS = 15
ENDED = "the browser has been closed, or has ended; launch another"


class Reply(msgspec.Struct):
    id: int
    """The call's id, which is the handle of what it has made."""
    status: str
    text: str
    json: Any
    pictures: list[str]
    is_error: bool

    def shown(self) -> dict[str, Any]:
        return {**self.json, "text": self.text}

    def error(self, receipt: Receipt | None = None) -> AceError:
        last = self.json["steps"][-1] if receipt else {}
        code = (last.get("error") or self.json.get("error") or {"code": "unmet"})["code"]
        return error_class(self.status)(self.text, code, receipt)


def find_command() -> str:
    """`ACE_COMMAND`, or else the one that the wheel has brought."""
    if named := os.environ.get("ACE_COMMAND"):
        return named
    with contextlib.suppress(metadata.PackageNotFoundError):
        for file in metadata.files("ace-browser") or []:
            if file.name in ("ace", "ace.exe") and os.path.exists(path := str(file.locate())):
                return path
    return shutil.which("ace") or "ace"


def on_wire(fields: Mapping[str, Any]) -> dict[str, Any]:
    """In camel case, and without those that are None."""
    return {
        re.sub("_([a-z])", lambda letter: letter[1].upper(), name): value
        for name, value in fields.items()
        if value is not None
    }


class Channel:
    def __init__(self) -> None:
        try:
            # In a session of its own, Ctrl-C cancels a call and leaves the browser.
            process = subprocess.Popen(
                [find_command(), "rpc"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            advice = "reinstall ace-browser, or set ACE_COMMAND"
            raise NoBrowserError(f"cannot run ace: {error}; {advice}", "no_browser") from error
        assert process.stdin and process.stdout
        self._input, self._owner = process.stdin, os.getpid()
        self._ids, self._lock = itertools.count(1), threading.Lock()
        self._waiting: dict[int, Future[Reply]] = {}
        self._ended = threading.Event()
        reader = (process.stdout, self._waiting, self._ended)
        threading.Thread(target=_deliver, args=reader, name="ace", daemon=True).start()
        self.close = weakref.finalize(self, _end, process, self._owner)

    async def close_async(self) -> None:
        await asyncio.to_thread(self.close)

    def call(self, on: int | None, method: str, /, **params: Any) -> Reply:
        with self._calling(on, method, params) as future:
            return _checked(future.result())

    async def call_async(self, on: int | None, method: str, /, **params: Any) -> Reply:
        with self._calling(on, method, params) as future:
            return _checked(await asyncio.wrap_future(future))

    @contextlib.contextmanager
    def _calling(
        self, on: int | None, method: str, params: Mapping[str, Any]
    ) -> Iterator[Future[Reply]]:
        if os.getpid() != self._owner:
            raise BadInputError("a browser belongs to the process that started it", "invalid")
        call, future = next(self._ids), Future[Reply]()
        self._waiting[call] = future
        try:
            self._write({"id": call, "on": on, "method": method, "params": on_wire(params)})
            yield future
        finally:
            self._waiting.pop(call, None)
            # Whatever has ended the wait, such as Ctrl-C or a signal handler's exception.
            if future.cancelled() or not future.done():
                with contextlib.suppress(NoBrowserError):
                    self._write({"id": 0, "on": call, "method": "cancel"})

    def _write(self, message: dict[str, Any]) -> None:
        try:
            line = msgspec.json.encode(message, enc_hook=os.fspath) + b"\n"
        except (TypeError, UnicodeError) as error:
            raise BadInputError(
                f"an argument is not JSON: {type(error).__name__}", "invalid"
            ) from None
        with self._lock, contextlib.suppress(OSError, ValueError):
            if not self._ended.is_set():
                self._input.write(line)
                self._input.flush()
                return
        raise NoBrowserError(ENDED, "not_open")


def _checked(reply: Reply) -> Reply:
    if reply.is_error:
        raise reply.error()
    return reply


def _deliver(output: IO[bytes], waiting: dict[int, Future[Reply]], ended: threading.Event) -> None:
    try:
        with output:
            for line in output:
                reply = msgspec.json.decode(line, type=Reply)
                with contextlib.suppress(KeyError, InvalidStateError):
                    waiting[reply.id].set_result(reply)
    finally:
        ended.set()
        for future in list(waiting.values()):
            with contextlib.suppress(InvalidStateError):
                lost = f"{ENDED}. An action may or may not have been done"
                future.set_exception(NoBrowserError(lost, "disconnected"))


def _end(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() != owner or not process.stdin:
        return
    # The empty line says so even if a fork of this process holds the pipe open.
    with contextlib.suppress(OSError), process.stdin:
        process.stdin.write(b"\n")
    try:
        process.wait(CLOSE_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
