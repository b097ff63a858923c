---
# The Red Hat family turns io_uring off for everyone (2). 1 allows it to root, which the run is, and to nobody else.
- name: Allow io_uring to root at each boot
  vars:
    __host_text: |
      # Managed by ssdlab.bench. host_state=absent removes it.
      kernel.io_uring_disabled = 1
  ansible.builtin.copy:
    content: "{{ __host_text }}"
    dest: "{{ __host_files.sysctl }}"
    mode: "0644"
  when: __host_survey.texts.get(__host_files.sysctl) != __host_text
  register: __host_sysctl_file

- name: Allow io_uring to root now
  ansible.builtin.command:
    argv: [sysctl, --write, kernel.io_uring_disabled=1]
  when: __host_survey.io_uring_disabled
  changed_when: true
  register: __host_sysctl
