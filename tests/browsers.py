"""Chromium for tests of pages, and for the picture in the manual."""

import shutil
from contextlib import contextmanager

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    options = {"executable_path": CHROMIUM, "args": _QUIET}
    with sync_playwright() as driver, driver.chromium.launch(**options) as browser:
        yield browser
