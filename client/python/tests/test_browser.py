import asyncio
import json
import os
import pickle
import re
import signal
import subprocess
import sys
from typing import get_args

import msgspec
import psutil
import pytest
from conftest import browsers_of, eventually, is_running

import ace_browser
from ace_browser import Browser, aio, types
from ace_browser._channel import on_wire


@pytest.fixture(scope="module")
def browser():
    with Browser.launch() as browser:
        yield browser


@pytest.fixture
def page(browser, site):
    with browser.new_context() as context:
        yield context.open(site)


def test_a_page_is_read_and_operated(page):
    assert 'textbox "Search"' in str(page.read())
    receipt = page.do("input Search lämp", {"action": "click", "name": "go", "timeout_ms": 5000})
    assert receipt.ok and "+ Found lämp" in str(receipt) and "Found lämp" in str(receipt.view)
    assert receipt.steps[0].postcondition == "verified"
    assert receipt.steps[1].requests[0].status == 404
    assert "same_page_mutation" in [effect.effect for effect in receipt.effects]
    assert str(page.changes()) == "[no change]"
    assert "Pay" in page.find(role="button").text
    assert page.tree().title == "Shop"
    assert page.evaluate("[innerWidth, innerHeight]") == [1280, 720]
    assert page.screenshot().startswith(b"\x89PNG")
    assert page.read(budget=30).more and page.more().lines


def test_each_failure_has_its_class(browser, page):
    receipt = page.do("click Nowhere", "click Pay")
    assert (receipt.ok, receipt.skipped, receipt.steps[0].error.code) == (False, 1, "not_found")
    with pytest.raises(ace_browser.RefusedError) as refused:
        page.do("click Nowhere", check=True)
    copy = pickle.loads(pickle.dumps(refused.value))
    assert (copy.code, copy.receipt.ok) == ("not_found", False)
    for kind, words, call in [
        (ValueError, "`tap` is no step", lambda: page.do("tap Go")),
        (ValueError, "not JSON", lambda: page.do(object())),
        (ValueError, "veiwport", lambda: browser.new_context(veiwport=(1, 2))),
        (TimeoutError, "never", lambda: page.do("wait never --timeout 50", check=True)),
        (ace_browser.ForbiddenError, "no script", lambda: page.do("eval 1", confined=True)),
        (
            ace_browser.ForbiddenError,
            "local file",
            lambda: page.do(f"open {__file__}", confined=True),
        ),
        (
            ace_browser.PageFaultError,
            "could not load",
            lambda: browser.open("file:///no/such/file"),
        ),
        (ace_browser.NoBrowserError, "not a program", lambda: Browser.launch(browser="/no/such")),
    ]:
        with pytest.raises(kind, match=words):
            call()
    page.close()
    with pytest.raises(ace_browser.NoBrowserError, match="closed"):
        page.read()


def test_a_context_has_its_own_settings_and_logins(browser, site, tmp_path):
    settings = {"viewport": (500, 400), "locale": "nb-NO", "headers": {"X-Team": "blue"}}
    with browser.new_context(**settings, trace=tmp_path / "run") as first:
        assert "X-Team: blue" in str(first.open(site + "headers").read())
        page = first.open(site)
        assert page.evaluate("[innerWidth, navigator.language]") == [500, "nb-NO"]
        page.do("click Go", check=True)
        first.save_state(tmp_path / "login.json")
        assert len(first.tabs()) == 2
    assert "Go" in (tmp_path / "run/trace.jsonl").read_text()
    for state, is_known in (None, False), (tmp_path / "login.json", True):
        with browser.new_context(state=state) as context:
            assert ("seen=1" in str(context.open(site).read())) == is_known


def test_a_later_context_sends_an_inherited_header_to_no_other_site(site):
    with Browser.launch(headers={"X-Team": "blue"}) as browser:
        urls = site, site.replace("127.0.0.1", "localhost"), site
        seen = ["X-Team" in str(browser.new_context().open(url + "headers").read()) for url in urls]
    assert seen == [True, False, True]


def test_a_browser_that_was_connected_to_stays_without_our_tabs(endpoint, site):
    with Browser.connect(endpoint) as guest:
        before = len(guest.tabs())
        assert guest.open(site).do("click Go").ok
    with Browser.connect(endpoint) as guest:
        eventually(lambda: len(guest.tabs()) == before)


