"""The options that name a drive."""


class ModuleDocFragment:
    DOCUMENTATION = r"""
options:
  serial:
    description: The serial of the drive under test. It must be a string, so quote it.
    type: raw
  namespace:
    description: Its NVMe namespace, where there are several.
    type: int
  path:
    description: Instead of a serial, a loop device, virtual device or scratch file.
    type: str
  directory:
    description: Instead of a drive, a folder in which a run makes a file of its own.
    type: str
  read_only:
    description: The drive is only to be read, so it may hold data or be in use, and nothing about it is changed.
    type: bool
    default: false
attributes:
  check_mode:
    description: Can run in check mode.
    support: full
"""
