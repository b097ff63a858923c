---
argument_specs:
  main:
    short_description: Find the drive under test, check that it may be erased, and record it
    description:
      - Writes nothing to the drive. Installs nvme-cli, or hdparm and smartmontools, if the drive needs them.
      - With none of O(drive_serial), O(drive_path) and O(drive_directory), it stops and lists the bench's drives.
    options: &options
      drive_serial:
        description: The drive to test and erase. Naming it is the consent. Quote it.
        type: str
      drive_namespace:
        description: Which NVMe namespace, where there are several.
        type: int
      drive_path:
        description: For a rehearsal, a target with no serial, which is a loop or virtual device or a scratch file.
        type: path
      drive_directory:
        description: Instead of a drive, a folder. The test is of a new file there, which is removed afterwards.
        type: path
      drive_size:
        description: The size of the scratch file, such as V(256MiB), or of the file in O(drive_directory), which is 4 GiB unless set.
        type: str
      drive_read_only:
        description: Only read the target, which may then hold data or be mounted. A method that would change it is refused.
        type: bool
        default: false
      drive_allow_data_loss:
        description: Accept a target with a signature, or an existing file.
        type: bool
        default: false
      drive_purge:
        description: How the drive is erased. V(auto) is the method's command, and discard for a O(drive_path).
        type: str
        choices: [auto, secure_erase, sanitize, discard]
        default: auto
      drive_indirection_unit:
        description: The drive's indirection unit, from its datasheet, such as V(16KiB).
        type: str
  find:
    short_description: Only find the drive, and record it
    options: *options
