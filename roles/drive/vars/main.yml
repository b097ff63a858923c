---
__drive_request:
  serial: "{{ __ssdlab_settings.drive_serial }}"
  namespace: "{{ __ssdlab_settings.drive_namespace }}"
  path: "{{ __ssdlab_settings.drive_path }}"
  directory: "{{ __ssdlab_settings.drive_directory }}"
  read_only: "{{ __ssdlab_settings.drive_read_only }}"
  size_bytes: "{{ __ssdlab_settings.drive_size }}"
  allow_data_loss: "{{ __ssdlab_settings.drive_allow_data_loss }}"
  purge: "{{ __ssdlab_settings.drive_purge }}"
  purges: "{{ __drive_purges | default(true) }}"
  indirection_unit_bytes: "{{ __ssdlab_settings.drive_indirection_unit }}"
  leftover_uuid: "{{ __drive_leftover_uuid | default(none) }}"
