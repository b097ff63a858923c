---
- name: Run the method
  # A run takes hours, whatever task_timeout says.
  timeout: 0
  tags: run
  block:
    - name: Check everything, and start or resume the run
      block:
        - name: Forget the choice of an earlier use
          ansible.builtin.set_fact:
            __run_next: {continued: "{{ __run_next.continued | default(none) }}"}

        - name: Check, tune and start
          ansible.builtin.import_tasks: prepare.yml
      rescue:
        - name: Keep the refusal
          ansible.builtin.include_tasks: keep_failure.yml
          vars:
            __run_under_way: false

    - name: Follow the run, and collect it
      when: __ssdlab_outcome.status is not defined
      block:
        - name: Follow, fetch and report
          ansible.builtin.include_tasks: finish.yml
      rescue:
        - name: Keep the failure
          ansible.builtin.include_tasks: keep_failure.yml
          vars:
            __run_under_way: true

    - name: Review the drives of a queue
      ansible.builtin.include_tasks: compare.yml
      vars:
        __run_outcomes: ["{{ __ssdlab_outcome }}"]
      when: "'entries' in __ssdlab_outcome | default({})"

- name: Fail unless there is a complete result
  when: __ssdlab_outcome.failure | default(none) is not none
  tags: run
  block:
    - name: Say how to go on
      ssdlab.bench.run_summary:
        outcomes: "{{ {inventory_hostname: __ssdlab_outcome} }}"

    - name: Fail the bench
      ansible.builtin.fail:
        msg: "{{ __ssdlab_outcome.failure }}"
