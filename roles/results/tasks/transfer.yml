---
- name: Pack the result on the bench
  become: "{{ __ssdlab_settings.become }}"
  ssdlab.bench.run_state:
    state: "{{ __results_packing }}"
    folder: "{{ __results_run.folder }}"
  register: __results_packed

# Under become, fetch would hold the whole file in memory.
- name: Fetch it
  become: false
  vars:
    __results_drive: "{{ __results_run.drive.key | hash | truncate(6, true, '') }}"
  ansible.builtin.fetch:
    src: "{{ __results_packed.archive.path }}"
    dest: "{{ __ssdlab_settings.results_dir }}/.fetching-{{ __results_run.id }}-{{ __results_drive }}-{{ __results_packing }}/"
    flat: true
  register: __results_fetched
