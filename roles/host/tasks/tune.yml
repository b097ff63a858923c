---
- name: Forget what only an earlier use changed
  ansible.builtin.set_fact:
    __host_initramfs_stamp: {}
    __host_reboot: {}
  tags: always

- name: Leave a busy bench alone
  ansible.builtin.debug:
    msg: "{{ inventory_hostname }}: a run is in progress on this bench, so no setting is changed."
  when: __host_survey.run_in_progress
  tags: always

- name: Change the bench's settings
  when: not __host_survey.run_in_progress
  become: "{{ __ssdlab_settings.become }}"
  module_defaults:
    ssdlab.bench.host_poll_queues: "{{ __host_which_drive }}"
    ssdlab.bench.host_queue: "{{ __host_which_drive }}"
  block:
    - name: Put the settings on
      when: __host_present
      block:
        # First: tuned puts its former values back when it stops.
        - name: Hold off services that would undo the settings
          ansible.builtin.import_tasks: services.yml
          tags: host_services

        - name: Set the CPU governor
          ansible.builtin.import_tasks: governor.yml
          when: __host_survey.cpufreq and 'governor' not in __host_accept
          tags: host_governor

        - name: Allow io_uring
          ansible.builtin.import_tasks: io_uring.yml
          when: __host_survey.io_uring_disabled or 'sysctl' in __host_survey.installed
          tags: host_io_uring

        # A target with no serial gets no rule: its kernel name may be another disk's after a reboot.
        - name: Make the drive's queue settings last
          ansible.builtin.import_tasks: udev_rule.yml
          when: __host_drive.serial | default(none) is not none and not __host_spares_drive
          tags: host_queue

        - name: Set the NVMe poll queues
          ansible.builtin.import_tasks: polling.yml
          when: not __host_spares_drive
          tags: host_polling

        - name: Set the drive's queue
          ansible.builtin.import_tasks: queue.yml
          when: __host_info.path is not none and not __host_spares_drive
          tags: host_queue

    - name: Take the settings off
      ansible.builtin.include_tasks: absent.yml
      when: not __host_present

    - name: Reboot if a setting needs it
      ansible.builtin.include_tasks:
        file: reboot.yml
        apply: {tags: host_polling}
      when: __host_poll_queues.obstacle | default(none) is not none
      tags: host_polling

- name: Read the settings back
  when: __host_changes | length > 0 and not ansible_check_mode
  tags: always
  block:
    - name: Record the conditions again
      ansible.builtin.include_tasks: record.yml
      vars:
        __host_seen: null

    - name: Follow the drive to its new kernel name
      ansible.builtin.set_fact:
        __ssdlab_drive: "{{ __ssdlab_drive | combine({'path': __host_info.path}) }}"

- name: Say what was changed
  ansible.builtin.debug:
    msg: "{{ inventory_hostname }}: {{ 'would change' if ansible_check_mode else 'changed' }}: {{ __host_changes | join(', ') }}."
  when: __host_changes | length > 0
  tags: always
