"""Reads the user's variables, each of which may arrive as a string. The roles' argument specs declare them."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypedDict, cast, get_type_hints
from urllib.parse import urlsplit

import yaml
from ansible.module_utils.common.validation import check_type_bool, check_type_float, check_type_list
from ansible.module_utils.common.yaml import yaml_load

from ...module_utils.errors import UserError
from . import amounts, theme
from .suggest import suggestion

PREFIXES = ("drive_", "host_", "tools_", "run_", "report_", "results_")
# Larger than the memory of a drive or a RAID card, and small enough for a disk in use.
DIRECTORY_FILE_BYTES = 4 * 2**30
VARIABLES = {
    name: option
    for path in sorted(Path(__file__).resolve().parents[3].glob("roles/*/meta/argument_specs.yml"))
    for name, option in yaml_load(path.read_bytes())["argument_specs"]["main"]["options"].items()
}


class VariableError(UserError):
    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


def _text(value: Any) -> str:
    if isinstance(value, (bool, list, dict)):
        raise ValueError(f"expected text, but found {value!r}. Put it in quotes.")
    return str(value)


def _serial(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(
            f"it was read as {value!r}, not as text, so it may not be what you typed. "
            'Quote it: "0123456" in YAML, \'"0123456"\' on a host\'s line of an INI inventory.'
        )
    if not value.strip():
        raise ValueError("it is blank. Give the drive's serial.")
    return value.strip()


def _flag(value: Any) -> bool:
    with suppress(TypeError):
        return check_type_bool(value)
    raise ValueError(f"{value!r} is neither true nor false.")


def _number(value: Any) -> float:
    number = check_type_float(str(value))
    return int(number) if number.is_integer() else number


def _within(parse: Callable[[Any], float], fits: Callable[[float], bool], allowed: str, value: Any) -> float:
    with suppress(TypeError):
        if fits(number := parse(value)):
            return number
    raise ValueError(f"{value!r} is not allowed. Give {allowed}.")


def _whole(lowest: int, highest: int, value: Any) -> int:
    if not re.fullmatch(r"[0-9]{1,20}", str(value).strip()) or not lowest <= int(value) <= highest:
        raise ValueError(f"{value!r} is not allowed. Give a whole number from {lowest} to {highest}.")
    return int(value)


def _choice(choices: list[str], value: Any) -> str:
    for choice in choices:
        if choice.lower() == str(value).strip().lower():
            return choice
    raise ValueError(f"{value!r} is not a choice. {suggestion(value, choices)}")


def _items(value: Any) -> list[Any]:
    if not isinstance(value, str):
        return value if isinstance(value, list) else [value]
    bare = re.sub(r"^\[(.*)\]$", r"\1", value.strip())
    return [item.strip().strip("'\"") for item in check_type_list(bare) if item.strip()]


def _controller_path(value: Any) -> str:
    typed = os.path.expanduser(_text(value))
    return os.path.abspath(typed if os.path.exists(typed) else os.path.expandvars(typed))


def _fetching_path(value: Any) -> str:
    path = _controller_path(value)
    if os.path.expandvars(path) != path:
        raise ValueError(
            f"Ansible would take the $ in the folder {path} for a variable when it fetches. Name another folder."
        )
    return path


def _run_id(value: Any) -> str:
    if not re.fullmatch(r"\d{8}-\d{6}-[\w.-]+", str(value).strip()):
        raise ValueError(f"{value!r} is not a run's id, such as 20260101-090000-bench1-cssd. status.yml shows it.")
    return str(value).strip()


def _bench_path(value: Any) -> str:
    if not _text(value).startswith("/") or "\0" in value:
        raise ValueError(f"{value!r} is not a full path on the bench. Start it with /.")
    return str(value)


def _fio_options(value: Any) -> dict[str, object]:
    """A table, as YAML, as JSON text, or as name=value,name=value. Its names are checked with the method."""
    if isinstance(value, str):
        try:
            value = json.loads(value)
        except ValueError:
            pairs = re.findall(r"(\w+)['\"]?\s*[=:]\s*['\"]?(.+?)['\"]?\s*(?:,\s*['\"]?(?=[a-z])|}?$)", value.strip())
            value = dict(pairs) or value
    if not isinstance(value, dict):
        raise ValueError(f"{value!r} is not a table of fio options. Write one such as {{ioengine: libaio}}.")
    return {str(name): _option_value(item) for name, item in value.items()}


def _names(value: Any) -> dict[str, str]:
    """A table, or one written as YAML or JSON text. Read so, every key stays as typed, even a serial such as 0123."""
    if isinstance(value, str):
        with suppress(yaml.YAMLError):
            value = yaml.load(value, yaml.BaseLoader)
    if not isinstance(value, dict):
        raise ValueError(f"{value!r} is not a table. Write one such as {{S4EWNX0R123456: 970 PRO 1 TB}}.")
    for known, shown in value.items():
        if not isinstance(known, str):
            raise ValueError(f"the key {known!r} was not read as text, so it may not be what you typed. Quote it.")
        if shown is None or not _text(shown).strip():
            raise ValueError(f"{known!r} has no name to show. Give one, or remove it.")
    return {known: str(shown).strip() for known, shown in value.items()}


def _methods(value: Any) -> str | list[str]:
    """A list is a queue. A file's name may have a comma in it."""
    listed = isinstance(value, str) and ("," in value or value.startswith("[")) and not os.path.exists(value)
    if not (listed or isinstance(value, list)):
        return _text(value)
    if methods := [*map(_text, _items(value))]:
        return methods
    raise ValueError("the list is empty. Name at least one method.")


