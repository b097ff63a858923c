---
- name: Find the drive, and plan for it
  check_mode: true
  block:
    - name: Find the drive
      ansible.builtin.import_role:
        name: ssdlab.bench.drive
        tasks_from: locate

    - name: Check that the run fits
      ssdlab.bench.run_fit:
        work: "{{ __run_work }}"
        drive: "{{ __ssdlab_drive }}"
        bench: "{{ __run_found.bench }}"
