---
- name: Report a run so far
  block:
    - name: Bring what it has measured to the controller
      ansible.builtin.import_tasks: transfer.yml
      vars:
        __results_packing: snapshot

    - name: Build the live report
      ssdlab.bench.report_live:
        fetched: "{{ __results_fetched.dest }}"
        packed: "{{ __results_packed.archive }}"
        run: "{{ __results_run }}"
        settings: "{{ __ssdlab_settings }}"
  always:
    - name: Remove the archive from the bench
      become: "{{ __ssdlab_settings.become }}"
      ssdlab.bench.run_state:
        state: fetched
        folder: "{{ __results_run.folder }}"
        id: "{{ __results_run.id }}"
        archive: "{{ __results_packed.archive.path }}"
      when: __results_packed.archive is defined
