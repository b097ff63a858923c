---
- name: Install the governor service
  ansible.builtin.copy:
    src: "{{ item.path | basename }}"
    dest: "{{ item.path }}"
    mode: "{{ item.mode }}"
  loop:
    - {path: "{{ __host_files.governor_script }}", mode: "0755"}
    - {path: "{{ __host_files.governor_unit }}", mode: "0644"}
  when: __host_survey.texts.get(item.path) != lookup('ansible.builtin.file', item.path | basename, rstrip=false)
  register: __host_governor_files

- name: Run it now and at each boot
  vars:
    __host_stale: "{{ 'governor' in __host_unmet or __host_governor_files is changed or __host_services_stopped is changed }}"
  ansible.builtin.systemd_service:
    name: "{{ __host_files.governor_unit | basename }}"
    enabled: true
    state: "{{ 'restarted' if __host_stale else 'started' }}"
    daemon_reload: "{{ __host_governor_files is changed }}"
  when:
    - __host_stale or not __host_survey.governor_runs
    - not ansible_check_mode or 'governor_unit' in __host_survey.installed
  register: __host_governor
