"""Wagtail: a content management system (Stimulus, React, the Draftail editor, modal choosers)."""

import html
import re
import shutil
import sqlite3
import struct
import zlib
from contextlib import closing

from .core import (
    FIXTURES,
    HOST,
    INSTALLED,
    LOGIN,
    PASSWORD,
    PYTHON_BIN,
    USER,
    App,
    Conditions,
    Site,
    Task,
    install_once,
    plain,
    query,
    run,
    write,
)

PROJECT = FIXTURES / "wagtail"
SEEDED = INSTALLED / "wagtail"  # Migrating is slow, so instances copy a database seeded once.
DJANGO = {"DJANGO_SETTINGS_MODULE": "office.settings", "PYTHONPATH": f"{PROJECT}:{SEEDED}"}
PHOTO = "rotterdam-entrance.png"
INTRO = "The office closes at noon on Friday."
STEPS = ["Pack your desk", "Label your boxes"]


def install() -> None:
    def build() -> None:
        write(SEEDED / "office_migrations" / "__init__.py", "")
        run([PYTHON_BIN / "python", "-m", "office.seed", USER, PASSWORD], cwd=SEEDED, env=DJANGO)

    install_once(
        SEEDED,
        [USER, PASSWORD, FIXTURES / "requirements.txt", *sorted(PROJECT.rglob("*.py"))],
        build,
    )


def photo() -> bytes:
    """A PNG of a blue gradient."""

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(b"\0" + bytes((30, y // 2, 200)) * 640 for y in range(360))
    header = struct.pack(">IIBBBBB", 640, 360, 8, 2, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR" + header)
        + chunk(b"IDAT" + zlib.compress(rows))
        + chunk(b"IEND")
    )


def start(site: Site) -> None:
    site.data.mkdir()
    shutil.copy(SEEDED / "db.sqlite3", site.data)
    with closing(sqlite3.connect(site.data / "db.sqlite3")) as database, database:
        database.execute("UPDATE wagtailcore_site SET port = ?", (site.port,))
    (site.uploads / PHOTO).write_bytes(photo())
    command = [
        str(PYTHON_BIN / "waitress-serve"),
        f"--listen={HOST}:{site.port}",
        "office.wsgi:application",
    ]
    site.serve(command, "/admin/login/", site.options(None, ARENA_PORT=str(site.port), **DJANGO))


def texts(markup: str, tags: str) -> list[str]:
    """The text of each non-empty element with one of the tags, given as "a|b"."""
    bodies = (body for _, body in re.findall(rf"<({tags})\b[^>]*>(.*?)</\1>", markup, re.DOTALL))
    return [text for body in bodies if (text := plain(html.unescape(re.sub("<[^>]+>", "", body))))]


def check_article(site: Site) -> Conditions:
    rows = query(
        site.data / "db.sqlite3",
        """SELECT a.date, a.body FROM wagtailcore_page p JOIN office_articlepage a ON a.page_ptr_id = p.id
           WHERE p.live AND lower(trim(p.title)) = 'office move' AND p.url_path LIKE '/home/news/%'""",
    )
    if len(rows) != 1:
        return {"one published article under News": False}
    day, body = rows[0]
    return {
        "date": day == "2027-03-12",
        "paragraph": texts(body, "p") == [plain(INTRO)],
        "bold word": texts(body, "b|strong") == ["noon"],
        "bulleted list": "<ol" not in body and texts(body, "li") == [plain(step) for step in STEPS],
    }


def check_image(site: Site) -> Conditions:
    rows = query(
        site.data / "db.sqlite3",
        """SELECT i.title, i.file FROM wagtailcore_page p JOIN office_articlepage a ON a.page_ptr_id = p.id
           JOIN wagtailimages_image i ON i.id = a.hero_image_id
           WHERE p.live AND p.title = 'Visiting the Rotterdam office'""",
    )
    if not rows:
        return {"published page has a hero image": False}
    title, file = rows[0]
    return {
        "image title": plain(title) == "rotterdam main entrance",
        "image file": (site.data / "media" / file).read_bytes() == photo(),
    }


APP = App(
    "wagtail",
    LOGIN,
    start,
    (
        Task(
            "wagtail-article",
            "/admin/",
            'Publish a new article page under News, titled "Office move", with the article date 12 March 2027. Its '
            f'body is the paragraph "{INTRO}" with only the word "noon" in bold, followed by a bulleted list of two '
            f'items: "{STEPS[0]}" and "{STEPS[1]}".',
            check_article,
        ),
        Task(
            "wagtail-image",
            "/admin/",
            f'Upload {{uploads}}/{PHOTO} as an image titled "Rotterdam main entrance", make it the hero image of '
            'the Handbook page "Visiting the Rotterdam office", and publish that page.',
            check_image,
        ),
    ),
    install,
)
