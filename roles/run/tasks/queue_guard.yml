---
- name: Say which entry this is
  vars:
    __run_target: "{{ __ssdlab_settings.drive_serial or __ssdlab_settings.drive_path or __ssdlab_settings.drive_directory }}"
  ansible.builtin.debug:
    msg: "{{ inventory_hostname }}: checking entry {{ __run_number }}, {{ __run_work.method.name }} on {{ __run_target or 'no drive' }}."

- name: Check the drive and the tools
  ansible.builtin.import_tasks: check.yml
  vars:
    __run_seen: {}
    __run_leftover_uuid: "{{ __run_entry.leftover_uuid }}"
