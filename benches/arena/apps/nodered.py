"""Node-RED: a flow editor (jQuery UI, an SVG canvas, Monaco)."""

import json
import shutil
from typing import Any

from .core import (
    FIXTURES,
    HOST,
    INSTALLED,
    App,
    Conditions,
    Site,
    Task,
    install_once,
    plain,
    run,
    write,
)

PREFIX = INSTALLED / "nodered"
PINS = [FIXTURES / "nodered" / name for name in ("package.json", "package-lock.json")]
STOCK_CODE = "const minimum = 20;\nif (msg.payload < minimum) {\n    return msg;\n}\nreturn null;"
ORDER_CODE = "msg.payload = { order: msg.payload, status: 'new' };\nreturn msg;"


def install() -> None:
    def build() -> None:
        PREFIX.mkdir()
        for pin in PINS:
            shutil.copy(pin, PREFIX)
        run(
            ["npm", "ci", "--omit=optional", "--ignore-scripts", "--no-audit", "--no-fund"],
            cwd=PREFIX,
        )

    install_once(PREFIX, PINS, build)


def flows() -> list[dict[str, object]]:
    def node(
        id: str, kind: str, tab: str, name: str, x: int, to: list[str] | None, **rest: object
    ) -> dict[str, object]:
        return {
            "id": id,
            "type": kind,
            "z": tab,
            "name": name,
            "x": x,
            "y": 100,
            "wires": [] if to is None else [to],
            **rest,
        }

    inject = {
        "props": [{"p": "payload"}],
        "payloadType": "num",
        "crontab": "",
        "once": False,
        "onceDelay": 0.1,
        "topic": "",
    }
    return [
        {"id": "orders", "type": "tab", "label": "Orders"},
        {"id": "stock", "type": "tab", "label": "Stock alerts"},
        node(
            "new-order",
            "inject",
            "orders",
            "New order",
            120,
            ["format"],
            payload="48213",
            repeat="",
            **inject,
        ),
        node("format", "function", "orders", "Format order", 320, [], func=ORDER_CODE, outputs=1),
        node(
            "poll",
            "inject",
            "stock",
            "Poll stock",
            120,
            ["low"],
            payload="32",
            repeat="3600",
            **inject,
        ),
        node("low", "function", "stock", "Check level", 320, ["alert"], func=STOCK_CODE, outputs=1),
        node(
            "alert",
            "debug",
            "stock",
            "Low stock",
            520,
            None,
            active=True,
            tosidebar=True,
            complete="payload",
        ),
    ]


def start(site: Site) -> None:
    settings = {
        "uiHost": HOST,
        "uiPort": site.port,
        "flowFile": "flows.json",
        "credentialSecret": False,
        "telemetry": {"enabled": False, "updateNotification": False},
        "externalModules": {"palette": {"allowInstall": False}, "modules": {"allowInstall": False}},
        "editorTheme": {
            "tours": False,
            "palette": {"catalogues": []},
            "projects": {"enabled": False},
        },
    }
    write(site.data / "settings.js", f"module.exports = {json.dumps(settings)};\n")
    write(site.data / "flows.json", json.dumps(flows()))
    command = [
        shutil.which("node") or "node",
        str(PREFIX / "node_modules/node-red/red.js"),
        "--userDir",
        str(site.data),
    ]
    site.serve(command, "/flows", site.options())


def deployed(site: Site) -> dict[str, Any]:
    return {node["id"]: node for node in json.loads((site.data / "flows.json").read_text())}


def check_wire(site: Site) -> Conditions:
    nodes = deployed(site)
    logs = [
        n
        for n in nodes.values()
        if n["type"] == "debug" and n["z"] == "orders" and plain(n["name"]) == "order log"
    ]
    if len(logs) != 1:
        return {"one deployed debug node named Order log": False}
    return {
        "wired from Format order": nodes.get("format", {}).get("wires") == [[logs[0]["id"]]],
        "New order still wired as before": nodes.get("new-order", {}).get("wires") == [["format"]],
        "outputs the complete message": logs[0].get("complete") == "true",
    }


def check_edit(site: Site) -> Conditions:
    nodes = deployed(site)
    poll, low = nodes.get("poll", {}), nodes.get("low", {})
    return {
        "interval": str(poll.get("repeat")) == "900",
        "code": "".join(low.get("func", "").split())
        == "".join(STOCK_CODE.replace("20", "35").split()),
        "wires unchanged": (poll.get("wires"), low.get("wires")) == ([["low"]], [["alert"]]),
    }


APP = App(
    "nodered",
    "none needed",
    start,
    (
        Task(
            "nodered-wire",
            "/",
            'In the flow Orders, add a debug node named "Order log" that outputs the complete msg object, wire the '
            'output of "Format order" to it, and deploy.',
            check_wire,
        ),
        Task(
            "nodered-edit",
            "/",
            'In the flow Stock alerts, make "Poll stock" repeat every 15 minutes, change the minimum in the code of '
            '"Check level" from 20 to 35 (leave the rest of the code as it is), and deploy.',
            check_edit,
        ),
    ),
    install,
)
