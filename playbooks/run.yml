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

    - name: Compare the benches, or runs with a baseline or the original; or make a redacted copy
      vars:
        folders: "{{ __run_outcomes | community.general.json_query('[?report].folder') }}"
        reproduced: "{{ __ssdlab_reproduce | default(false) }}"
        beside_the_run: "{{ folders[0] ~ ('-differences' if reproduced else '-comparison') }}"
      when:
        - folders | length > 0
        # One bench does it for all.
        - __ssdlab_outcome.folder | default('') == folders[0]
        - folders | length > 1 or reproduced or __ssdlab_settings.gated_or_redacted
        - not ansible_check_mode
      block:
        - name: Build the comparison
          ssdlab.bench.report_build:
            runs: "{{ folders }}"
            baseline: "{{ __ssdlab_settings.run_from if reproduced else omit }}"
            dir: "{{ __ssdlab_settings.report_dir or (omit if __ssdlab_settings.report_redact else beside_the_run) }}"
            units: "{{ __ssdlab_settings.report_units }}"
            highlight: "{{ __ssdlab_settings.report_highlight }}"
            title: "{{ __ssdlab_settings.report_title }}"
            names: "{{ __ssdlab_settings.report_names }}"
            theme: "{{ __ssdlab_settings.report_theme }}"
            reference: "{{ __ssdlab_settings.report_baseline }}"
            tolerance_pct: "{{ __ssdlab_settings.report_tolerance_pct }}"
            redact: "{{ __ssdlab_settings.report_redact }}"
          register: __run_compared
          # A gate that fails is an answer, and the comparison is not to be built again.
          failed_when: __run_compared is failed and __run_compared.report is undefined

        - name: Keep the verdict of a gate that failed
          ansible.builtin.set_fact:
            __ssdlab_outcome: "{{ __ssdlab_outcome | combine({'failure': __ssdlab_outcome.failure or __run_compared.msg}) }}"
          when: __run_compared.passed is false
      rescue:
        - name: Keep the failure
          ansible.builtin.set_fact:
            __ssdlab_outcome: "{{ __ssdlab_outcome | combine({'failure': ansible_failed_result.msg, 'uncompared': true}) }}"

        - name: Say how to go on
          ssdlab.bench.run_summary:
            outcomes: "{{ {inventory_hostname: __ssdlab_outcome} }}"

    - name: Tell the bench that its run needs nothing more
      become: "{{ __ssdlab_settings.become }}"
      ssdlab.bench.run_state:
        state: compared
        state_dir: "{{ __ssdlab_settings.run_state_dir }}"
        id: "{{ __ssdlab_outcome.id }}"
      when:
        - __ssdlab_outcome.status | default('') == 'complete'
        - ansible_play_hosts_all | length > 1 or __ssdlab_reproduce | default(false) or __ssdlab_settings.gated_or_redacted
        - __run_outcomes | selectattr('uncompared', 'defined') | length == 0
      # A bench that has finished may have been turned off. The next command then only builds the comparison again.
      ignore_unreachable: true

    - name: Fail each bench that has no complete result, and a gate
      ansible.builtin.fail:
        msg: "{{ __ssdlab_outcome.failure }}"
      when: __ssdlab_outcome.failure | default(none) is not none
