---
argument_specs:
  main:
    short_description: Report on a run, or compare runs
    description:
      - With one run, rebuilds its figures, charts, report and archive from its raw files. With several, compares them.
      - Works on the controller, and needs no bench.
    options:
      report_runs:
        description: Result folders, their archives, folders that hold either, or patterns such as C(results/2026*).
        type: list
        elements: path
        default: []
      report_dir:
        description: Where a comparison goes. Default C(comparison) in the current directory.
        type: path
      report_highlight:
        description: The drive that stands out in a comparison. Its name or enough of it, or its bench, model or serial.
        type: str
      report_units:
        description: The unit of speeds and amounts.
        type: str
        choices: [MB, MiB]
        default: MB
      report_theme:
        description: C(light), C(dark), or a table of colours, font, logo, signature and the size of charts.
        type: raw
        default: light
      report_title:
        description: The title of the page.
        type: str
      report_names:
        description: A table from a drive's serial or recorded name to the name to show.
        type: dict
        default: {}
      report_drives:
        description: Keep only these drives, by name, model or serial.
        type: list
        elements: str
        default: []
      report_latest:
        description: Keep only each drive's latest complete run of each method.
        type: bool
        default: false
      report_baseline:
        description: A run to give the differences from, as a folder or an archive.
        type: path
      report_tolerance_pct:
        description: Fail if a headline score is missing, or worse than the baseline's by more than this.
        type: float
      report_redact:
        description: Leave the identifiers of drives and benches out of all that is written to O(report_dir).
        type: bool
        default: false
      report_live:
        description: For status.yml, also report each unfinished run so far.
        type: bool
        default: false
