---
- name: Collect the finished entries, while nothing is measured
  ansible.builtin.include_tasks: queue_collect.yml
  loop: "{{ __ssdlab_run.entries | selectattr('status', 'eq', 'complete') if __run_next.move == 'resume' and not ansible_check_mode else [] }}"
  loop_control:
    loop_var: __run_ended_entry
    label: "{{ __run_ended_entry.id }}"

- name: Forget what an earlier use found
  ansible.builtin.set_fact:
    __run_known: {}
    __run_replaced: []

# The other checks need the bench. If one fails, what was stopped can still be resumed.
- name: Check all that can be checked beside a running run
  ansible.builtin.include_tasks: queue_stage.yml
  vars:
    __run_stage: queue_foresee.yml
  when: __run_next.move == 'replace' and 'running' in __run_next.found | map(attribute='status') and not ansible_check_mode

- name: Stop what is in the way
  ansible.builtin.include_tasks: queue_make_way.yml
  vars:
    __ssdlab_run: "{{ __run_in_the_way }}"
  loop: "{{ __run_next.found if __run_next.move == 'replace' and not ansible_check_mode else [] }}"
  loop_control:
    loop_var: __run_in_the_way
    label: "{{ __run_in_the_way.id }}"

# The conditions are recorded last, since tuning for one entry changes them for all.
- name: Guard every drive, tune the bench, and try every job
  ansible.builtin.include_tasks: queue_stage.yml
  loop: [queue_guard.yml, queue_tune.yml, queue_try.yml]
  loop_control:
    loop_var: __run_stage

- name: Start the queue
  module_defaults:
    ssdlab.bench.run_queue:
      work: "{{ __run_work }}"
      entries: "{{ __run_next.entries | zip(__run_known.values()) | map('combine') }}"
      bench: "{{ __run_found.bench }}"
  block:
    - name: Check that there is room for all its results
      ssdlab.bench.run_queue:
        trial: true
      when: __run_replaced | length > 0

    - name: Give the earlier runs up, keeping their results
      ansible.builtin.include_tasks: give_up.yml
      loop: "{{ __run_replaced }}"
      loop_control:
        loop_var: __run_given_up
        label: "{{ __run_given_up.id }}"

    - name: Hand the queue to the bench
      become: "{{ __ssdlab_settings.become }}"
      ssdlab.bench.run_queue:
        resume: "{{ __ssdlab_run if __run_next.move == 'resume' else omit }}"
        command: "{{ __run_next.command }}"
      register: __run_started

- name: Keep the queue
  ansible.builtin.set_fact:
    __ssdlab_run: "{{ __run_started.run | default(none) }}"
