---
argument_specs:
  main:
    short_description: Report on a run, or compare runs
    description:
      - With one run, rebuilds its figures, charts, report and archive from its raw files. With several, compares them.
      - Works on the controller, and needs no bench.
    options:
      report_runs:
        description: Result folders, their archives, or folders that hold either.
        type: list
        elements: path
        default: []
      report_dir:
        description: Where a comparison goes. Default C(comparison) in the current directory.
        type: path
      report_highlight:
        description: The drive that stands out in a comparison. All or part of its name, or its bench, model or serial.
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
