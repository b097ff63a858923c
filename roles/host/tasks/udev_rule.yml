---
- name: Set the queue whenever the drive appears, and keep udev from probing it after each write
  ansible.builtin.template:
    src: drive.rules.j2
    dest: "{{ __host_files.udev_rule }}"
    mode: "0644"
  when: __host_survey.texts.get(__host_files.udev_rule) != lookup('ansible.builtin.template', 'drive.rules.j2')
  register: __host_udev_rule

# Not a handler: the rule must be in effect before the drive is rebound.
- name: Have udev take up the rule # noqa: no-handler
  ansible.builtin.include_tasks: udev_reload.yml
  when: __host_udev_rule is changed
