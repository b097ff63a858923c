#!/usr/bin/python
# GNU General Public License v3.0 or later (see LICENSE)
"""Finds, guards and records the drive under test."""

from __future__ import annotations

DOCUMENTATION = r"""
module: drive_info
short_description: Find the drive under test, check that it may be erased, and record it
description:
  - Finds a drive by its serial, or a rehearsal's target by its path, and returns its facts. It writes nothing.
  - Fails on a target that is in use, holds data, or cannot be purged as asked.
    A run makes the same checks again when it takes hold of the target.
  - With O(read_only) it only has to be readable, and a O(directory) needs only room and the right to write there.
  - With none of O(serial), O(path) and O(directory), it fails with a list of the bench's drives and what each holds.
author: The ssdlab.bench maintainers
extends_documentation_fragment: ssdlab.bench.drive
options:
  size_bytes:
    description: The size of the scratch file, or of the file in O(directory). This module does not create it.
    type: int
  allow_data_loss:
    description: Accept a target with a signature, or an existing file. A target in use is never accepted.
    type: bool
    default: false
  purges:
    description: Whether the drive is to be purged at all. If not, it need not be able to be.
    type: bool
    default: true
  purge:
    description: How the target is to be erased.
    type: str
    choices: [auto, secure_erase, sanitize, discard]
    default: auto
  indirection_unit_bytes:
    description: The drive's indirection unit, from its datasheet. It is only recorded.
    type: int
  leftover_uuid:
    description:
      - The UUID of the file system that an unfinished run made for its database.
      - That one needs no O(allow_data_loss), unless it has been mounted for writing since.
    type: str
  guard:
    description: With V(false), the target is only found. It is not checked, and is sent no command.
    type: bool
    default: true
  missing_tools:
    description:
      - What to do when the bench lacks a tool that this drive needs. V(report) returns RV(missing_packages).
      - In check mode a missing nvme-cli, hdparm or smartmontools is only a warning.
    type: str
    choices: [fail, report]
    default: fail
"""

EXAMPLES = r"""
- name: Check that a drive may be erased
  ssdlab.bench.drive_info:
    serial: "S4EWNX0R123456"
  become: true
  register: found

- name: Describe a scratch file that does not exist yet
  ssdlab.bench.drive_info:
    path: /var/tmp/scratch.img
    size_bytes: 268435456
"""

RETURN = r"""
drive:
  description: The target's facts, as a result's manifest records them. What is unknown is null.
  returned: unless packages are missing
  type: dict
  contains:
    kind:
      description: One of V(nvme), V(sata), V(device) and V(file).
      type: str
    path:
      description: Where the target is now. Kernel names move.
      type: str
    key:
      description: A name for the target that lasts over reboots, and is safe as a file name.
      type: str
    capacity_bytes:
      description: The target's size.
      type: int
    purge:
      description: What a purge will run, of V(format), V(secure_erase), V(sanitize), V(ata_erase) and V(discard).
      type: str
    link:
      description: The link's speed and width, beside the best that the drive can do.
      type: dict
    hardware:
      description: LBA formats, power states, APST, temperature limits, PCIe payload sizes, IOMMU and SATA link power.
      type: dict
    read_only:
      description: Whether the target is only to be read. It then has no purge.
      type: bool
    file_system:
      description: Only for a O(directory). Its type and options, whether it has direct I/O, and the drives under it.
      type: dict
    busy:
      description: Whether a run holds the target. Such a target is not checked.
      type: bool
missing_packages:
  description: The packages to install before asking again.
  returned: success
  type: list
  elements: str
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.drive import options
from ..module_utils.drive.facts import describe
from ..module_utils.drive.system import MissingTools
from ..module_utils.errors import UserError


def main() -> None:
    module = AnsibleModule(
        argument_spec={
            **options.ARGUMENTS,
            "size_bytes": {"type": "int"},
            "allow_data_loss": {"type": "bool", "default": False},
            "purge": {"type": "str", "choices": ["auto", "secure_erase", "sanitize", "discard"], "default": "auto"},
            "purges": {"type": "bool", "default": True},
            "indirection_unit_bytes": {"type": "int"},
            "leftover_uuid": {"type": "str"},
            "guard": {"type": "bool", "default": True},
            "missing_tools": {"type": "str", "choices": ["fail", "report"], "default": "fail"},
        },
        supports_check_mode=True,
    )
    request = dict(module.params)
    guarded = request.pop("guard")
    report_missing = request.pop("missing_tools") == "report" and not module.check_mode
    try:
        drive = describe(request, guarded=guarded, preview=module.check_mode)
    except UserError as error:
        if isinstance(error, MissingTools) and report_missing:
            module.exit_json(changed=False, missing_packages=error.packages)
        module.fail_json(msg=str(error))
    for warning in drive.pop("warnings"):
        module.warn(warning)
    module.exit_json(changed=False, drive=drive, missing_packages=[])


if __name__ == "__main__":
    main()
