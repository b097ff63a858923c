---
- name: Check the variables
  ansible.builtin.import_role:
    name: ssdlab.bench.preflight

# Every task of a run has the same tags as the one that starts it, except that the host role's have these too.
- name: Refuse to leave out a part of the run
  vars:
    __run_parts: [always, host, host_services, host_governor, host_io_uring, host_polling, host_queue]
    __run_skipped: "{{ __run_parts | select('in', ansible_skip_tags) }}"
  ansible.builtin.fail:
    msg: >-
      A run makes all of its checks, so it can't skip {{ __run_skipped | join(', ') }}. Take that out of --skip-tags.
      To leave settings as they are, set host_tune=false or host_accept.
  when: __run_skipped | length > 0

- name: Check the method, before the bench is touched
  ssdlab.bench.run_check:
    settings: "{{ __ssdlab_settings }}"
    method: "{{ __ssdlab_method | default(omit) }}"
    reproduce: "{{ __ssdlab_reproduce | default(false) }}"
  register: __run_checked

- name: Look at the bench, its runs and its drive
  become: "{{ __ssdlab_settings.become }}"
  ssdlab.bench.bench_info:
    work: "{{ __run_checked.work }}"
  register: __run_found

- name: Choose between starting, following and resuming
  vars:
    __run_hosts: "{{ ansible_play_hosts_all }}"
    __run_histories: "{{ __run_hosts | map('extract', hostvars, ['__run_found', 'history']) | map('default', none) }}"
    __run_methods: "{{ __run_hosts | map('extract', hostvars, ['__run_checked', 'work', 'method', 'name']) | map('default', none) }}"
    __run_refusals: "{{ __run_hosts | map('extract', hostvars, ['__ssdlab_outcome', 'failure']) | map('default', none) }}"
  ssdlab.bench.run_decide:
    work: "{{ __run_checked.work }}"
    runs: "{{ __run_found.runs }}"
    queue: "{{ __run_found.queue }}"
    benches: "{{ __run_hosts | zip(__run_methods, __run_histories, __run_refusals) }}"
    continued: "{{ __run_next.continued | default(none) }}"
  register: __run_next

- name: Keep that choice
  ansible.builtin.set_fact:
    __ssdlab_run: "{{ __run_next.run }}"
    __run_collected: {}
    __ssdlab_outcome: "{{ __run_next.outcome | default({'status': 'planned'} if ansible_check_mode else {}) }}"

- name: Start or resume
  ansible.builtin.include_tasks: "{{ 'queue_start.yml' if 'entries' in __run_work else 'start.yml' }}"
  vars:
    __run_work: "{{ __run_checked.work }}"
  when: __run_next.move in ['start', 'resume', 'replace']
