---
# Shown and not set, since a role's defaults would override those of your own roles.
#
# host_tune:             # False changes nothing. Unset, it is false with drive_path, drive_directory or drive_read_only
# host_accept: []        # Conditions to run without: governor, polling, rq_affinity, nomerges, scheduler, aspm
# host_reboot_ok: false  # Allow a reboot where a setting needs one
# host_state: present    # absent takes the settings off again
