---
- name: Go on with an entry that has passed so far
  vars:
    __run_so_far: "{{ __run_known[__run_number] | default({}) }}"
  when: "'refusal' not in __run_known[__run_number] | default({})"
  block:
    - name: Take up what is known of it
      ansible.builtin.set_fact:
        __ssdlab_drive: "{{ __run_so_far.drive | default({}) }}"
        __ssdlab_tools: "{{ __run_so_far.tools | default({}) }}"
        __ssdlab_host: {}

    - name: Check it
      ansible.builtin.include_tasks: "{{ __run_stage }}"

    - name: Keep what was found
      ansible.builtin.set_fact:
        __run_known: "{{ __run_known | combine({__run_number: {'drive': __ssdlab_drive, 'tools': __ssdlab_tools, 'host': __ssdlab_host}}) }}"
  rescue:
    - name: Keep its refusal
      ansible.builtin.set_fact:
        __run_known: "{{ __run_known | combine({__run_number: {'refusal': ansible_failed_result.msg | default(ansible_failed_task.name)}}) }}"
