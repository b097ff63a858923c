---
argument_specs:
  main:
    short_description: Run a method on a drive, and report it
    description:
      - Starts, resumes or follows the run, and then fetches and reports it. This erases the drive.
      - It also takes the options of the C(drive), C(tools), C(host) and C(results) roles, and C(report_units).
    options:
      run_method:
        description: A built-in method's name, or the path of a method file or an fio job file. A list of them is a queue.
        type: raw
      run_queue:
        description: Runs to do in turn. The C(drive_) and C(run_) variables of each table are laid over the host's.
        type: list
        elements: dict
        default: []
      run_notify_url:
        description: The bench posts JSON to this address when a run ends. It is a secret.
        type: str
      run_save_method:
        description: For methods.yml, a new file in which to write O(run_method) out as a method file.
        type: path
      run_from:
        description: For reproduce.yml, a result folder or its archive.
        type: path
      run_only:
        description: Run only these phases, and those that they need.
        type: list
        elements: str
        default: []
      run_skip:
        description: Leave these phases out.
        type: list
        elements: str
        default: []
      run_time_scale:
        description: Multiplies every run time, ramp and rest.
        type: float
        default: 1
      run_size_scale:
        description: Multiplies every fixed amount.
        type: float
        default: 1
      run_fio_options:
        description: fio options to lay over the method's.
        type: dict
        default: {}
      run_sprandom_spare_pct:
        description: >-
          The drive's flash beyond its capacity, in percent of the capacity. Whole-drive random preconditioning then
          uses fio's sprandom, which is a deviation.
        type: float
      run_notes:
        description: Free text for the report.
        type: str
      run_seed:
        description: The seed of all random addresses. Fresh for each run unless set.
        type: int
      run_restart:
        description: Give up an unfinished run, keeping its results, and start anew.
        type: bool
        default: false
      run_resume:
        description: Go on with the run of this id, and start nothing.
        type: str
      run_give_up:
        description: Give up the run of this id, keeping its results, and start anew in its place alone.
        type: str
      run_hang_timeout:
        description: How long a job may go without a sign of life.
        type: str
        default: 10min
      run_state_dir:
        description: Where the bench keeps its runs.
        type: path
      drive_name:
        description: The drive's name in charts. Its model and capacity unless set.
        type: str
      drive_spare_pct:
        description: The share at the end of the drive to leave unwritten.
        type: float
        default: 0
