---
argument_specs:
  main:
    short_description: Find the drive under test, check that it may be erased, and record it
    description:
      - Writes nothing to the drive. Installs nvme-cli, or hdparm and smartmontools, if the drive needs them.
      - With neither O(drive_serial) nor O(drive_path), it stops and lists the bench's drives.
      - With C(tasks_from=find) it only finds the drive.
    options:
      drive_serial:
        description: The drive to test and erase. Naming it is the consent. Quote it.
        type: raw
      drive_namespace:
        description: Which NVMe namespace, where there are several.
        type: raw
      drive_path:
        description: For a rehearsal, a target with no serial, which is a loop or virtual device or a scratch file.
        type: raw
      drive_size:
        description: The size of the scratch file, such as V(256MiB).
        type: raw
      drive_allow_data_loss:
        description: Accept a target with a signature, or an existing file. False unless set.
        type: raw
      drive_purge:
        description: V(auto) unless set; or V(secure_erase), V(sanitize) or V(discard).
        type: raw
      drive_indirection_unit:
        description: The drive's indirection unit, from its datasheet, such as V(16KiB).
        type: raw
