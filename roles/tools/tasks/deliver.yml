---
- name: Deliver fio
  become: "{{ __ssdlab_settings.become }}"
  ssdlab.bench.tools_fio:
    path: "{{ __ssdlab_settings.tools_fio }}"
  register: __tools_fio

- name: Record the tools
  ansible.builtin.set_fact:
    __ssdlab_tools: "{{ __tools_fio.tools }}"
