"""The documentation of the report_build action."""

DOCUMENTATION = """
module: report_build
short_description: Rebuild a run's report, or compare drives
description:
  - With one run, makes its C(summary.json), C(tables/), charts, reports and archive from its raw files.
  - With several, or with O(baseline), O(reference), O(drives) or O(latest), writes a comparison and only reads them.
  - Works on the controller, and needs gnuplot 5.4 or later there. In check mode it only lists the runs.
author: The ssdlab.bench maintainers
options:
  runs:
    description: Result folders, their archives, folders that hold either, or patterns.
    type: list
    elements: path
    required: true
  dir:
    description:
      - Where a comparison goes. By default C(comparison) in the current directory; with O(baseline), a folder beside
        the run whose name ends in C(-differences).
      - A single archive is unpacked here, and by default beside itself.
    type: path
  units:
    description: Whether speeds and amounts are shown in powers of 1000 or of 1024.
    type: str
    choices: [MB, MiB]
    default: MB
  highlight:
    description: The drive that stands out in a comparison. Its name or enough of it, or its bench, model or serial.
    type: str
  baseline:
    description: Someone else's run, as a folder or an archive. Each figure is then given as a difference from theirs.
    type: path
  reference:
    description: As O(baseline), for a run that these do not reproduce. It is what C(report_baseline) sets.
    type: path
  tolerance_pct:
    description: Fail, once the report is written, if a headline score is missing or worse by more than this.
    type: float
  title:
    description: The title of the page.
    type: str
  names:
    description: A table from a drive's serial or recorded name to the name to show.
    type: dict
  theme:
    description: C(light), C(dark), or a table of colours, font, logo, signature and the size of charts.
    type: raw
    default: light
  drives:
    description: Keep only these drives, by name, model or serial.
    type: list
    elements: str
  latest:
    description: Keep only each drive's latest complete run of each method.
    type: bool
    default: false
  redact:
    description:
      - Leave the identifiers of drives and benches out of all that is written.
      - One run is then only read, and a redacted copy of it goes to O(dir), by default C(redacted).
    type: bool
    default: false
"""

EXAMPLES = """
- name: Compare every run in results/
  ssdlab.bench.report_build:
    runs: [results]
    dir: review
    highlight: 970 PRO
"""

RETURN = """
report:
  description: The path of report.html.
  type: str
  returned: unless in check mode
status:
  description: C(complete), C(stopped) or C(failed). For a comparison, the worst of its runs.
  type: str
  returned: unless in check mode
exact:
  description: Whether no run deviates from its method.
  type: bool
  returned: unless in check mode
passed:
  description: The verdict of the gate, or null without O(tolerance_pct).
  type: bool
  returned: unless in check mode
bad_data:
  description: For one run with a verification that failed, the sentences that name its bad ranges. Otherwise null.
  type: str
  returned: unless in check mode
"""
