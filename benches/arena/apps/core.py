"""What the applications share: paths, processes, instances and the shape of a task."""

import hashlib
import json
import os
import pwd
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HOST = "127.0.0.1"
USER = "dana"
PASSWORD = "harbour-lights-42"
LOGIN = f"user {USER}, password {PASSWORD}"

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "ace-arena"
INSTALLED = CACHE / "apps"
PYTHON_BIN = INSTALLED / "python" / "bin"
HTTP = urllib.request.build_opener(urllib.request.ProxyHandler({}))

Command = Sequence[str | Path]
Conditions = dict[str, bool]  # What a task asks for, and whether each part holds.


class ArenaError(Exception):
    """A failure to report without a traceback."""


def run(command: Command, **options: Any) -> str:
    """Run a command to its end and return what it printed."""
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
            **options,
        )
    except FileNotFoundError as error:
        raise ArenaError(f"{error.filename} is missing (has `arena install` run?)") from error
    if done.returncode:
        raise ArenaError(
            f"{' '.join(map(str, command))} failed:\n{(done.stdout + done.stderr)[-3000:]}"
        )
    return str(done.stdout)


def install_once(target: Path, inputs: Iterable[Path | str], build: Callable[[], object]) -> None:
    """Build `target` anew, unless it was completed from the same inputs."""
    digest = hashlib.sha256(
        b"".join(i.read_bytes() if isinstance(i, Path) else i.encode() for i in inputs)
    )
    stamp = target / ".arena-stamp"
    if stamp.exists() and stamp.read_text() == digest.hexdigest():
        return
    shutil.rmtree(target, ignore_errors=True)
    target.parent.mkdir(parents=True, exist_ok=True)
    build()
    stamp.write_text(digest.hexdigest())


def install_python() -> None:
    """Install the one virtual environment that all the Python applications run from."""
    pins = FIXTURES / "requirements.txt"

    def build() -> None:
        run([sys.executable, "-m", "venv", PYTHON_BIN.parent])
        run([PYTHON_BIN / "pip", "install", "--quiet", "--no-compile", "--no-deps", "-r", pins])

    install_once(PYTHON_BIN.parent, [pins], build)


def query(database: Path, sql: str, *parameters: object) -> list[Any]:
    """Read rows from an application's SQLite database."""
    with closing(
        sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True, timeout=30)
    ) as connection:
        return connection.execute(sql, parameters).fetchall()


def column(database: Path, sql: str, *parameters: object) -> list[Any]:
    return [row[0] for row in query(database, sql, *parameters)]


def plain(text: str) -> str:
    """Text for comparing: case, spacing and a closing full stop don't count."""
    return " ".join(text.split()).casefold().rstrip(".")


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def start_time(pid: int) -> str | None:
    """When a live process began, which tells it from a later one with the same id."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    return None if fields[0] == "Z" else fields[19]


@dataclass(frozen=True)
class Site:
    """One application within one instance."""

    name: str
    home: Path
    port: int

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    @property
    def data(self) -> Path:
        return self.home / self.name

    @property
    def uploads(self) -> Path:
        """The files that tasks ask an agent to upload."""
        return self.home / "uploads"

    def options(self, account: pwd.struct_passwd | None = None, **variables: str) -> dict[str, Any]:
        """Process options: a bare environment, so that nothing of the caller's set-up leaks in."""
        data = self.data.resolve()
        env = {"PATH": os.defpath, "HOME": str(data), "LANG": "C.UTF-8", "TZ": "UTC", **variables}
        if account is None:
            return {"cwd": data, "env": env}
        env["USER"] = account.pw_name
        return {
            "cwd": data,
            "env": env,
            "user": account.pw_uid,
            "group": account.pw_gid,
            "extra_groups": [],
        }

    def serve(self, command: Command, ready_path: str, options: dict[str, Any]) -> None:
        """Start the server, record its process id, and wait until it answers."""
        log = self.home / f"{self.name}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **options,
            )
        write(self.home / f"{self.name}.pid", f"{process.pid} {start_time(process.pid)}")
        deadline = time.monotonic() + 180
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), HTTP.open(self.url + ready_path, timeout=60):
                return
            time.sleep(0.3)
        raise ArenaError(f"{self.name} did not start; see {log}")

    def record_answer(self, task_id: str, text: str) -> None:
        write(self.home / "answers" / task_id, text)

    def answer(self, task_id: str) -> str:
        path = self.home / "answers" / task_id
        return path.read_text() if path.exists() else ""


@dataclass(frozen=True)
class Task:
    id: str
    path: str
    goal: str  # "{uploads}" stands for the folder of files to upload.
    check: Callable[[Site], Conditions]
    question: bool = False


@dataclass(frozen=True)
class App:
    name: str
    credentials: str
    start: Callable[[Site], None]
    tasks: Sequence[Task]
    install: Callable[[], None] | None = None  # Beyond the shared Python environment.


class Instance:
    """A named, independent copy of all the applications."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.home = self._home(name)
        if not (self.home / "ports.json").exists():
            raise ArenaError(f"there is no instance {name}")
        self.ports: dict[str, int] = json.loads((self.home / "ports.json").read_text())

    @staticmethod
    def _home(name: str) -> Path:
        if not re.fullmatch(r"\w[\w-]*", name, re.ASCII):
            raise ArenaError("an instance name has only letters, digits, - and _")
        return CACHE / "instances" / name

    @classmethod
    def create(cls, name: str, apps: Sequence[str]) -> "Instance":
        home = cls._home(name)
        if not INSTALLED.exists():
            raise ArenaError("run `arena install` first")
        if (home / "ports.json").exists():
            cls(name)._remove()
        (home / "uploads").mkdir(parents=True, exist_ok=True)
        with ExitStack() as held:
            ports = {
                app: held.enter_context(socket.create_server((HOST, 0))).getsockname()[1]
                for app in apps
            }
        write(home / "ports.json", json.dumps(ports))
        return cls(name)

    def site(self, app: str) -> Site:
        return Site(app, self.home, self.ports[app])

    def running(self) -> list[int]:
        records = [path.read_text().split() for path in self.home.glob("*.pid")]
        return [int(pid) for pid, began in records if start_time(int(pid)) == began]

    def stop(self) -> None:
        for number in (signal.SIGTERM, signal.SIGKILL):
            for pid in self.running():
                with suppress(ProcessLookupError):
                    os.killpg(pid, number)
            deadline = time.monotonic() + 15
            while self.running() and time.monotonic() < deadline:
                time.sleep(0.2)

    def _remove(self) -> None:
        if self.running():
            raise ArenaError(f"{self.name} is running; `arena down {self.name}` first")
        for app in self.ports:
            data = self.site(app).data
            if data.is_symlink():  # Kept in a temporary folder of its own.
                shutil.rmtree(data.resolve(), ignore_errors=True)
        shutil.rmtree(self.home)