def test_asyncio_keeps_order_and_a_cancelled_batch_starts_no_step(site):
    async def main():
        async with aio.Browser.launch() as browser:
            one, two = await asyncio.gather(browser.open(site), browser.open(site))
            waiting = asyncio.create_task(one.do("wait never --timeout 60000", "click Pay"))
            await asyncio.gather(*(two.do(f"type Search {n}") for n in range(5)))
            assert await two.evaluate("q.value") == "01234"
            waiting.cancel()
            await one.evaluate("out.append('never')")
            assert "Paid" not in str(await one.read())

            context = await browser.new_context()
            waiting = asyncio.create_task((await context.open()).do("wait never --timeout 600000"))
            await context.tabs()
            await context.close()
            with pytest.raises(ace_browser.AceError, match="closed"):
                await waiting

    asyncio.run(main())


def test_the_schema_has_the_steps_and_settings_that_ace_has(browser, page):
    def known(step):
        with pytest.raises(ValueError) as refusal:
            page.do(step)
        return re.findall(r"`(\w+)`", str(refusal.value))[1:]

    assert known({"action": "unknown"}) == list(get_args(types.Verb))
    assert known({"unknown": 1}) == list(on_wire(dict.fromkeys(types.Step.__annotations__, 1)))
    for name in types.Settings.__annotations__:
        with pytest.raises(ValueError, match="invalid type"):
            Browser.launch(**{name: 0.5})


def test_the_schema_loses_nothing_of_an_answer(page):
    steps = ["input Key abc", "select Size L", "click go", "click Help", "eval 1", "click Nowhere"]
    for kind, reply in [
        (types.Receipt, page._call("do", steps=steps).shown()),
        (types.Tree, page._call("tree").json),
        (types.View, page._call("changes").shown()),
    ]:
        assert_within(reply, json.loads(msgspec.json.encode(msgspec.convert(reply, kind))))


def assert_within(sent, kept):
    if isinstance(sent, dict):
        for name, value in sent.items():
            assert_within(value, kept.get(name, type(value)()))
    elif isinstance(sent, list):
        for pair in zip(sent, kept, strict=True):
            assert_within(*pair)
    else:
        assert sent == kept


# Its fork holds the pipes open, as a worker of `multiprocessing` would. A background job ignores SIGINT.
PROGRAM = """
import os, signal, sys, ace_browser
signal.signal(signal.SIGINT, signal.default_int_handler)
page = ace_browser.Browser.launch().open()
if not (fork := os.fork()):
    sys.stdin.read()
    os._exit(0)
try:
    print(fork, flush=True)
    page.do("wait never --timeout 600000")
except KeyboardInterrupt:
    print(page.evaluate("6 * 7"), flush=True)
"""


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_no_browser_outlives_its_program(ending, tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", PROGRAM], env=environment, **pipes) as program:
        fork = int(program.stdout.readline())
        started = [own for own in psutil.Process(program.pid).children(True) if own.pid != fork]
        assert browsers_of(program.pid)
        eventually(lambda: psutil.Process(program.pid).status() == psutil.STATUS_SLEEPING)
        program.send_signal(ending)
        if ending == signal.SIGINT:
            assert program.stdout.readline() == "42\n"
        eventually(lambda: not any(map(is_running, started)) and not list(tmp_path.iterdir()))


def test_a_watch_streams_changes(page):
    with page.watch() as watch:
        with pytest.raises(ace_browser.TimedOutError):
            watch.next(timeout_ms=50)
        page.evaluate("document.body.append('Restocked')")
        assert "Restocked" in str(next(iter(watch)))
    assert list(watch) == []


def test_closing_a_watch_ends_the_loop_that_awaits_it(site):
    async def main():
        async with aio.Browser.launch() as browser:
            page = await browser.open(site)
            watch, heard = await page.watch(), asyncio.Queue()

            async def listen():
                async for change in watch:
                    heard.put_nowait(str(change))

            listening = asyncio.create_task(listen())
            await page.evaluate("document.body.append('Restocked')")
            assert "Restocked" in await heard.get()
            await watch.close()
            await listening

    asyncio.run(asyncio.wait_for(main(), 60))
