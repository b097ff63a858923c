---
- name: Look for benches
  ansible.builtin.import_playbook: parts/require_benches.yml

- name: Say how each bench's run stands
  hosts: benches
  gather_facts: false
  timeout: 0
  tasks:
    - name: Check the variables
      ansible.builtin.import_role:
        name: ssdlab.bench.preflight

    - name: Look for runs
      ansible.builtin.import_role:
        name: ssdlab.bench.run
        tasks_from: find

    - name: Print a line for each
      vars:
        runs: "{{ (__run_found.runs + [__run_found.queue] | select) or __run_found.collected }}"
        lines: "{{ runs | map('ssdlab.bench.run_status', __ssdlab_settings.report_units) }}"
      ansible.builtin.debug:
        msg: "{{ inventory_hostname }}: {{ lines | join(' | ') or 'no run.' }}"

    - name: Report each unfinished run so far
      ansible.builtin.include_role:
        name: ssdlab.bench.results
        tasks_from: live
      vars:
        __results_entries: "{{ __run_found.queue.entries | default([]) | selectattr('begun') }}"
      loop: "{{ __run_found.runs | rejectattr('status', 'eq', 'complete') + __results_entries }}"
      loop_control:
        loop_var: __results_run
        label: "{{ __results_run.id }}"
      when: __ssdlab_settings.report_live and not ansible_check_mode