def _url(value: Any) -> str:
    """It is a secret, so no message repeats it."""
    with suppress(ValueError):
        address = urlsplit(text := str(value).strip())
        if re.fullmatch("(?i:https?)://[!-~]{1,4096}", text) and address.hostname and address.port != 0:
            return text
    raise ValueError("this is no address. Give one that starts with https:// or http://, in ASCII and with no space.")


def _tables(value: Any) -> list[dict[str, Any]]:
    """As YAML or JSON text, every value stays as typed."""
    if isinstance(value, str):
        with suppress(yaml.YAMLError, RecursionError):
            value = yaml.load(value, yaml.BaseLoader)
    if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
        raise ValueError('this is no list of tables. Write one such as [{drive_serial: "A1", run_method: cssd}].')
    return value


def _option_value(value: Any) -> Any:
    word = str(value).lower()
    return int(word) if re.fullmatch("[0-9]{1,18}", word) else {"true": 1, "false": 0}.get(word, value)


_SCALES = "a number above 0 and up to 1000, such as 0.01; 1 is the method as published"
_scale = partial(_within, _number, lambda n: 0 < n <= 1000, _SCALES)
_spare = partial(_within, _number, lambda n: 0 <= n <= 90, "a percentage from 0 to 90")
_flash_spare = partial(_within, _number, lambda n: 1 <= n <= 99, "a percentage from 1 to 99, such as 14.5")
_tolerance = partial(
    _within, lambda typed: _number(str(typed).rstrip(" %")), lambda n: 0 <= n <= 1000, "a percentage from 0, such as 5"
)
_size = partial(_within, amounts.size, lambda n: n >= 512, "a size of at least one block, such as 256MiB")
_unit = partial(_within, amounts.size, lambda n: 0 < n <= 2**22 and not n % 4096, "a multiple of 4KiB up to 4MiB")
_timeout = partial(_within, amounts.seconds, lambda n: n >= 1, "a time of at least 1s, such as 10min")


class Settings(TypedDict):
    """A variable is annotated with its reader, where the type and choices in its argument spec are not enough."""

    drive_serial: Annotated[str | None, _serial]
    drive_namespace: Annotated[int | None, partial(_whole, 1, 2**32 - 2)]
    drive_path: Annotated[str | None, _bench_path]
    drive_directory: Annotated[str | None, _bench_path]
    drive_size: Annotated[int | None, _size]
    drive_read_only: bool
    drive_allow_data_loss: bool
    drive_name: str | None
    drive_purge: str
    drive_indirection_unit: Annotated[int | None, _unit]
    drive_spare_pct: Annotated[float, _spare]
    host_tune: bool
    host_accept: list[str]
    host_reboot_ok: bool
    host_state: str
    tools_fio: str | None
    # Once `queue.read` has seen these two, the first is no list, and each table of the second is Settings.
    run_method: Annotated[Any, _methods]
    run_queue: Annotated[list[Any], _tables]
    run_notify_url: Annotated[str | None, _url]
    run_save_method: Annotated[str | None, _controller_path]
    run_only: list[str]
    run_skip: list[str]
    run_time_scale: Annotated[float, _scale]
    run_size_scale: Annotated[float, _scale]
    run_fio_options: Annotated[dict[str, int | float | str], _fio_options]
    run_sprandom_spare_pct: Annotated[float | None, _flash_spare]
    run_notes: str | None
    run_seed: Annotated[int | None, partial(_whole, 0, 2**63 - 1)]
    run_restart: bool
    run_resume: Annotated[str | None, _run_id]
    run_give_up: Annotated[str | None, _run_id]
    run_hang_timeout: Annotated[float, _timeout]
    run_state_dir: Annotated[str | None, _bench_path]
    run_from: Annotated[str | None, _controller_path]
    results_dir: Annotated[str, _fetching_path]
    report_runs: Annotated[list[str], _controller_path]
    report_dir: Annotated[str | None, _controller_path]
    report_highlight: str | None
    report_units: str
    report_title: str | None
    report_names: Annotated[dict[str, str], _names]
    report_drives: list[str]
    report_latest: bool
    report_baseline: Annotated[str | None, _controller_path]
    report_tolerance_pct: Annotated[float | None, _tolerance]
    report_redact: bool
    report_live: bool
    report_theme: Annotated[object, theme.checked]
    become: bool
    # Even a run on one bench then ends with a second report, in report_dir.
    gated_or_redacted: bool
    # Its place in a queue, from 1.
    entry: int | None


