"""Commands that run the dashboard, or list what there is."""

import os
import sys
import webbrowser
from typing import Annotated

import evenhand
from evenhand.cli import flags
from evenhand.cli.console import say, show, showing_progress
from evenhand.cli.flags import Format, flag


def demo(
    real: Annotated[bool, flag("--real", None, "Add the public data sets, where they can be had.")] = False,
    no_serve: Annotated[bool, flag("--no-serve", None, "Build the audits and stop.")] = False,
    port: flags.Port = None,
    no_browser: flags.NoBrowser = False,
    warehouse: flags.Folder = None,
) -> None:
    """Build audits of generated data, and open the dashboard."""
    from evenhand._api.demo import build_demo

    opened = evenhand.open(warehouse)
    with showing_progress():
        build_demo(opened, real=real)
    say(f"The demo is in {opened.folder}.")
    if not no_serve:
        serve(port=port, no_browser=no_browser, warehouse=warehouse)


def serve(
    host: flags.Host = "127.0.0.1",
    port: flags.Port = None,
    no_browser: flags.NoBrowser = False,
    warehouse: flags.Folder = None,
) -> None:
    """Serve the dashboard on this machine."""
    from evenhand_dashboard.server import listen
    from evenhand_warehouse.store.folder import Store

    server = listen(Store(warehouse), host, port)
    print(f"evenhand is at {server.address} (Ctrl-C stops it)", flush=True)
    if not no_browser and sys.stdout.isatty() and _has_desktop():
        webbrowser.open(server.address)
    server.run()


def _has_desktop() -> bool:
    # Without one, a text browser would take over the terminal before the server has started.
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def list_audits(warehouse: flags.Folder = None, output: flags.Output = Format.TABLE) -> None:
    """List the stored audits."""
    opened = evenhand.open(warehouse)
    audits = opened.list()
    if len(audits) or output is not Format.TABLE:
        show(audits, output)
    else:
        say(f"There are no audits in {opened.folder}. Try `evenhand demo`, or see `evenhand rank --help`.")


def models(output: flags.Output = Format.TABLE) -> None:
    """List the built-in models and their parameters."""
    listed = evenhand.models()
    if output is not Format.TABLE:
        show(listed, output)
        return
    for model in listed:
        print(f"{model['name']} ({model['kind']}): {model['description']}")
        for parameter in model["parameters"]:
            print(f"  {parameter['name'] + '=' + (parameter['default'] or ''):<20}{parameter['meaning']}")


def datasets(output: flags.Output = Format.TABLE) -> None:
    """List the public data sets that --dataset takes."""
    show(evenhand.datasets(), output)
