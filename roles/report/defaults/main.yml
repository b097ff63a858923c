---
# Shown and not set, since a role's defaults would override those of your own roles.
#
# report_runs: []        # Result folders, their archives, folders that hold either, or patterns
# report_dir:            # Where a comparison goes. Unset, it is ./comparison
# report_drives: []      # Keep only these drives
# report_latest: false   # Keep only each drive's latest complete run of each method
# report_highlight:      # The drive under review
# report_title:          # The title of the page
# report_names: {}       # From a serial or a recorded name to the name to show
# report_theme: light    # Or dark, or a table of your own
# report_units: MB       # Or MiB
# report_baseline:       # A run to give the differences from
# report_tolerance_pct:  # Fail if a headline score is worse than the baseline's by more than this
# report_redact: false   # Leave out serials, host names and the like
# report_live: false     # For status.yml: also report each unfinished run so far
