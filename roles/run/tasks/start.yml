---
- name: Make way for the checks
  ansible.builtin.include_tasks: make_way.yml
  when: __run_next.move == 'replace' and __ssdlab_run.status == 'running' and not ansible_check_mode

- name: Check the drive and the tools
  ansible.builtin.import_tasks: check.yml
  vars:
    __run_seen: "{{ __run_found.seen }}"
    __run_leftover_uuid: "{{ __ssdlab_run.drive.file_system_uuid | default(none) }}"

- name: Tune the bench, and verify its conditions
  ansible.builtin.import_role:
    name: ssdlab.bench.host
    tasks_from: apply
  vars:
    __host_method_polls: "{{ __run_work.polls }}"
    __host_seen: "{{ __run_found.seen.host | default(none) }}"

- name: Start the runner
  module_defaults:
    ssdlab.bench.run_start:
      work: "{{ __run_work }}"
      drive: "{{ __ssdlab_drive }}"
      bench: "{{ __run_found.bench }}"
      host: "{{ __ssdlab_host }}"
      tools: "{{ __ssdlab_tools }}"
  block:
    - name: Replace the earlier run
      when: __run_next.move == 'replace' and not ansible_check_mode
      block:
        - name: Let a runner make its own checks of the new run
          become: "{{ __ssdlab_settings.become }}"
          ssdlab.bench.run_start:
            trial: true

        - name: Give the earlier run up, keeping its results
          ansible.builtin.include_tasks: give_up.yml
          vars:
            __run_given_up: "{{ __run_ended.run if __run_next.run.status == 'running' else __run_next.run }}"

    - name: Hand the run to the bench
      become: "{{ __ssdlab_settings.become }}"
      ssdlab.bench.run_start:
        resume: "{{ __ssdlab_run if __run_next.move == 'resume' else omit }}"
        command: "{{ __run_next.command }}"
      register: __run_started

- name: Keep the run
  ansible.builtin.set_fact:
    __ssdlab_run: "{{ __run_started.run | default(none) }}"
