---
- name: Find the drive
  become: "{{ __ssdlab_settings.become }}"
  module_defaults:
    ssdlab.bench.drive_info: "{{ __drive_request }}"
  ssdlab.bench.drive_info:
    guard: false
  register: __drive_found

- name: Record the drive
  ansible.builtin.set_fact:
    __ssdlab_drive: "{{ __drive_found.drive }}"
