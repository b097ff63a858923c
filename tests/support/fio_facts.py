"""Asks fio for the aliases, types, choices and ranges of its options: python -m support.fio_facts FIO"""

import json
import re
import subprocess
import sys

from ansible_collections.ssdlab.bench.plugins.plugin_utils.method.job import options, policy

_TYPES = {
    "integer": "number",
    "string with possible": "number",
    "string with time": "time",
    "bool": "flag",
    "empty": "switch",
}


def of_all(fio):
    passed = {name: _of(fio, f"--cmdhelp={name}") for name in policy.PASSED}
    for engine in policy.ENGINES:
        listed = re.findall(r"^\s*(\w+)\s*:", _said(fio, f"--enghelp={engine}"), re.MULTILINE)
        for name in filter(listed.__contains__, policy.PASSED_WITH_ENGINE):
            passed.setdefault(name, _of(fio, f"--enghelp={engine},{name}") | {"engines": []})["engines"].append(engine)
    others = {name: _of(fio, f"--cmdhelp={name}") for name in (*policy.OF_THE_TARGET, *policy.OF_THE_OUTPUT)}
    return passed | {name: {"alias": facts["alias"]} for name, facts in others.items() if "alias" in facts}


def _said(fio, question):
    return subprocess.run([fio, question], capture_output=True, text=True, check=False).stdout


def _of(fio, question):
    said = _said(fio, question)
    kind = re.search(r"type: (.*)", said)[1]
    facts = {"type": next((ours for start, ours in _TYPES.items() if kind.startswith(start)), "text")}
    if alias := re.search(r"alias: (\S+)", said):
        facts["alias"] = alias[1]
    if choices := re.findall(r"^\s*(?:valid values)?: (\S+)", said, re.MULTILINE):
        facts |= {"type": "text", "choices": choices}
    for end, value in re.findall(r"\b(min|max)=(-?\d+)(?=[,\n])", said):
        if facts["type"] == "number" and (end == "min" or int(value) > 0):
            facts[end] = int(value)
    return facts


if __name__ == "__main__":
    lines = [f" {json.dumps(name)}: {json.dumps(facts)}" for name, facts in of_all(sys.argv[1]).items()]
    options.FACTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
