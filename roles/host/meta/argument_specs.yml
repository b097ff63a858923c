---
argument_specs:
  main:
    short_description: Put a bench into the method's conditions
    description:
      - Sets the CPU governor, the NVMe poll queues and the queue settings of the drive under test, so that they
        outlast a reboot. Reads each back from the kernel, and checks ASPM along the drive's PCIe path.
      - Fails on a condition that is not met, unless it is accepted, tuning is off, or the run is a rehearsal, read-only or in a folder.
      - The options of the C(drive) role name the drive.
    options: &options
      host_tune:
        description:
          - False changes nothing, and records what is in effect.
          - Default false with C(drive_path), C(drive_directory) or C(drive_read_only), else true.
        type: bool
      host_accept:
        description: Conditions to run without. Each is left as it is, and becomes a deviation.
        type: list
        elements: str
        choices: [governor, polling, rq_affinity, nomerges, scheduler, aspm]
        default: []
      host_reboot_ok:
        description: Whether the bench may be rebooted when a setting needs it.
        type: bool
        default: false
      host_state:
        description: V(absent) takes the settings off again.
        type: str
        choices: [present, absent]
        default: present
  provision:
    short_description: The same, and then show all benches side by side
    description:
      - Ends with a table of the play's benches, and fails only after it. In check mode it is a drift report.
    options: *options
