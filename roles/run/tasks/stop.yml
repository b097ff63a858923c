---
- name: Stop the run
  ansible.builtin.import_tasks: halt.yml

- name: Collect what there is
  ansible.builtin.include_tasks: finish.yml
  when: not ansible_check_mode

- name: Review the drives of a queue
  ansible.builtin.include_tasks: compare.yml
  vars:
    __run_outcomes: ["{{ __ssdlab_outcome }}"]
  when: "'entries' in __ssdlab_outcome | default({})"
