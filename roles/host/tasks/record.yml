---
- name: Read the bench and its conditions from the kernel
  become: "{{ __ssdlab_settings.become }}"
  module_defaults:
    ssdlab.bench.host_info: "{{ __host_which_drive }}"
  ssdlab.bench.host_info:
    polling: "{{ __host_polling }}"
    accept: "{{ __host_accept }}"
    tuning: "{{ __ssdlab_settings.host_tune }}"
  register: __host_read
  when: __host_seen | default(none) is none

- name: Keep them for the result
  vars:
    __host_latest: "{{ __host_seen if __host_read is skipped else __host_read }}"
  ansible.builtin.set_fact:
    __host_info: "{{ __host_latest }}"
    __ssdlab_host: "{{ __host_latest.host }}"
