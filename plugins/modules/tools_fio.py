#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)
"""Puts the pinned fio on a bench, or checks the user's own."""

from __future__ import annotations

DOCUMENTATION = r"""
module: tools_fio
short_description: Put the pinned fio on a bench, or check your own
description:
  - The controller fetches fio 3.41 from conda-forge once, checks it by SHA-256 and copies it, so the bench needs no
    network.
  - It goes to C(/opt/ssdlab), or to C(~/.local/share/ssdlab) without root.
author: The ssdlab.bench maintainers
options:
  path:
    description: An fio on the bench to use instead. A version other than the pinned one is a deviation.
    type: str
"""

EXAMPLES = r"""
- name: Deliver fio
  become: true
  ssdlab.bench.tools_fio:
  register: delivered
"""

RETURN = r"""
tools:
  description: C(fio), with its path, version, and whether it is pinned and installed; and C(deviations).
  returned: success
  type: dict
"""

import shutil
import tarfile
import tempfile
from pathlib import Path

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.host import fio


def install(archive: str, prefix: Path) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=prefix.parent) as scratch, tarfile.open(archive) as tar:
        draft = Path(scratch, "prefix")
        for member in tar:
            path = draft / member.name
            path.parent.mkdir(parents=True, exist_ok=True)
            content = tar.extractfile(member)
            path.write_bytes(content.read() if content else b"")
            path.chmod(0o755)
        try:
            draft.rename(prefix)
        except OSError:
            # Another playbook was quicker.
            if not (prefix / "bin/fio").exists():
                raise


def main() -> None:
    # The action plugin of this name adds `build`, and `archive` when that build is missing.
    module = AnsibleModule(
        argument_spec={"path": {"type": "str"}, "build": {"type": "str", "required": True}, "archive": {"type": "str"}},
        supports_check_mode=True,
    )
    params = module.params
    prefix = fio.prefix(params["build"])
    if params["archive"]:
        try:
            if prefix.exists() and not fio.find(None, params["build"])["version"]:
                shutil.rmtree(prefix)
            install(params["archive"], prefix)
        except OSError as error:
            module.fail_json(
                msg=f"fio can't be put in {prefix}: {error.strerror}. Mend that, or name an fio in tools_fio."
            )
    module.exit_json(changed=bool(params["archive"]), **fio.find(params["path"], params["build"]))


if __name__ == "__main__":
    main()
