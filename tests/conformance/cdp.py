"""A minimal, blocking CDP client on the standard library, independent of the product's own."""

from __future__ import annotations

import base64
import json
import os
import socket
import struct
import urllib.parse
import urllib.request
from collections import deque
from typing import Any


class CdpError(Exception):
    """The browser answered a command with a protocol error."""


class Connection:
    def __init__(self, endpoint: str, timeout: float = 20) -> None:
        if endpoint.startswith("http"):
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            endpoint = json.load(
                direct.open(endpoint.rstrip("/") + "/json/version", timeout=timeout)
            )["webSocketDebuggerUrl"]
        self.url = endpoint
        url = urllib.parse.urlsplit(endpoint)
        self._socket = socket.create_connection((url.hostname, url.port), timeout)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._reader = self._socket.makefile("rb")
        self._last_id = 0
        self.events: deque[Any] = deque(
            maxlen=1000
        )  # the latest that came while a call was awaited
        path = url.path + (f"?{url.query}" if url.query else "")
        self._socket.sendall(
            f"GET {path} HTTP/1.1\r\nHost: {url.netloc}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n".encode()
        )
        status = self._reader.readline()
        if b" 101 " not in status:
            raise ConnectionError(f"WebSocket refused: {status!r}")
        while self._reader.readline().strip():
            pass

    def call(
        self, method: str, params: dict[str, Any] | None = None, session: str | None = None
    ) -> Any:
        self._last_id += 1
        request = {"id": self._last_id, "method": method, "params": params or {}}
        self._send(0x1, json.dumps(request | ({"sessionId": session} if session else {})).encode())
        while (reply := json.loads(self._receive())).get("id") != self._last_id:
            self.events.append(reply)
        if "error" in reply:
            raise CdpError(f"{method}: {reply['error']}")
        return reply["result"]

    def close(self) -> None:
        self._reader.close()
        self._socket.close()

    def _send(self, opcode: int, payload: bytes) -> None:
        size = len(payload)
        if size < 126:
            length = bytes([0x80 | size])
        else:
            length = (
                b"\xfe" + struct.pack(">H", size)
                if size < 65536
                else b"\xff" + struct.pack(">Q", size)
            )
        self._socket.sendall(bytes([0x80 | opcode]) + length + b"\0\0\0\0" + payload)

    def _receive(self) -> bytes:
        message = b""
        while True:
            header = self._reader.read(2)
            if len(header) < 2 or header[0] & 0xF == 0x8:
                raise ConnectionError("the endpoint closed the connection")
            size = header[1] & 0x7F
            if size >= 126:
                size = int.from_bytes(self._reader.read(2 if size == 126 else 8), "big")
            payload = self._reader.read(size)
            if header[0] & 0xF == 0x9:
                self._send(0xA, payload)
            elif header[0] & 0xF != 0xA:
                message += payload
                if header[0] & 0x80:
                    return message
