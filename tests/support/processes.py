"""Servers as child processes, and a browser."""

import contextlib
import os
import re
import subprocess
import time

import psutil
from playwright.sync_api import sync_playwright

from tests.support.homes import COMMAND
from tests.support.needs import program

TOKEN = "a token for tests"
ADMIN_TOKEN = "the token of an operator"
BROWSER_FLAGS = (
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
)


@contextlib.contextmanager
def running(command, **options):
    process = subprocess.Popen(list(map(str, command)), **options)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(60)
        finally:
            process.kill()


@contextlib.contextmanager
def serving(site, admin_token=ADMIN_TOKEN, *, publish=False):
    """Yields the process of `serve`, and its address."""
    environment = os.environ | {"BENCHLEDGER_UPLOAD_TOKEN": TOKEN}
    environment["BENCHLEDGER_ADMIN_TOKEN"] = admin_token
    log = site.root.with_name("serve.log")
    command = [COMMAND, "--home", site.root, "serve", "--port", "0", *["--publish"] * publish]
    with log.open("w") as stderr, running(command, env=environment, stderr=stderr) as process:
        yield process, wait_for(lambda: re.search(r"http://\S+", log.read_text()))[0]


def kill_with_its_children(process):
    family = psutil.Process(process.pid)
    for member in (family, *family.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            member.kill()


def wait_for(condition, timeout_s=600):
    deadline = time.monotonic() + timeout_s
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if value := condition():
                return value
        time.sleep(0.1)
    raise TimeoutError


@contextlib.contextmanager
def browser_page(allowed_prefix, **viewport):
    """A page that can load nothing else. `page.faults` lists console errors and other requests."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program("chromium"), args=BROWSER_FLAGS
        )
        page = browser.new_page(viewport={"width": 1280, "height": 900} | viewport)
        page.faults = []

        def refuse(route):
            page.faults.append(route.request.url)
            route.abort()

        page.route(lambda url: not url.startswith(allowed_prefix), refuse)
        page.on(
            "console",
            lambda each: each.type in ("error", "warning") and page.faults.append(each.text),
        )
        page.on("pageerror", lambda error: page.faults.append(str(error)))
        page.on("dialog", lambda dialog: (page.faults.append("a dialog opened"), dialog.dismiss()))
        yield page
        browser.close()
