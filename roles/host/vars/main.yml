---
__host_drive: "{{ __ssdlab_drive }}"
__host_which_drive:
  serial: "{{ __ssdlab_settings.drive_serial }}"
  namespace: "{{ __ssdlab_settings.drive_namespace }}"
  path: "{{ __ssdlab_settings.drive_path }}"
  directory: "{{ __ssdlab_settings.drive_directory }}"
  read_only: "{{ __ssdlab_settings.drive_read_only }}"
# The drive may be in use, so tuning leaves it and its driver as they are.
__host_spares_drive: "{{ __ssdlab_settings.drive_read_only or __ssdlab_settings.drive_directory is not none }}"
__host_polling: "{{ __host_method_polls | default(true) }}"
__host_accept: "{{ __ssdlab_settings.host_accept }}"
__host_present: "{{ __ssdlab_settings.host_state == 'present' }}"
__host_enforced: "{{ __ssdlab_settings.host_tune and __host_present and not __ssdlab_settings.drive_path and not __host_spares_drive }}"

__host_survey: "{{ __host_info.survey }}"
__host_files: "{{ __host_survey.files }}"
__host_unmet: "{{ __host_info.host.conditions | selectattr('met', 'false') | map(attribute='name') }}"
__host_queue_settings: "{{ __host_info.host.conditions | selectattr('name', 'in', __host_queue_names) }}"
__host_queue_names: "{{ ['rq_affinity', 'nomerges', 'scheduler'] | reject('in', __host_accept) }}"

# What the role changed, or in check mode would change, in the user's words.
__host_changes: "{{ __host_outcomes | dict2items | selectattr('value', 'changed') | map(attribute='key') }}"
__host_outcomes:
  services held off: "{{ __host_drop_ins | default({}) }}"
  services stopped: "{{ __host_services_stopped | default({}) }}"
  governor files: "{{ __host_governor_files | default({}) }}"
  governor: "{{ __host_governor | default({}) }}"
  io_uring sysctl file: "{{ __host_sysctl_file | default({}) }}"
  io_uring: "{{ __host_sysctl | default({}) }}"
  udev rule: "{{ __host_udev_rule | default({}) }}"
  nvme module options: "{{ __host_module_options | default({}) }}"
  dracut options: "{{ __host_dracut_options | default({}) }}"
  unsafe nvme module options removed: "{{ __host_unsafe_options | default({}) }}"
  initramfs: "{{ __host_initramfs_stamp | default({}) }}"
  poll queues: "{{ __host_poll_queues | default({}) }}"
  reboot: "{{ __host_reboot | default({}) }}"
  queue settings: "{{ __host_queue | default({}) }}"
  our files removed: "{{ __host_removed | default({}) }}"
