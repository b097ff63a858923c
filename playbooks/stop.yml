---
- name: Look for benches
  ansible.builtin.import_playbook: parts/require_benches.yml

- name: Stop each bench's run or queue, and report what there is
  hosts: benches
  gather_facts: false
  strategy: free
  timeout: 0
  vars:
    # A run of the bench's own, on a drive that is in no queue, can be stopped alone.
    __run_names_a_target: "{{ (__ssdlab_settings.drive_serial or __ssdlab_settings.drive_path or __ssdlab_settings.drive_directory) is not none }}"
    __run_queue_is_meant: >-
      {{ __run_found.queue is not none and (__run_found.queue.here or not __run_names_a_target
         or (__run_found.queue.bench == inventory_hostname and 'running' not in __run_found.runs | map(attribute='status'))) }}
    __run_to_stop: "{{ ([__run_found.queue] if __run_queue_is_meant else []) + __run_found.runs }}"
  tasks:
    - name: Check the variables
      ansible.builtin.import_role:
        name: ssdlab.bench.preflight

    - name: Look for runs
      ansible.builtin.import_role:
        name: ssdlab.bench.run
        tasks_from: find

    - name: Say that there is none
      ansible.builtin.debug:
        msg: "{{ inventory_hostname }}: no run to stop."
      when: __run_to_stop | length == 0

    - name: Stop and collect each
      ansible.builtin.include_role:
        name: ssdlab.bench.run
        tasks_from: stop
      vars:
        __ssdlab_run: "{{ __run_listed }}"
      loop: "{{ __run_to_stop }}"
      loop_control:
        loop_var: __run_listed
        label: "{{ __run_listed.id }}"
