---
# Shown and not set, since a role's defaults would override those of your own roles.
#
# run_method:              # A built-in method's name, or the path of a method file or an fio job file; or a list
# run_queue: []            # Runs to do in turn, each a table of drive_ and run_ variables
# run_notify_url:          # The bench posts there when a run ends. A secret
# run_save_method:         # For methods.yml: write run_method out in this new file, to build on
# run_from:                # For reproduce.yml: a result folder, or its archive
# run_only: []             # Run only these phases, and those that they need
# run_skip: []             # Leave these phases out
# run_time_scale: 1        # Multiplies run times, ramps and rests
# run_size_scale: 1        # Multiplies fixed amounts, such as 8 GiB
# run_fio_options: {}      # Laid over the method's
# run_sprandom_spare_pct:  # The drive's spare flash, such as 14.5: precondition with fio's sprandom
# run_notes:               # Text for the report
# run_seed:                # Unset, it is fresh for each run
# run_restart: false       # Give up an unfinished run, and start anew
# run_resume:              # A run's id: go on with that run, and start nothing
# run_give_up:             # A run's id: replace that run alone
# run_hang_timeout: 10min  # A job with no sign of life for this long fails the run
# run_state_dir:           # Where the bench keeps its runs. Unset, it is /var/lib/ssdlab/runs for root
# drive_name:              # Its name in charts. Unset, it is the model and capacity
# drive_spare_pct: 0       # The share at the end of the drive to leave unwritten
