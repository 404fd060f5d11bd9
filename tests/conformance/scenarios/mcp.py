"""Talks to `ace mcp`, and prints each answer: its text, or `picture WIDTH HEIGHT`. Each argument is one of:

    TOOL JSON     calls a tool and waits for the answer; $NAME in the JSON is taken from the environment
    &TOOL JSON    calls it without waiting
    cancel        cancels the latest call
    sleep N       waits N seconds

It ends when every call that was not cancelled has been answered.
"""

import base64
import json
import os
import struct
import subprocess
import sys
import time

server = subprocess.Popen(["ace", "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
awaited: set[int] = set()


def send(**message: object) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)


def size(picture: bytes) -> tuple[int, int]:
    """The width and height of a PNG or a JPEG."""
    if picture.startswith(b"\x89PNG"):
        return struct.unpack_from(">II", picture, 16)
    at = 2
    while picture[at + 1] not in (0xC0, 0xC1, 0xC2):
        at += 2 + struct.unpack_from(">H", picture, at + 2)[0]
    return struct.unpack_from(">HH", picture, at + 5)[::-1]


def await_answers() -> None:
    while awaited:
        answer = json.loads(server.stdout.readline())
        awaited.discard(answer.get("id"))
        if "error" in answer:
            print(json.dumps(answer["error"]))
        for part in answer.get("result", {}).get("content", []):
            if part["type"] == "image":
                print("picture", *size(base64.b64decode(part["data"])))
            else:
                print(part.get("text", ""))


latest = 0
hello = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "scenario", "version": "1"},
}
send(id=latest, method="initialize", params=hello)
awaited.add(latest)
await_answers()
send(method="notifications/initialized")
for argument in sys.argv[1:]:
    word, _, rest = argument.partition(" ")
    if word == "sleep":
        time.sleep(float(rest))
    elif word == "cancel":
        send(method="notifications/cancelled", params={"requestId": latest})
        awaited.discard(latest)
    else:
        latest += 1
        arguments = json.loads(os.path.expandvars(rest))
        send(
            id=latest,
            method="tools/call",
            params={"name": word.lstrip("&"), "arguments": arguments},
        )
        awaited.add(latest)
        if not word.startswith("&"):
            await_answers()
await_answers()
server.stdin.close()
server.wait(30)
