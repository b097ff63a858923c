---
- name: Check the variables
  ansible.builtin.import_role:
    name: ssdlab.bench.preflight

- name: Find and record the drive
  ansible.builtin.import_tasks: locate.yml
