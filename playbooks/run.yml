---
- name: Look for benches
  ansible.builtin.import_playbook: parts/require_benches.yml

# Each play sets its strategy and timeout, since ansible.cfg or the environment may set others.
# Linear, so that every bench is checked before any drive is purged.
- name: Check the benches and start their runs
  hosts: benches
  gather_facts: false
  strategy: linear
  timeout: 0
  tags: run
  tasks:
    - name: Prepare, keeping any failure for the closing table
      block:
        - name: Check, tune and start
          ansible.builtin.import_role:
            name: ssdlab.bench.run
            tasks_from: prepare
      rescue:
        - name: Keep the refusal
          ansible.builtin.import_role:
            name: ssdlab.bench.run
            tasks_from: keep_failure
          vars:
            __run_under_way: false

- name: Follow, collect and report each bench at its own pace
  hosts: benches
  gather_facts: false
  strategy: free
  timeout: 0
  tags: run
  tasks:
    - name: Finish, keeping any failure for the closing table
      when: __ssdlab_outcome.status is not defined
      block:
        - name: Follow, fetch and report
          ansible.builtin.include_role:
            name: ssdlab.bench.run
            tasks_from: finish
          vars:
            # Until their comparison is built, this command has unfinished work.
            __results_to_compare: >-
              {{ ansible_play_hosts_all
                 if ansible_play_hosts_all | length > 1 or __ssdlab_reproduce | default(false) or __ssdlab_settings.gated_or_redacted
                 else [] }}
      rescue:
        - name: Keep the failure
          ansible.builtin.import_role:
            name: ssdlab.bench.run
            tasks_from: keep_failure
          vars:
            __run_under_way: true

- name: Sum up
  hosts: benches
  gather_facts: false
  strategy: linear
  timeout: 0
  tags: run
  vars:
    __run_outcomes: "{{ ansible_play_hosts_all | map('extract', hostvars, '__ssdlab_outcome') | map('default', {}) }}"
  tasks:
    - name: Say what became of each bench
      ssdlab.bench.run_summary:
        outcomes: "{{ dict(ansible_play_hosts_all | zip(__run_outcomes)) }}"
      run_once: true  # noqa: run-once[task]

    - name: Compare the results
      ansible.builtin.include_role:
        name: ssdlab.bench.run
        tasks_from: compare
      vars:
        __run_reproduced: "{{ __ssdlab_reproduce | default(false) }}"
      when: >-
        ansible_play_hosts_all | length > 1 or __ssdlab_reproduce | default(false) or 'entries' in __ssdlab_outcome
        or __ssdlab_settings.gated_or_redacted | default(false)

    - name: Fail each bench that has no complete result, and a gate
      ansible.builtin.fail:
        msg: "{{ __ssdlab_outcome.failure }}"
      when: __ssdlab_outcome.failure | default(none) is not none
