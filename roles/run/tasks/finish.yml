---
- name: Wait for the run to end
  ansible.builtin.import_tasks: follow.yml

- name: Collect it
  ansible.builtin.include_tasks: "{{ 'queue_finish.yml' if 'entries' in __ssdlab_run else 'collect.yml' }}"

# Last, since a bench that has an outcome skips the rest.
- name: Keep what became of the bench
  ansible.builtin.set_fact:
    __ssdlab_outcome: "{{ __run_outcome }}"
