"""Roundup: an issue tracker as a help desk (server-rendered tables and forms, pop-up pickers)."""

import re
import shutil
from pathlib import Path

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
    column,
    install_once,
    plain,
    run,
    write,
)

SEEDED = INSTALLED / "roundup"
SEED = FIXTURES / "roundup_seed.py"
TICKET = "Wi-Fi drops in the warehouse"
NOTE = "A new access point arrives on Monday."
PLACEHOLDER = f"http://{HOST}:1"  # Each instance puts its own address here.
SETTINGS = {
    "tracker_web": f"{PLACEHOLDER}/helpdesk/",
    "tracker_name": "Northwind help desk",
    "mail_domain": "northwind.example",
    "mail_host": HOST,
    "mail_debug": "mail.log",  # Mail goes to this file and is never sent.
}


def install() -> None:
    def build() -> None:
        settings = ",".join(f"{key}={value}" for key, value in SETTINGS.items())
        run([PYTHON_BIN / "roundup-admin", "-i", SEEDED, "install", "classic", "sqlite", settings])
        run([PYTHON_BIN / "python", SEED, SEEDED, USER, PASSWORD], cwd=SEEDED)

    install_once(
        SEEDED, [USER, PASSWORD, FIXTURES / "requirements.txt", SEED, str(SETTINGS)], build
    )


def start(site: Site) -> None:
    shutil.copytree(SEEDED, site.data)
    write(
        site.data / "config.ini", (SEEDED / "config.ini").read_text().replace(PLACEHOLDER, site.url)
    )
    app = "from roundup.cgi.wsgi_handler import RequestDispatcher\n\napplication = RequestDispatcher('.')\n"
    write(site.data / "helpdesk.py", app)
    command = [
        str(PYTHON_BIN / "waitress-serve"),
        f"--listen={HOST}:{site.port}",
        "--url-prefix=/helpdesk",
        "helpdesk:application",
    ]
    site.serve(command, "/helpdesk/", site.options())


def database(site: Site) -> Path:
    return site.data / "db" / "db"


def linked(site: Site, title: str, link: str, table: str, field: str) -> list[str]:
    """A field of every item that the ticket's list `link` refers to."""
    sql = f"""SELECT t.{field} FROM _issue i JOIN issue_{link} x ON x.nodeid = i.id JOIN _{table} t ON t.id = x.linkid
              WHERE i._title = ? ORDER BY t.id"""
    return column(database(site), sql, title)


def messages(site: Site, title: str) -> list[str]:
    return [
        (site.data / f"db/files/msg/0/msg{id}").read_text()
        for id in linked(site, title, "messages", "msg", "id")
    ]


def check_update(site: Site) -> Conditions:
    def value(link: str, table: str, field: str) -> list[str]:
        sql = (
            f"SELECT t.{field} FROM _issue i JOIN _{table} t ON t.id = i._{link} WHERE i._title = ?"
        )
        return column(database(site), sql, TICKET)

    return {
        "priority": value("priority", "priority", "_name") == ["critical"],
        "status": value("status", "status", "_name") == ["in-progress"],
        "assignee": value("assignedto", "user", "_username") == ["tomas"],
        "keywords": linked(site, TICKET, "keyword", "keyword", "_name") == ["hardware", "network"],
        "nosy list": {"mei", "priya"} <= set(linked(site, TICKET, "nosy", "user", "_username")),
        "note": plain(NOTE) in map(plain, messages(site, TICKET)),
    }


def check_return(site: Site) -> Conditions:
    numbers = re.findall(
        r"RMA-(\d+)", " ".join(messages(site, "Projector flickers in the mail room"))
    )
    given = re.findall(r"\d{5}", site.answer("roundup-return"))
    return {"right answer recorded": bool(given) and given == numbers[-1:]}


APP = App(
    "roundup",
    LOGIN,
    start,
    (
        Task(
            "roundup-update",
            "/helpdesk/",
            "Log in and find the ticket about Wi-Fi in the warehouse. Set its priority to critical and its status to "
            "in-progress, assign it to tomas, give it the keywords hardware and network, add mei to its nosy list "
            f'(keep who is on it), and leave the change note "{NOTE}"',
            check_update,
        ),
        Task(
            "roundup-return",
            "/helpdesk/",
            "The faulty projector in the mail room is going back to its supplier. According to its help desk ticket, "
            "what is the currently valid return (RMA) number?",
            check_return,
            question=True,
        ),
    ),
    install,
)
