---
- name: Compare the runs with each other, with a baseline or the original; or make a redacted copy
  vars:
    # A queue stands for its entries.
    reported: "[].[entries || [@]][][] | [?report].folder"
    folders: "{{ __run_outcomes | community.general.json_query(reported) }}"
    reproduced: "{{ __run_reproduced | default(false) }}"
    beside_the_run: "{{ folders[0] ~ ('-differences' if reproduced else '-comparison') }}"
  when:
    - folders | length > 0
    # One bench does it for all.
    - folders[0] in [__ssdlab_outcome] | community.general.json_query(reported)
    - folders | length > 1 or reproduced or __ssdlab_settings.gated_or_redacted
    - not ansible_check_mode
  block:
    - name: Build the comparison
      ssdlab.bench.report_build:
        runs: "{{ folders }}"
        baseline: "{{ __ssdlab_settings.run_from if reproduced else omit }}"
        dir: "{{ __ssdlab_settings.report_dir or (omit if __ssdlab_settings.report_redact else beside_the_run) }}"
        units: "{{ __ssdlab_settings.report_units }}"
        highlight: "{{ __ssdlab_settings.report_highlight }}"
        title: "{{ __ssdlab_settings.report_title }}"
        names: "{{ __ssdlab_settings.report_names }}"
        theme: "{{ __ssdlab_settings.report_theme }}"
        reference: "{{ __ssdlab_settings.report_baseline }}"
        tolerance_pct: "{{ __ssdlab_settings.report_tolerance_pct }}"
        redact: "{{ __ssdlab_settings.report_redact }}"
      register: __run_compared
      # A gate that fails is an answer, and the comparison is not to be built again.
      failed_when: __run_compared is failed and __run_compared.report is undefined

    - name: Keep the verdict of a gate that failed
      ansible.builtin.set_fact:
        __ssdlab_outcome: "{{ __ssdlab_outcome | combine({'failure': __ssdlab_outcome.failure | default(none) or __run_compared.msg}) }}"
      when: __run_compared.passed is false
  rescue:
    - name: Keep the failure
      ansible.builtin.set_fact:
        __ssdlab_outcome: "{{ __ssdlab_outcome | combine({'failure': ansible_failed_result.msg, 'uncompared': true}) }}"

    - name: Say how to go on
      ssdlab.bench.run_summary:
        outcomes: "{{ {inventory_hostname: __ssdlab_outcome} }}"

- name: Tell the bench that its run needs nothing more
  become: "{{ __ssdlab_settings.become }}"
  ssdlab.bench.run_state:
    state: compared
    state_dir: "{{ __ssdlab_settings.run_state_dir }}"
    id: "{{ __ssdlab_outcome.id }}"
  when:
    - __ssdlab_outcome.status | default('') == 'complete'
    - __run_outcomes | selectattr('uncompared', 'defined') | length == 0
  # A bench that has finished may have been turned off. The next command then only builds the comparison again.
  ignore_unreachable: true
