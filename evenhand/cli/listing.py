"""Commands that list what evenhand comes with."""

import evenhand
from evenhand.cli import flags
from evenhand.cli.console import show
from evenhand.cli.flags import Format


def models(output: flags.Output = Format.TABLE) -> None:
    """List the built-in models and their parameters."""
    listed = evenhand.models()
    if output is not Format.TABLE:
        show(listed, output)
        return
    for model in listed:
        print(f"{model['name']} ({model['command']}): {model['description']}")
        for parameter in model["parameters"]:
            print(f"  {parameter['name'] + '=' + (parameter['default'] or ''):<19} {parameter['meaning']}")


def datasets(output: flags.Output = Format.TABLE) -> None:
    """List the public data sets that --dataset takes."""
    show(evenhand.datasets(), output)
