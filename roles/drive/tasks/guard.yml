---
# This check only refuses early. The run guards the drive again itself, whatever tasks were skipped.
- name: Check the drive
  become: "{{ __ssdlab_settings.become }}"
  module_defaults:
    ssdlab.bench.drive_info: "{{ __drive_request }}"
  block:
    - name: Find the drive and check that it may be used
      ssdlab.bench.drive_info:
        missing_tools: "{{ 'report' if __ssdlab_settings.become else 'fail' }}"
      register: __drive_found

    - name: Install the tools that this drive needs
      ansible.builtin.include_tasks: install.yml
      vars:
        __drive_packages: "{{ __drive_found.missing_packages }}"
      when: __drive_found.missing_packages | length > 0

- name: Record the drive
  ansible.builtin.set_fact:
    __ssdlab_drive: "{{ __drive_found.drive }}"
