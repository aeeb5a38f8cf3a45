"""Finds Chromium. Run as a script, it installs Debian's as root, and otherwise Playwright's own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

SHELL = "chromium-headless-shell"  # It has no windows, which cost a second of CPU time in each test.


def find(playwright):
    own = playwright.chromium.executable_path
    found = next(filter(None, map(shutil.which, (SHELL, "chromium", "chromium-browser"))), None)
    return found or (own if Path(own).exists() else None)


def require_chromium(playwright):
    if not (found := find(playwright)):
        reason = "needs Chromium: run `make .venv/chromium`, or put chromium on the PATH"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return found


def install():
    ways = [[[sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]]]
    if os.geteuid() == 0 and shutil.which("apt-get"):
        apt = ["apt-get", "-qq", "-o", "DPkg::Lock::Timeout=120"]
        ways.insert(0, [[*apt, "update"], [*apt, "install", "-y", "--no-install-recommends", SHELL]])
    return any(all(subprocess.run(command).returncode == 0 for command in way) for way in ways)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        present = find(playwright)
    if not (present or install()):
        sys.exit("Chromium could not be installed, so the page cannot be tested in a browser.")
