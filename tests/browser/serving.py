"""The real server in a process of its own, and a page that knows when it has settled."""

import re
import subprocess
import sys
from contextlib import contextmanager

# Dash marks what is waiting for the server; a few quiet frames in a row cover the gaps between steps.
SETTLED = """() => new Promise((resolve) => {
    let quiet = 0;
    const look = () => {
        const busy = document.querySelector("[data-dash-is-loading=true], .dash-graph--pending")
            || document.body.innerText.includes("Loading…")
            || Object.values(window.store.getState().callbacks).some((queue) => queue.length);
        quiet = busy ? 0 : quiet + 1;
        quiet >= 4 ? resolve(true) : requestAnimationFrame(look);
    };
    look();
})"""


@contextmanager
def serving(folder):
    command = [
        sys.executable,
        "-m",
        "evenhand",
        "serve",
        "--port",
        "0",
        "--no-browser",
        "--warehouse",
        folder,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def settle(page):
    page.wait_for_selector(".masthead")
    page.wait_for_function(SETTLED)
