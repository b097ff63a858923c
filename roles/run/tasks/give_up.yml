---
- name: Keep what it has measured
  ansible.builtin.include_tasks: salvage.yml
  vars:
    __ssdlab_run: "{{ __run_salvaged }}"
  loop: "{{ __run_given_up.entries | selectattr('begun') if 'entries' in __run_given_up else [__run_given_up] }}"
  loop_control:
    loop_var: __run_salvaged
    label: "{{ __run_salvaged.id }}"

- name: Let the bench forget a queue
  become: "{{ __ssdlab_settings.become }}"
  ssdlab.bench.run_state:
    state: absent
    folder: "{{ __run_given_up.folder }}"
    id: "{{ __run_given_up.id }}"
    collection: {at: "{{ now().timestamp() }}"}
  when: "'entries' in __run_given_up"
