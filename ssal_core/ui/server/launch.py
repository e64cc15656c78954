"""Start the app's server in this process, wherever the package is installed."""

import ctypes
import os
import platform
import shlex
import shutil
import socket
import sys
import sysconfig
from pathlib import Path

from ssal_core.errors import SsalError
from ssal_core.ui.server import access

PACKAGE = Path(__file__).parents[2]
LOOPBACK = ["localhost", "127.0.0.1"]
M_ARENA_MAX = -8  # from malloc.h


def share_one_heap() -> None:
    """Call before threads start. With a heap for each, what one frees is lost to the others."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def command() -> str:
    """What to type for `ssal` in another terminal, where this environment is not activated."""
    if script := shutil.which("ssal", path=sysconfig.get_path("scripts")):
        return shlex.quote(script)
    # Started from a clone that was never installed.
    return shlex.join(
        ["env", f"PYTHONPATH={PACKAGE.parent}", sys.executable, "-m", "ssal_core.cli"]
    )


def check(host: str, port: int | None, names: list[str]) -> list[str]:
    """The Host headers to accept. Fails early on what would stop the server later."""
    # A sign-in cookie is tied to one host name, so beyond loopback any name is safe by default.
    hosts = [*LOOPBACK, *names, *([host] if access.is_loopback(host) or names else ["*"])]
    # Looking for OIDC makes Streamlit read its settings early and complain, so look only if needed.
    needs_oidc = not (access.shared_secret() or all(map(access.is_loopback, hosts)))
    access.check_exposure(host, hosts, needs_oidc and access.uses_oidc())
    if port is not None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno else error
            raise SsalError(f"Cannot listen on {host}, port {port}: {cause}.") from error
    return hosts


def serve(project: Path, host: str, port: int | None, hosts: list[str], browser: bool) -> None:
    from streamlit.web.cli import main

    os.environ["SSAL_PROJECT"] = str(project)
    os.environ["SSAL_OPEN_BROWSER"] = "1" if browser else ""
    in_wheel = PACKAGE / "_app" / "app.py"
    script = in_wheel if in_wheel.exists() else PACKAGE.parent / "app.py"
    flags = [f"--server.address={host}", "--server.headless=true"]
    if host not in (*LOOPBACK, "0.0.0.0", "::"):
        flags.append(f"--browser.serverAddress={access.in_url(host)}")
    flags += [f"--server.allowedHosts={name}" for name in hosts]
    flags += [] if port is None else [f"--server.port={port}"]
    main(["run", str(script), *flags], prog_name="streamlit")
