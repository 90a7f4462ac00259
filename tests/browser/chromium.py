"""Finds a Chrome or Chromium for the browser tests. Run as a program, it gets one if it must."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
MAC = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
NONE_FOUND = "no Chrome or Chromium was found: install one, or name it in EVENHAND_BROWSER"


def find(playwright):
    candidates = [os.environ.get("EVENHAND_BROWSER"), *map(shutil.which, NAMES), MAC]
    candidates.append(playwright.chromium.executable_path)
    return next((path for path in candidates if path and Path(path).exists()), None)


def launch(playwright, path):
    return playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


if __name__ == "__main__":
    with sync_playwright() as playwright:
        if not find(playwright):
            print("Asking Playwright for a Chromium", flush=True)
            command = [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"]
            if subprocess.run(command, capture_output=True).returncode:
                print(f"The browser tests will be skipped, since {NONE_FOUND}.")