_HINTS = get_type_hints(Settings, include_extras=True)


def read_one(name: str, value: Any, origin: str = "") -> Any:
    option = VARIABLES[name]
    by_type = _flag if option["type"] == "bool" else _text
    by_spec = partial(_choice, option["choices"]) if "choices" in option else by_type
    (reader,) = getattr(_HINTS[name], "__metadata__", [by_spec])
    value = option.get("default") if value is None or value == "" else value
    try:
        if option["type"] == "list" and option["elements"] != "dict":
            return list(dict.fromkeys(map(reader, _items(value))))
        return None if value is None else reader(value)
    except ValueError as error:
        raise VariableError(name, f"{origin}{name}: {error}") from None


def require_baseline(baseline: str | None, tolerance_pct: float | None) -> None:
    if tolerance_pct is not None and not baseline:
        raise UserError("report_tolerance_pct is how much worse than a baseline a run may be. Set report_baseline too.")


def _require_one_target(settings: Mapping[str, Any]) -> None:
    if settings["drive_path"] and settings["drive_serial"]:
        raise UserError("Both drive_serial and drive_path are set, and they may name different disks. Remove one.")
    if settings["drive_directory"] and settings["drive_read_only"]:
        raise UserError(
            "drive_directory writes a file of its own, so it does not go with drive_read_only. To write nothing, "
            "remove drive_directory and name the drive in drive_serial."
        )
    for other in ("drive_serial", "drive_namespace", "drive_path"):
        if settings["drive_directory"] and settings[other]:
            raise UserError(
                f"Both drive_directory and {other} are set, and a run has one target. To test in the folder, remove "
                f"{other}, or empty it with -e {other}=."
            )
    if settings["drive_size"] and settings["drive_read_only"]:
        raise UserError(
            "drive_size is the size of a file to create, and drive_read_only creates none. Remove drive_size."
        )
    if settings["drive_size"] and not (settings["drive_path"] or settings["drive_directory"]):
        raise UserError(
            "drive_size is the size of a scratch file, so it needs drive_path or drive_directory. To use less of a "
            "drive, set drive_spare_pct."
        )


def require_known(names: Iterable[str]) -> None:
    for name in names:
        if name not in VARIABLES:
            fix = f"{suggestion(name, VARIABLES)} If it is your own, rename it."
            raise VariableError(name, f"{name} is not a variable of ssdlab.bench. {fix}")


def read(given: Mapping[str, Any]) -> Settings:
    """Every variable, typed and with its default."""
    require_known(given)
    settings = {name: read_one(name, given.get(name)) for name in VARIABLES}
    _require_one_target(settings)
    path, folder = settings["drive_path"], settings["drive_directory"]
    if folder:
        settings["drive_size"] = settings["drive_size"] or DIRECTORY_FILE_BYTES
    if settings["run_sprandom_spare_pct"] and settings["drive_directory"]:
        raise UserError("run_sprandom_spare_pct lays out a whole drive, which drive_directory is not. Unset it.")
    require_baseline(settings["report_baseline"], settings["report_tolerance_pct"])
    if settings["run_resume"] and settings["run_give_up"]:
        raise UserError("Both run_resume and run_give_up are set. Remove one.")
    if settings["run_resume"] or settings["run_give_up"]:
        # Such a command may be pasted long after it was printed, when the drive holds other data.
        settings |= {"drive_allow_data_loss": False, "run_restart": False}
    if settings["host_tune"] is None:
        settings["host_tune"] = not (path or folder or settings["drive_read_only"])
    # A file needs no root, so that anyone can rehearse, or test in a folder.
    is_file = folder or (path and not re.match("/dev/(?!shm/)", os.path.normpath(path)))
    settings["become"] = settings["host_tune"] or not is_file
    settings["gated_or_redacted"] = bool(settings["report_baseline"] or settings["report_redact"])
    return cast(Settings, settings | {"entry": None})
