"""Who may reach the app, and which of the server's files they may open."""

import os
from fnmatch import fnmatchcase
from ipaddress import ip_address
from pathlib import Path

import streamlit as st

from ssal_core.errors import SsalError

SHORTEST_SECRET = 12


def shared_secret() -> str:
    return os.environ.get("SSAL_SECRET", "")


def uses_oidc() -> bool:
    return st.secrets.load_if_toml_exists() and "auth" in st.secrets


def uses_shared_secret() -> bool:
    return bool(shared_secret()) and not uses_oidc()


def needs_sign_in() -> bool:
    return uses_oidc() or bool(shared_secret())


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def in_url(host: str) -> str:
    """An IPv6 address has brackets in a URL and in the Host header."""
    return f"[{host}]" if ":" in host else host


def check_exposure(address: str, hosts: list[str], oidc: bool) -> None:
    """Refuse a set-up that would let strangers in."""
    if oidc:
        if not os.environ.get("SSAL_ALLOWED_USERS"):
            raise SsalError("OIDC needs SSAL_ALLOWED_USERS: who may enter, such as *@example.com.")
    elif shared_secret():
        if len(shared_secret()) < SHORTEST_SECRET:
            raise SsalError(f"SSAL_SECRET must have at least {SHORTEST_SECRET} characters.")
    elif not (hosts and all(map(is_loopback, [address, *hosts]))):
        raise SsalError(
            "Serving beyond this machine needs sign-in: set SSAL_SECRET, or configure OIDC."
        )


def user_is_allowed(email: str) -> bool:
    patterns = os.environ.get("SSAL_ALLOWED_USERS", "").lower().split(",")
    return bool(email) and any(fnmatchcase(email.lower(), each.strip()) for each in patterns)


def data_root() -> Path | None:
    root = os.environ.get("SSAL_DATA_ROOT")
    return Path(root).expanduser().resolve() if root else None


def server_path(typed: str) -> Path:
    """A path typed into a page. Signed-in users are kept to the configured data folder."""
    typed = typed.strip().strip("\"'")
    if not needs_sign_in():
        return Path(typed)
    root = data_root()
    if root is None:
        raise SsalError("This server has no data folder to open paths in. Upload the files.")
    path = (root / typed).resolve()
    if not path.is_relative_to(root):
        raise SsalError("That path is outside this server's data folder.")
    return path
