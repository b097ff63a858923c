---
- name: Keep the queue as it ended
  ansible.builtin.set_fact:
    __run_queue: "{{ __run_ended.run }}"

- name: Collect each entry that has a result
  ansible.builtin.include_tasks: queue_collect.yml
  loop: "{{ __run_queue.entries | selectattr('begun') }}"
  loop_control:
    loop_var: __run_ended_entry
    label: "{{ __run_ended_entry.id }}"

- name: Say what became of each
  ssdlab.bench.run_outcome:
    queue: "{{ __run_queue }}"
    collected: "{{ __run_collected | default({}) }}"
    settings: "{{ __ssdlab_settings }}"
  register: __run_queue_ended

- name: Keep the outcome
  ansible.builtin.set_fact:
    __run_outcome: "{{ __run_queue_ended.outcome }}"

- name: Let the bench forget a queue that is complete, but for its review
  become: "{{ __ssdlab_settings.become }}"
  ssdlab.bench.run_state:
    state: absent
    folder: "{{ __run_queue.folder }}"
    id: "{{ __run_queue.id }}"
    collection:
      at: "{{ now().timestamp() }}"
      to_compare: "{{ __results_to_compare | default([inventory_hostname], true) }}"
  when: __run_outcome.status == 'complete'
