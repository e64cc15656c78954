"""Sign-in in front of everything that the server serves: pages, sockets, uploads and downloads."""

import asyncio
import hmac
from urllib.parse import quote, unquote, urlencode

import streamlit as st
from itsdangerous import BadData, URLSafeTimedSerializer
from jinja2 import Environment, PackageLoader
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from ssal_core.ui import access

USER_HEADER = "x-ssal-user"
OPEN_PATHS = ("/sign-in", "/_stcore/health")
# Under OIDC the app itself must load, to send people to their provider. These hold users' data.
DATA_PATHS = ("/media", "/_stcore/upload_file")


def routes() -> list[BaseRoute]:
    if access.uses_oidc():
        return [Route("/sign-in", _accept_pass)]
    return [Route("/sign-in", _form, methods=["GET", "POST"])]


def middleware() -> list[Middleware]:
    cookie = Middleware(SessionMiddleware, secret_key=_key(), session_cookie="ssal_session")
    return [cookie, Middleware(SignedInOnly)]


class SignedInOnly:
    def __init__(self, app: ASGIApp) -> None:
        self.app, self.oidc = app, access.uses_oidc()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request, path = HTTPConnection(scope), scope["path"]
        name = request.session.get("name", "")
        MutableHeaders(scope=scope)[USER_HEADER] = quote(name)
        if name or (not path.startswith(DATA_PATHS) if self.oidc else path in OPEN_PATHS):
            return await self.app(scope, receive, send)
        if self.oidc or "text/html" not in request.headers.get("accept", ""):
            return await refuse(scope, receive, send)
        back = urlencode({"next": f"{path}?{request.url.query}".rstrip("?")})
        return await RedirectResponse(f"/sign-in?{back}")(scope, receive, send)


async def refuse(scope: Scope, receive: Receive, send: Send) -> None:
    socket = scope["type"] == "websocket"
    response = WebSocketClose(1008) if socket else PlainTextResponse("Not allowed.", 403)
    await response(scope, receive, send)


def signed_in_name() -> str:
    """Who is at this page. Under OIDC, the page stops here until the provider says."""
    if not access.uses_oidc():
        if not (name := unquote(st.context.headers.get(USER_HEADER, ""))):
            st.error("Reload this page to sign in.")
            st.stop()
        return name
    if not st.user.is_logged_in:
        st.title("SSAL Labeler")
        st.button("Sign in", type="primary", on_click=st.login)
        st.stop()
    email = str(st.user.get("email") or "")
    if not access.user_is_allowed(email) or st.user.get("email_verified") is False:
        st.error("This account may not use this server. Ask whoever runs it to add you.")
        st.button("Sign in with another account", on_click=st.logout)
        st.stop()
    # Hands the browser a short-lived pass, which it trades for the cookie that opens downloads.
    if "pass" not in st.session_state:
        st.session_state["pass"] = URLSafeTimedSerializer(_key()).dumps(email)
    with st.container(key="pass"):
        st.html(f'<img src="/sign-in?pass={st.session_state["pass"]}" alt="">')
    return email


async def _form(request: Request) -> Response:
    name, problem = "", ""
    if request.method == "POST":
        form = await request.form(max_files=0)
        name = " ".join(str(form.get("name", "")).split())[:60]
        if not hmac.compare_digest(str(form.get("secret", "")).encode(), _key().encode()):
            await asyncio.sleep(1)
            problem = "That is not the team's secret."
        elif not name:
            problem = "Give your name: it is saved with each of your answers."
        else:
            request.session["name"] = name
            back = request.query_params.get("next", "").lstrip("/\\")
            return RedirectResponse(f"/{back}", 303)
    page = Environment(loader=PackageLoader("ssal_core.ui", "static"), autoescape=True)
    html = page.get_template("sign_in.html").render(name=name, problem=problem)
    return HTMLResponse(html, 403 if problem else 200)


async def _accept_pass(request: Request) -> Response:
    try:
        token = request.query_params.get("pass", "")
        request.session["name"] = URLSafeTimedSerializer(_key()).loads(token, max_age=60)
    except BadData:
        return Response(status_code=204 if request.session.get("name") else 403)
    return Response(status_code=204)


def _key() -> str:
    return (
        str(st.secrets["auth"]["cookie_secret"]) if access.uses_oidc() else access.shared_secret()
    )
