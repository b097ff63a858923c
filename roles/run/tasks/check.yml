---
# On a bench that is set up, the first look has brought all that is needed, and no module runs here.
- name: Keep what the first look has shown
  ansible.builtin.set_fact:
    __ssdlab_drive: "{{ __run_seen.drive | default({}) }}"
    __ssdlab_tools: "{{ __run_seen.tools | default({}) }}"

- name: Find and guard the drive
  ansible.builtin.include_role:
    name: ssdlab.bench.drive
    tasks_from: guard
  vars:
    __drive_purges: "{{ __run_work.purges }}"
    __drive_leftover_uuid: "{{ __run_leftover_uuid }}"
  when: "'drive' not in __run_seen"

- name: Check that the run fits
  ssdlab.bench.run_fit:
    work: "{{ __run_work }}"
    drive: "{{ __ssdlab_drive }}"
    bench: "{{ __run_found.bench }}"

- name: Deliver fio
  ansible.builtin.include_role:
    name: ssdlab.bench.tools
    tasks_from: deliver
  when: "'tools' not in __run_seen"

- name: Install the database
  ansible.builtin.include_role:
    name: ssdlab.bench.tools
    tasks_from: database
    apply:
      become: "{{ __ssdlab_settings.become }}"
  when: __run_work.database
