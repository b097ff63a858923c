---
- name: Collect an entry, whose failure costs only itself
  block:
    - name: Fetch and report it
      ansible.builtin.include_tasks: "{{ __run_part }}"
      vars:
        __ssdlab_run: "{{ __run_ended_entry }}"
      loop: [follow.yml, collect.yml]
      loop_control:
        loop_var: __run_part
  rescue:
    - name: Keep the failure
      ansible.builtin.set_fact:
        __run_outcome: {status: failed, failure: "{{ ansible_failed_result.msg | default(ansible_failed_task.name) }}"}

- name: Keep its outcome
  vars:
    # What it had measured before tells nothing of why it has not gone on.
    __run_turn: "{{ {'status': __run_ended_entry.status} if __run_ended_entry.status in ['waiting', 'refused'] else {} }}"
  ansible.builtin.set_fact:
    __run_collected: "{{ __run_collected | default({}) | combine({__run_ended_entry.id: __run_outcome | combine(__run_turn)}) }}"
