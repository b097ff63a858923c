---
- name: Look for the bench's runs
  become: "{{ __ssdlab_settings.become }}"
  ssdlab.bench.run_state:
    state_dir: "{{ __ssdlab_settings.run_state_dir }}"
    serial: "{{ __ssdlab_settings.drive_serial }}"
    namespace: "{{ __ssdlab_settings.drive_namespace }}"
    path: "{{ __ssdlab_settings.drive_path or __ssdlab_settings.drive_directory }}"
  register: __run_found
