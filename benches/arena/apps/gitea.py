"""Gitea: a code forge (Go templates, Fomantic UI dropdowns, Vue, Monaco)."""

import base64
import json
import os
import pwd
import shutil
import tempfile
import urllib.request
from itertools import product
from pathlib import Path
from typing import Any

from .core import (
    HOST,
    HTTP,
    INSTALLED,
    LOGIN,
    PASSWORD,
    USER,
    App,
    ArenaError,
    Conditions,
    Site,
    Task,
    column,
    install_once,
    plain,
    run,
    write,
)

PACKAGE = "gitea=1.25.5"
PREFIX = INSTALLED / "gitea"
REPO = "northwind/storefront"
ISSUE = "Invoice PDF shows the wrong VAT total"
COMMENT = "Reproduced on staging with order 48213."
BRANCH = "raise-free-shipping"
PULL_TITLE = "Raise the free shipping threshold"
SHIPPING = """\
currency: EUR
domestic:
  flat_rate: 4.90
  free_above: 50
international:
  flat_rate: 14.50
  free_above: 150
"""
CONFIG = """\
APP_NAME = Northwind Git
RUN_MODE = prod
[server]
HTTP_ADDR = {host}
HTTP_PORT = {port}
ROOT_URL = http://{host}:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {data}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 10000
[repository]
ROOT = {data}/repositories
[security]
INSTALL_LOCK = true
[session]
COOKIE_NAME = gitea_{port}
[service]
DISABLE_REGISTRATION = true
[openid]
ENABLE_OPENID_SIGNIN = false
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[mirror]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
"""


def install() -> None:
    command = ["micromamba", "create", "-q", "-y", "-p", str(PREFIX), "-c", "conda-forge", PACKAGE]
    install_once(PREFIX, [PACKAGE], lambda: run(command))


def account() -> pwd.struct_passwd | None:
    """Gitea does not run as root, so root runs it as nobody."""
    return pwd.getpwnam("nobody") if os.geteuid() == 0 else None


def start(site: Site) -> None:
    # The cache may be closed to the user nobody, so the program and its data go in a temporary folder.
    data = Path(tempfile.mkdtemp(prefix="ace-arena-gitea-"))
    site.data.symlink_to(data)
    write(data / "app.ini", CONFIG.format(host=HOST, port=site.port, data=data))
    if owner := account():
        for path in (data, data / "app.ini"):
            os.chown(path, owner.pw_uid, owner.pw_gid)
    try:
        os.link(PREFIX / "bin" / "gitea", data / "gitea")
    except OSError:
        shutil.copy(PREFIX / "bin" / "gitea", data / "gitea")
    gitea = [str(data / "gitea"), "--work-path", str(data), "--config", str(data / "app.ini")]
    options = site.options(owner)
    site.serve([*gitea, "web"], "/api/healthz", options)
    admin = [
        "--username",
        "setup",
        "--email",
        "setup@northwind.example",
        "--admin",
        "--random-password",
    ]
    created = run(
        [
            *gitea,
            "admin",
            "user",
            "create",
            *admin,
            "--must-change-password=false",
            "--access-token",
        ],
        **options,
    )
    seed(site, token=created.partition("Access token was successfully created...")[2].split()[0])


