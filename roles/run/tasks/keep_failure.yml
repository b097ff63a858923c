---
- name: Keep the failure, and the ways on from it
  vars:
    __run_ways: {refuse: [run_give_up], resume: [run_resume, run_give_up]}
    __run_own: "{{ (__ssdlab_run if __run_under_way else __run_next.run) | default({}, true) }}"
    __run_move: "{{ __run_next.move | default('none') }}"
  ansible.builtin.set_fact:
    __ssdlab_outcome:
      status: "{{ 'failed' if __run_under_way else 'refused' }}"
      failure: "{{ ansible_failed_result.msg | default(ansible_failed_task.name) }}"
      id: "{{ __run_own.id | default(none) }}"
      read_only: "{{ __run_own.drive.read_only | default(false) or __ssdlab_settings.drive_read_only | default(false) }}"
      ways: "{{ ['run_resume'] if __run_under_way else __run_ways[__run_move] | default([]) }}"
