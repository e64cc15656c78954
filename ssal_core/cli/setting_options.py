"""A command-line option for each setting of the loop."""

import functools
from collections.abc import Callable
from typing import Any

import click

from ssal_core.cli.common import Command
from ssal_core.learning.setting_specs import SETTINGS
from ssal_core.learning.settings import Settings


def setting_options(*names: str) -> Callable[[Command], Command]:
    """Add these settings as options, and pass on those that were given as `changes`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def wrapped(**given: Any) -> None:
            values = {name: given.pop(name) for name in names}
            changes = {name: value for name, value in values.items() if value is not None}
            if changes.keys() & {"window", "overlap"}:
                changes.setdefault("learner", "windows")  # only its questions have a size to set
            command(changes=changes, **given)

        return functools.reduce(lambda inner, name: _option(name)(inner), names[::-1], wrapped)

    return decorate


def _option(name: str) -> Callable[[Any], Any]:
    setting, kind = SETTINGS[name], type(getattr(Settings, name))
    flag = "set" if name == "feature_set" else name.replace("_", "-")
    if kind is bool:
        return click.option(f"--{flag}/--no-{flag}", name, default=None, help=setting.help)
    choices = click.Choice(list(setting.choices)) if setting.choices else kind
    return click.option(f"--{flag}", name, type=choices, help=setting.help)
