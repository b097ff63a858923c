---
- name: Check the variables
  ansible.builtin.import_role:
    name: ssdlab.bench.preflight
  tags: report

- name: Make the report
  ssdlab.bench.report_build:
    runs: "{{ __ssdlab_settings.report_runs }}"
    dir: "{{ __ssdlab_settings.report_dir }}"
    units: "{{ __ssdlab_settings.report_units }}"
    highlight: "{{ __ssdlab_settings.report_highlight }}"
    title: "{{ __ssdlab_settings.report_title }}"
    names: "{{ __ssdlab_settings.report_names }}"
    theme: "{{ __ssdlab_settings.report_theme }}"
    drives: "{{ __ssdlab_settings.report_drives }}"
    latest: "{{ __ssdlab_settings.report_latest }}"
    reference: "{{ __ssdlab_settings.report_baseline }}"
    tolerance_pct: "{{ __ssdlab_settings.report_tolerance_pct }}"
    redact: "{{ __ssdlab_settings.report_redact }}"
  tags: report
