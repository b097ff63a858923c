---
- name: Find and guard the drive
  ansible.builtin.import_role:
    name: ssdlab.bench.drive
    tasks_from: guard
  vars:
    __drive_purges: "{{ __run_work.purges }}"
    __drive_leftover_uuid: "{{ __ssdlab_run.drive.file_system_uuid | default(none) }}"

- name: Check that the run fits
  ssdlab.bench.run_fit:
    work: "{{ __run_work }}"
    drive: "{{ __ssdlab_drive }}"
    bench: "{{ __run_found.bench }}"

- name: Deliver the tools
  ansible.builtin.import_role:
    name: ssdlab.bench.tools
    tasks_from: deliver
  vars:
    __tools_database: "{{ __run_work.database }}"

- name: Tune the bench, and verify its conditions
  ansible.builtin.import_role:
    name: ssdlab.bench.host
    tasks_from: apply
  vars:
    __host_method_polls: "{{ __run_work.polls }}"
