---
- name: Stop the run
  ansible.builtin.import_tasks: halt.yml

- name: Wait for it to end
  ansible.builtin.import_tasks: follow.yml

- name: Keep it as it ended
  ansible.builtin.set_fact:
    __run_replaced: "{{ __run_replaced + [__run_ended.run] }}"
