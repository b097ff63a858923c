---
- name: Take off poll queues that this bench no longer has the CPUs for
  when: __host_survey.poll_queues is none
  block:
    - name: Remove the module option
      ansible.builtin.file:
        path: "{{ __host_files.module_options }}"
        state: absent
      when: "'module_options' in __host_survey.installed"
      register: __host_unsafe_options

    - name: Take it out of the initramfs
      ansible.builtin.include_tasks: initramfs.yml
      vars:
        __host_initramfs_state: absent
      when: __host_unsafe_options is changed or 'initramfs_stamp' in __host_survey.installed

- name: Give the driver and the drive their poll queues
  when:
    - __host_survey.poll_queues is not none
    - __host_polling and 'polling' not in __host_accept
    - __host_drive.kind | default('nvme') == 'nvme'
  block:
    # Not community.general.modprobe: that overwrites nvme.conf, and comments out the user's other nvme options.
    - name: Set the module option for each boot
      vars:
        __host_text: |
          # Managed by ssdlab.bench. host_state=absent removes it.
          # Do that before the bench has fewer than {{ __host_survey.poll_queues }} CPUs, or no NVMe drive will be found.
          options nvme poll_queues={{ __host_survey.poll_queues }}
      ansible.builtin.copy:
        content: "{{ __host_text }}"
        dest: "{{ __host_files.module_options }}"
        mode: "0644"
      when: __host_survey.texts.get(__host_files.module_options) != __host_text
      register: __host_module_options

    # Unless it builds for this host alone, dracut leaves /etc/modprobe.d out.
    - name: Have dracut take it along, for later kernels too
      vars:
        __host_text: |
          # Managed by ssdlab.bench. host_state=absent removes it.
          install_optional_items+=" {{ __host_files.module_options }} "
      ansible.builtin.copy:
        content: "{{ __host_text }}"
        dest: "{{ __host_files.dracut_options }}"
        mode: "0644"
      when: __host_survey.dracut and __host_survey.texts.get(__host_files.dracut_options) != __host_text
      register: __host_dracut_options

    - name: Put it into the initramfs, which loads the driver
      ansible.builtin.include_tasks: initramfs.yml
      vars:
        __host_initramfs_state: touch
      when: __host_module_options is changed or __host_dracut_options is changed or 'initramfs_stamp' not in __host_survey.installed

    - name: Set them now
      ssdlab.bench.host_poll_queues:
        count: "{{ __host_survey.poll_queues }}"
      when: "'polling' in __host_unmet"
      register: __host_poll_queues

    - name: Say that a built-in driver forgets them
      ansible.builtin.debug:
        msg: >-
          {{ inventory_hostname }}: the nvme driver is built into this kernel, so its poll queues end with a reboot,
          and each run sets them again. To keep them, add nvme.poll_queues={{ __host_survey.poll_queues }} to the
          kernel's command line.
      when: __host_survey.nvme_built_in and __host_poll_queues is changed
