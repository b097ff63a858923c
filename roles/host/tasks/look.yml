---
- name: Check the variables
  ansible.builtin.import_role:
    name: ssdlab.bench.preflight

- name: Find the drive, if one is named
  ansible.builtin.import_role:
    name: ssdlab.bench.drive
    tasks_from: find
  when: (__ssdlab_settings.drive_serial or __ssdlab_settings.drive_path or __ssdlab_settings.drive_directory) is not none
