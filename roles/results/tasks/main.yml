---
- name: Copy each ended run, which the bench keeps
  tags: results
  vars:
    __results_entries: "{{ __run_found.queue.entries | default([]) | selectattr('begun') }}"
    __results_ended: "{{ (__run_found.runs + __results_entries) | rejectattr('status', 'in', ['running', 'waiting']) }}"
  block:
    - name: Check the variables
      ansible.builtin.import_role:
        name: ssdlab.bench.preflight

    - name: Look for runs
      ansible.builtin.import_role:
        name: ssdlab.bench.run
        tasks_from: find

    - name: Say that there is none
      ansible.builtin.debug:
        msg: "{{ inventory_hostname }}: no ended run to fetch."
      when: __results_ended | length == 0

    - name: Fetch and verify each
      ansible.builtin.include_tasks: copy.yml
      loop: "{{ __results_ended }}"
      loop_control:
        loop_var: __results_run
        label: "{{ __results_run.id }}"
      when: not ansible_check_mode
