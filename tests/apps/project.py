"""A Django project: the stock admin over a hundred sample users, and the static applications."""

import json
import secrets
from pathlib import Path
from wsgiref.simple_server import WSGIServer

import django
from django.conf import settings
from django.contrib import auth
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.core.wsgi import get_wsgi_application
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.urls import URLPattern, URLResolver, path
from django.views.static import serve

ADMIN_PASSWORD = "sample-password"
TODOS = ["Buy milk", "Water the plants", "Book a table", "Return the parcel", "Pay the rent"]

urlpatterns: list[URLPattern | URLResolver] = []


def create_server(apps: Path, database: Path) -> WSGIServer:
    configure(database)
    call_command("migrate", verbosity=0)
    add_users()
    add_routes(apps)
    ThreadedWSGIServer.request_queue_size = 128
    server: WSGIServer = ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler)
    server.set_app(StaticFilesHandler(get_wsgi_application()))
    return server


def configure(database: Path) -> None:
    contrib = ["admin", "auth", "contenttypes", "sessions", "messages", "staticfiles"]
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
    settings.configure(
        ALLOWED_HOSTS=["127.0.0.1", "localhost"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database}},
        INSTALLED_APPS=[f"django.contrib.{name}" for name in contrib],
        LOGGING={
            "version": 1,
            "loggers": {"django": {"level": "ERROR"}, "django.server": {"level": "ERROR"}},
        },
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        # A slow hash would only add to the time of every task that logs in.
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        ROOT_URLCONF=__name__,
        SECRET_KEY=secrets.token_hex(),
        STATIC_URL="/static/",
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
    )
    django.setup()


def add_users() -> None:
    from django.contrib.auth.models import User  # exists only after django.setup()

    User.objects.create_superuser("admin", "admin@example.com", ADMIN_PASSWORD)
    User.objects.bulk_create(
        User(
            username=f"user{n:03}",
            email=f"user{n:03}@example.com",
            first_name=f"First{n}",
            last_name=f"Last{n}",
            is_staff=n % 10 == 0,
        )
        for n in range(1, 100)
    )


def add_routes(apps: Path) -> None:
    from django.contrib import admin  # its site exists only after django.setup()

    folders = {
        "npm": apps / "node_modules",
        "bundles": apps / "bundles",
        "debian": apps / "debian",
        "pages": Path(__file__).parent / "pages",
    }
    urlpatterns.extend(
        [
            path("admin/", admin.site.urls),
            path("as-admin/<path:page>", as_admin),
            path("todomvc-with-items", todomvc_with_items),
            path("miniwob/<path:page>", miniwob, {"root": apps / "python/miniwob/html"}),
            *(
                path(f"{name}/<path:path>", serve, {"document_root": root})
                for name, root in folders.items()
            ),
        ]
    )


def as_admin(request: HttpRequest, page: str) -> HttpResponse:
    """Logs in, and goes on to the page."""
    auth.login(request, auth.get_user_model().objects.get(username="admin"))
    return HttpResponseRedirect(f"/{page}")


def todomvc_with_items(_: HttpRequest) -> HttpResponse:
    todos = [{"id": str(n), "title": title, "completed": False} for n, title in enumerate(TODOS)]
    return HttpResponse(
        f"<script>localStorage['react-todos'] = JSON.stringify({json.dumps(todos)});"
        "location.replace('/npm/todomvc/examples/react/index.html')</script>"
    )


def miniwob(request: HttpRequest, page: str, root: Path) -> HttpResponseBase:
    """With `?seed=N`, starts that episode, with ten minutes for it in place of ten seconds."""
    response = serve(request, page, document_root=str(root))
    if "seed" not in request.GET:
        return response
    start = (
        "<script>addEventListener('load', () => setTimeout(() => {"
        f"Math.seedrandom('{int(request.GET['seed'])}'); core.EPISODE_MAX_TIME = 600000;"
        "core.startEpisodeReal()}))</script>"
    )
    return HttpResponse(response.getvalue() + start.encode())
