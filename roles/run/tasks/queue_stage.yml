---
- name: Take each entry through this stage
  ansible.builtin.include_tasks: queue_entry.yml
  vars:
    __run_work: "{{ __run_entry.work }}"
    __ssdlab_settings: "{{ __run_entry.work.settings }}"
    __run_number: "{{ __run_entry.work.settings.entry | string }}"
  loop: "{{ __run_next.entries }}"
  loop_control:
    loop_var: __run_entry
    label: "{{ __run_entry.work.settings.entry }}"

# In a queue that is resumed, an entry that is refused costs only itself.
- name: Start nothing unless every entry of a new queue can run
  vars:
    __run_refused: "{{ __run_known | dict2items | selectattr('value.refusal', 'defined') }}"
    __run_causes: "{{ __run_refused | map(attribute='value.refusal') }}"
  ansible.builtin.fail:
    msg: >-
      Nothing was started, since not every entry of the queue can run. Mend, or take out:
      {{ __run_refused | map(attribute='key') | map('regex_replace', '^', 'entry ') | join(', ') }}.
      {{- ' In a queue, drive_allow_data_loss goes into the entry of the drive that it is for.'
          if __run_causes | select('search', 'drive_allow_data_loss') | length > 0 else '' }}
  when: __run_next.move != 'resume' and __run_refused | length > 0
