---
- name: Tune the bench for this entry
  ansible.builtin.include_role:
    name: ssdlab.bench.host
    tasks_from: apply
  vars:
    __host_method_polls: "{{ __run_work.polls }}"
    __host_verdict: none
    __host_queued_drives: "{{ __run_known.values() | selectattr('drive', 'defined') | map(attribute='drive') }}"
  when: __ssdlab_settings.host_tune
