"""The real server in a process of its own, and a page that knows when it has settled."""

import os
import re
import socket
import subprocess
import sys
from collections import defaultdict
from contextlib import contextmanager

# By their server's address. One that outlived its server would log the loss of a request as an error.
OPEN_PAGES = defaultdict(list)

# What waits for the server is marked, and a few quiet frames in a row cover the gaps between steps.
SETTLED = """() => new Promise((resolve) => {
    let quiet = [];
    const look = () => {
        const busy = document.querySelector("[data-dash-is-loading=true], [aria-busy=true], [data-pending]")
            || document.querySelector(".dash-graph--pending") // in the release, which a benchmark serves
            || document.querySelector("#page").textContent.includes("Loading…")
            || Object.values(window.store.getState().callbacks).some((queue) => queue.length);
        quiet = busy ? [] : [...quiet, performance.now()];
        quiet.length >= 4 ? resolve(quiet[0]) : requestAnimationFrame(look);
    };
    look();
})"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(folder, *flags, **settings):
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
        *flags,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | settings) as server:
        try:
            address = re.search(r"http://\S+", server.stdout.readline())[0]
            yield address
            for page in OPEN_PAGES.pop(address, []):
                if not page.is_closed():
                    page.close()
        finally:
            server.terminate()


def settle(page):
    """Waits until every view is drawn, and returns the page's clock at that moment."""
    page.wait_for_selector(".masthead")
    return page.wait_for_function(SETTLED).json_value()
