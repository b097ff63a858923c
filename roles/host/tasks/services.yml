---
# A drop-in also stops a start through D-Bus, and leaves nothing to remember for host_state=absent.
- name: Keep the services from starting
  ansible.builtin.template:
    src: ssdlab-hold-off.conf
    dest: /etc/systemd/system/{{ item.name }}.d/
    mode: "0644"
    directory_mode: "0755"
  loop: "{{ __host_survey.services }}"
  when: >-
    __host_survey.texts.get('/etc/systemd/system/' ~ item.name ~ '.d/ssdlab-hold-off.conf')
    != lookup('ansible.builtin.template', 'ssdlab-hold-off.conf')
  register: __host_drop_ins

- name: Stop the services
  ansible.builtin.systemd_service:
    name: "{{ item.name }}"
    state: stopped
    daemon_reload: true
  loop: "{{ __host_survey.services }}"
  when: item.active or __host_drop_ins is changed
  register: __host_services_stopped
