"""The user's variables, as a task has them."""

from typing import Any

from ansible.errors import AnsibleError
from ansible.utils.vars import load_extra_vars

from ...module_utils.errors import UserError
from ..vocabulary import queue, settings
from ..vocabulary.settings import Settings
from . import command_line, origins
from .action_base import Action, Json, plain


def read(action: Action, task_vars: Json) -> Settings:
    typed = [name for name in load_extra_vars(action._loader) if name.startswith(settings.PREFIXES)]
    names = [*typed, *filter(origins.meant_for_us, task_vars)]
    given = {name: _value(action, name, task_vars) if name in settings.VARIABLES else None for name in names}
    try:
        return queue.read(given, plain(task_vars.get("__ssdlab_method")))
    except settings.VariableError as error:
        sources = plain(task_vars.get("ansible_inventory_sources", []))
        raise UserError(("-e " if error.name in typed else origins.where(error.name, sources)) + str(error)) from None


def without_secrets(own: Settings) -> Settings:
    """Ansible prints a task's result with -v, so the address is in none. It is read again where it is sent."""
    entries = [*map(without_secrets, own["run_queue"])]
    return own | {"run_notify_url": own["run_notify_url"] and command_line.HIDDEN, "run_queue": entries}


def notify_urls(action: Action, task_vars: Json, runs: list[Settings]) -> list[str | None]:
    if not any(run.get("run_notify_url") for run in runs):
        return [None] * len(runs)
    own = read(action, task_vars)
    return [(own["run_queue"][run["entry"] - 1] if run["entry"] else own)["run_notify_url"] for run in runs]


def _value(action: Action, name: str, task_vars: Json) -> Any:
    try:
        return plain(action._templar.template(task_vars[name]))
    except AnsibleError as error:
        raise UserError(
            f"{name} was taken for a template, and is not one ({command_line.without_addresses(str(error))}). "
            "Mark it !unsafe to keep it as typed."
        ) from None
