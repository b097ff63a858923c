---
- name: Bring the result to the controller
  ansible.builtin.import_tasks: transfer.yml
  vars:
    __results_packing: packed

- name: Verify it, and give it its name
  ssdlab.bench.results_store:
    fetched: "{{ __results_fetched.dest }}"
    packed: "{{ __results_packed.archive }}"
    results_dir: "{{ __ssdlab_settings.results_dir }}"
  register: __results_stored

- name: Keep its folder
  ansible.builtin.set_fact:
    __ssdlab_result: "{{ __results_stored.folder }}"