def seed(site: Site, token: str) -> None:
    def api(method: str, path: str, actor: str = "setup", **body: object) -> Any:
        headers = {
            "Authorization": f"token {token}",
            "Content-Type": "application/json",
            "Sudo": actor,
        }
        request = urllib.request.Request(
            f"{site.url}/api/v1{path}", json.dumps(body).encode(), headers, method=method
        )
        with HTTP.open(request, timeout=60) as response:
            return json.loads(response.read() or "null")

    people = {
        USER: "Dana Whitfield",
        "marco": "Marco Bellini",
        "priya": "Priya Raman",
        "tomas": "Tomas Novak",
    }
    for login, name in people.items():
        email = f"{login}@northwind.example"
        api(
            "POST",
            "/admin/users",
            username=login,
            full_name=name,
            email=email,
            password=PASSWORD,
            must_change_password=False,
        )
    api("POST", "/orgs", username="northwind")
    api(
        "POST",
        "/orgs/northwind/repos",
        name="storefront",
        description="The Northwind web shop",
        default_branch="main",
    )
    repo = f"/repos/{REPO}"
    for login in people:
        api("PUT", f"{repo}/collaborators/{login}", permission="write")
    files = {
        "README.md": "# Storefront\n\nThe Northwind web shop. Settings are in `config/`.\n",
        "config/shipping.yaml": SHIPPING,
        "config/payments.yaml": "providers:\n  - card\n  - invoice\n",
        "docs/releasing.md": "# Releasing\n\nTag main, then deploy.\n",
    }
    changes = [
        {"operation": "create", "path": p, "content": base64.b64encode(t.encode()).decode()}
        for p, t in files.items()
    ]
    api(
        "POST", f"{repo}/contents", "marco", files=changes, message="Add settings and documentation"
    )
    colours = {
        "billing": "fbca04",
        "bug": "ee0701",
        "design": "5319e7",
        "enhancement": "84b6eb",
        "needs-triage": "cccccc",
    }
    labels = {
        name: api("POST", f"{repo}/labels", name=name, color=f"#{rgb}")["id"]
        for name, rgb in colours.items()
    }
    for milestone in ("Release 2.3", "Release 2.4", "Backlog"):
        api("POST", f"{repo}/milestones", title=milestone)
    faults = (
        "loads slowly",
        "is cut off on phones",
        "lacks a German translation",
        "uses the old logo",
        "has no print view",
    )
    areas = (
        "Checkout page",
        "Invoice PDF",
        "Order history",
        "Product search",
        "Wish list",
        "Returns form",
    )
    titles = [f"{area} {fault}" for fault, area in product(faults, areas)]
    titles.insert(6, ISSUE)
    for number, title in enumerate(titles):
        author, body = (
            ("marco", "tomas", "priya")[number % 3],
            f"Reported through customer support, case {7100 + 13 * number}.",
        )
        api(
            "POST",
            f"{repo}/issues",
            author,
            title=title,
            body=body,
            labels=[labels["needs-triage"]],
        )


def check_triage(site: Site) -> Conditions:
    def values(select: str) -> list[str]:
        return sorted(column(site.data / "gitea.db", f"{select} AND i.name = ?", ISSUE))

    labels = values(
        "SELECT l.name FROM issue i, issue_label x, label l WHERE x.issue_id = i.id AND l.id = x.label_id"
    )
    people = values(
        "SELECT u.name FROM issue i, issue_assignees x, user u WHERE x.issue_id = i.id AND u.id = x.assignee_id"
    )
    milestones = values("SELECT m.name FROM issue i, milestone m WHERE m.id = i.milestone_id")
    comments = values(
        "SELECT c.content FROM issue i, comment c WHERE c.issue_id = i.id AND c.type = 0"
    )
    return {
        "labels": labels == ["billing", "bug"],
        "assignee": people == ["priya"],
        "milestone": milestones == ["Release 2.4"],
        "comment": plain(COMMENT) in map(plain, comments),
        "still open": bool(values("SELECT i.name FROM issue i WHERE NOT i.is_closed")),
    }


def check_pull_request(site: Site) -> Conditions:
    def shipping(branch: str) -> list[str]:
        command = [
            "git",
            f"--git-dir=repositories/{REPO}.git",
            "show",
            f"{branch}:config/shipping.yaml",
        ]
        try:
            return run(command, **site.options(account())).rstrip().splitlines()
        except ArenaError:
            return []

    titles = column(
        site.data / "gitea.db",
        """SELECT i.name FROM pull_request p JOIN issue i ON i.id = p.issue_id
           WHERE p.head_branch = ? AND p.base_branch = 'main' AND NOT i.is_closed""",
        BRANCH,
    )
    return {
        "file changed on the branch": shipping(BRANCH)
        == SHIPPING.replace("above: 50", "above: 65").splitlines(),
        "main unchanged": shipping("main") == SHIPPING.splitlines(),
        "open pull request with the title": plain(PULL_TITLE) in map(plain, titles),
    }


APP = App(
    "gitea",
    LOGIN,
    start,
    (
        Task(
            "gitea-triage",
            f"/{REPO}",
            "Sign in and find the issue about a wrong VAT total. Replace its label needs-triage with the labels "
            f'bug and billing, assign it to Priya Raman, put it in the milestone Release 2.4, and comment "{COMMENT}"',
            check_triage,
        ),
        Task(
            "gitea-pull-request",
            f"/{REPO}",
            "Sign in. In config/shipping.yaml, change the domestic free_above from 50 to 65 and nothing else. Commit "
            f'that to a new branch named {BRANCH} and open a pull request into main titled "{PULL_TITLE}". '
            "Do not merge it.",
            check_pull_request,
        ),
    ),
    install,
)
