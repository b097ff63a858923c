---
- name: Fetch and verify its result
  ansible.builtin.import_role:
    name: ssdlab.bench.results
    tasks_from: fetch
  vars:
    __results_run: "{{ __ssdlab_run }}"

- name: Report it, and only then let the bench forget it
  block:
    - name: Build the report
      ssdlab.bench.report_build:
        runs: ["{{ __ssdlab_result }}"]
        units: "{{ __ssdlab_settings.report_units }}"
        title: "{{ __ssdlab_settings.report_title }}"
        names: "{{ __ssdlab_settings.report_names }}"
        theme: "{{ __ssdlab_settings.report_theme }}"
      register: __run_reported
  always:
    - name: Remove the bench's copy, unless the run is still to be resumed or reported
      ansible.builtin.import_role:
        name: ssdlab.bench.results
        tasks_from: remove
      vars:
        __results_run: "{{ __ssdlab_run }}"
        __results_keep: "{{ __run_ended.run.status != 'complete' or __run_reported is failed }}"

- name: Keep the outcome
  ansible.builtin.set_fact:
    __run_outcome:
      status: "{{ __run_reported.status }}"
      id: "{{ __ssdlab_run.id }}"
      read_only: "{{ __ssdlab_run.drive.read_only | default(false) }}"
      folder: "{{ __ssdlab_result }}"
      report: "{{ __run_reported.report }}"
      # A verification that fails is an answer: its run is complete, and has no way on.
      failure: "{{ __run_reported.bad_data if __run_ended.run.status == 'complete' else __run_ended.summary }}"
      ways: "{{ [] if __run_ended.run.status == 'complete' and __run_reported.bad_data else ['run_resume'] }}"
