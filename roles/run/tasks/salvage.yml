---
- name: Fetch and verify the earlier run's result
  ansible.builtin.import_role:
    name: ssdlab.bench.results
    tasks_from: fetch
  vars:
    __results_run: "{{ __ssdlab_run }}"

- name: Report it if that works, since the report can be built at any time
  block:
    - name: Build the report
      ssdlab.bench.report_build:
        runs: ["{{ __ssdlab_result }}"]
        units: "{{ __ssdlab_settings.report_units }}"
        title: "{{ __ssdlab_settings.report_title }}"
        names: "{{ __ssdlab_settings.report_names }}"
        theme: "{{ __ssdlab_settings.report_theme }}"
  rescue:
    - name: Say where the result is
      ansible.builtin.debug:
        msg: "{{ inventory_hostname }}: the earlier result is in {{ __ssdlab_result }}, and report.yml can build its report."

- name: Let the bench forget it, or for an entry of a queue its archive
  ansible.builtin.import_role:
    name: ssdlab.bench.results
    tasks_from: remove
  vars:
    __results_run: "{{ __ssdlab_run }}"
    __results_keep: "{{ 'estimate' in __ssdlab_run and __ssdlab_run.status != 'complete' }}"
