---
- name: Record the conditions
  ansible.builtin.import_role:
    name: ssdlab.bench.host
    tasks_from: record
  vars:
    __host_method_polls: "{{ __run_work.polls }}"

- name: Stop on a condition that is not met
  ansible.builtin.import_role:
    name: ssdlab.bench.host
    tasks_from: enforce

- name: Follow the drive to its present kernel name
  ansible.builtin.set_fact:
    __ssdlab_drive: "{{ __ssdlab_drive | combine({'path': __host_info.path}) }}"

- name: Let a runner make its own checks
  become: "{{ __ssdlab_settings.become }}"
  ssdlab.bench.run_start:
    work: "{{ __run_work }}"
    drive: "{{ __ssdlab_drive }}"
    bench: "{{ __run_found.bench }}"
    host: "{{ __ssdlab_host }}"
    tools: "{{ __ssdlab_tools }}"
    trial: true
