---
- name: Record the conditions
  ansible.builtin.import_tasks: record.yml
  tags: always

- name: Tune the bench
  ansible.builtin.include_tasks: tune.yml
  when: __ssdlab_settings.host_tune
  tags: always

- name: End with the verdict
  ansible.builtin.include_tasks: "{{ __host_verdict | default('enforce.yml') }}"
  when: __host_verdict | default('') != 'none'
  tags: always
