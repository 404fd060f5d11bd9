#!/usr/bin/env python3
"""Runs the ACE conformance cases against a CDP endpoint. README.md describes the case format."""

from __future__ import annotations

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from case_site import Site
from cdp import CdpError, Connection
from report import HERE, add_pending_flag, choose, run_all

Node = dict[str, Any]
Trail = list[Node]  # the root first, the node itself last
EFFECTS = {
    "navigation",
    "new_target",
    "same_page_mutation",
    "focus_changed",
    "value_changed",
    "download",
    "no_op",
    "failed",
}
EFFECTS |= {"dialog", "file_chooser", "scrolled"}
PAGE_STATES = {"settled", "loading", "blocked", "timeout", "unknown"}


class Mismatch(Exception):
    """The endpoint did not do what the case expects."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise Mismatch(message)


def squeeze(text: object) -> str:
    return " ".join(str(text).split())


def trails(root: Node) -> Iterator[Trail]:
    stack = [[root]]
    while stack:
        trail = stack.pop()
        yield trail
        stack += [[*trail, child] for child in reversed(trail[-1].get("children", []))]


def named(node: Node, text: str) -> bool:
    return any(
        squeeze(text) in squeeze(node.get(key, "")) for key in ("text", "label", "placeholder")
    )


def shows(node: Node, text: str) -> bool:
    extras = [node.get("value", ""), *(option["text"] for option in node.get("options", []))]
    return named(node, text) or any(squeeze(text) in squeeze(extra) for extra in extras)


def select(root: Node, selector: dict[str, str]) -> list[Node]:
    every = list(trails(root))
    found = [
        t
        for t in every
        if named(t[-1], selector["name"])
        and selector.get("role") in (None, t[-1].get("role"))
        and selector.get("can") in (None, *t[-1].get("action", []))
    ]
    if found and "within" in selector:
        anchor = next((t for t in every if shows(t[-1], selector["within"])), None)
        require(anchor, f"no node shows {selector['within']!r}")
        shared = [sum(a is b for a, b in zip(t, anchor or [])) for t in found]
        found = [t for t, depth in zip(found, shared) if depth == max(shared)]
        require(
            len(found) == 1, f"the tree does not tie {selector['name']!r} to {selector['within']!r}"
        )
    # A name that is exactly the one asked for wins over one that only contains it.
    return sorted(
        (t[-1] for t in found),
        key=lambda n: selector["name"] not in (n.get("text"), n.get("label")),
    )


class Tab:
    """One page session. Like the first ACE client, it never enables a CDP domain."""

    def __init__(self, connection: Connection, downloads: str) -> None:
        self.connection = connection
        context = connection.call("Target.createBrowserContext", {"disposeOnDetach": True})
        connection.call(
            "Browser.setDownloadBehavior",
            {"behavior": "allow", "downloadPath": downloads, **context},
        )
        target = connection.call("Target.createTarget", {"url": "about:blank", **context})
        self.session = connection.call("Target.attachToTarget", {"flatten": True, **target})[
            "sessionId"
        ]
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=1280,
            height=720,
            deviceScaleFactor=1,
            mobile=False,
        )
        self.ready_ms = 0.0
        self.folder = Path(downloads)
        self.answers: list[Any] = []

    def call(self, method: str, **params: Any) -> Any:
        return self.connection.call(method, params, self.session)

    def open(self, url: str) -> None:
        start = time.monotonic()
        self.call("Page.navigate", url=url)
        page = self.read_when_ready()
        self.ready_ms = (time.monotonic() - start) * 1000
        require(page["url"].startswith(url), f"ready was reported for {page['url']}")

    def read(self) -> Any:
        page = self.call("Page.getAIPageContent", includeDebugInfo=False)
        require(
            isinstance(page.get("ready"), bool) and isinstance(page.get("content"), dict),
            f"malformed read: {page}",
        )
        return page

    def read_when_ready(self) -> Any:
        start = time.monotonic()
        while not (page := self.read())["ready"]:
            require(time.monotonic() - start < 30, "not ready after 30 s")
            time.sleep(0.05)
        return page

    def tree(self) -> Any:
        page = self.read()
        require(page["ready"], "the document stopped being ready")
        return page["content"]

    def evaluate(self, expression: str) -> Any:
        reply = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        require(
            "exceptionDetails" not in reply,
            f"{expression} threw {reply['result'].get('description')}",
        )
        return reply["result"].get("value")

    def id_of(self, selector: dict[str, str]) -> int:
        nodes = [n for n in select(self.tree(), selector) if "id" in n]
        require(nodes, f"no actionable node matches {selector}")
        return int(nodes[0]["id"])

    def arguments(self, step: dict[str, Any]) -> dict[str, Any]:
        arguments = {"id": self.id_of(step["act"]), **step["do"]}
        if "to" in step:
            arguments["toId"] = self.id_of(step["to"])
        for name, text in step.get("files", {}).items():
            (self.folder / name).write_text(text)
            arguments.setdefault("files", []).append(str(self.folder / name))
        return arguments

    def act(self, step: dict[str, Any]) -> None:
        arguments = self.arguments(step)
        if "before" in step:
            self.evaluate(step["before"] + "\n;undefined")
        result = self.call("Page.performDOMAction", **arguments)
        require(
            all(result.get(key) == step[key] for key in ("ok", "code") if key in step),
            f"performDOMAction gave {result}",
        )
        require(result["ok"] or result.get("reason"), "a refusal has no reason")
        time.sleep(step.get("wait_ms", 400) / 1000)
        # Reading consumes the result, so a step that expects an effect gives a slow machine time to produce it.
        patience = {"waitMs": 5000} if "effects" in step else {}
        effects = self.call("Page.getAIPageActionChanges", **patience)["effects"]
        for effect in effects:
            require(
                effect.get("effect") in EFFECTS
                and effect.get("pageState") in PAGE_STATES
                and (effect.get("action"), effect.get("targetNodeId"))
                == (arguments["action"], arguments["id"])
                and ("newTargetId" in effect) == (effect["effect"] == "new_target"),
                f"malformed effect: {effect}",
            )
        self.answers += [result, effects]
        kinds = {effect["effect"] for effect in effects}
        require(
            kinds
            and kinds >= set(step.get("effects", []))
            and not kinds & set(step.get("not_effects", [])),
            f"effects were {sorted(kinds)}",
        )
        if "navigation" in kinds:
            self.read_when_ready()

    def check(self, step: dict[str, Any]) -> None:
        if "act" in step:
            self.act(step)
        elif "js" in step:
            value = self.evaluate(step["js"])
            require(value == step["equals"], f"the page says {value!r}")
        elif "ready_within_ms" in step or "ready_not_before_ms" in step:
            in_time = (
                step.get("ready_not_before_ms", 0)
                <= self.ready_ms
                <= step.get("ready_within_ms", 30_000)
            )
            require(in_time, f"ready after {self.ready_ms:.0f} ms")
        elif "node" in step:
            nodes = select(self.tree(), step["node"])
            wanted = step.get("has", {}).items()
            matches = any(all(n.get(k, type(v)()) == v for k, v in wanted) for n in nodes)
            require(matches, f"candidates were {json.dumps(nodes)[:300]}")
        elif "never" in step:
            everything = json.dumps(
                [*self.answers, self.call("Page.getAIPageContent", includeDebugInfo=True)]
            )
            require(not any(text in everything for text in step["never"]), "a secret was returned")
        elif "no_node" in step:
            require(not select(self.tree(), step["no_node"]), "such a node exists")
        else:
            require("see" in step or "absent" in step, "unknown step")
            nodes = [t[-1] for t in trails(self.tree())]
            for text in step.get("see", []):
                require(any(shows(n, text) for n in nodes), f"{text!r} is missing")
            for text in step.get("absent", []):
                require(not any(shows(n, text) for n in nodes), f"{text!r} is present")


def run_case(endpoint: str, site: Site, case: Path) -> str | None:
    """Returns what went wrong, or None."""
    where = "opening"
    try:
        steps = json.loads(case.read_bytes())["steps"]
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as downloads,
            closing(Connection(endpoint)) as connection,
        ):
            tab = Tab(connection, downloads)
            tab.open(f"{site.origin}/{case.stem}.html")
            for number, step in enumerate(steps, 1):
                where = f"step {number} {json.dumps(step, ensure_ascii=False)[:160]}"
                tab.check(step)
    except (Mismatch, CdpError, OSError) as error:
        return f"{where}: {error}"
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        return f"{where}: malformed answer or case: {error!r}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("endpoint", help="http://127.0.0.1:PORT or a browser-level ws:// URL")
    parser.add_argument("patterns", nargs="*", default=["*"], help="cases to run; all by default")
    parser.add_argument("--cases", type=Path, action="append", help="a folder of cases to run")
    add_pending_flag(parser)
    args = parser.parse_intermixed_args()
    folders = [folder.resolve() for folder in args.cases or [HERE / "cases", HERE / "more-cases"]]
    cases = [case for folder in folders for case in sorted(folder.glob("*.json"))]
    with ExitStack() as stack:
        sites = {folder: stack.enter_context(closing(Site(folder))) for folder in folders}
        return run_all(
            choose(cases, args.patterns),
            lambda case: run_case(args.endpoint, sites[case.parent], case),
            args.pending,
        )


if __name__ == "__main__":
    sys.exit(main())
