"""What becomes of each of fio's options in a stranger's job: it is passed on, replaced or refused.

It is an allow-list, so an option of a later fio is refused until someone has read what it does.
"""

ENGINES = ("psync", "sync", "vsync", "pvsync", "pvsync2", "libaio", "io_uring", "posixaio", "mmap", "splice")
SYNCHRONOUS = ("psync", "sync", "vsync", "pvsync", "pvsync2", "mmap", "splice")


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


PASSED = _names(
    """
    ioengine rw rw_sequencer bs ba bsrange bssplit bs_unaligned bs_is_seq_rand kb_base size io_size filesize offset
    offset_align offset_increment number_ios loops numjobs startdelay runtime time_based ramp_time wait_for stonewall
    new_group group_reporting exitall exit_what exitall_on_error iodepth iodepth_batch iodepth_batch_complete_min
    iodepth_batch_complete_max iodepth_low serialize_overlap io_submit_mode lockfile randrepeat randseed norandommap
    softrandommap sprandom spr_num_regions spr_op random_generator random_distribution percentage_random rwmixread
    rwmixwrite direct buffered atomic sync fsync fdatasync end_fsync fsync_on_close write_barrier sync_file_range
    fadvise_hint invalidate pre_read write_hint clocksource mem iomem_align hugepage-size lockmem verify do_verify
    verify_only verify_interval verify_offset verify_pattern verify_pattern_interval verify_fatal verify_async
    verify_async_cpus verify_backlog verify_backlog_batch experimental_verify verify_write_sequence verify_header_seed
    trim_percentage trim_verify_zero trim_backlog trim_backlog_batch zonemode zonesize zonecapacity zonerange zoneskip
    read_beyond_wp max_open_zones job_max_open_zones ignore_zone_limits zone_reset_threshold zone_reset_frequency
    recover_zbd_write_error nice prio prioclass priohint cpumask cpus_allowed cpus_allowed_policy numa_cpu_nodes
    numa_mem_policy thinktime thinktime_spin thinkcycles thinktime_blocks thinktime_blocks_type thinktime_iotime rate
    rate_min rate_iops rate_iops_min rate_process rate_cycle rate_ignore_thinktime max_latency latency_target
    latency_window latency_percentile latency_run flow flow_id flow_sleep zero_buffers refill_buffers scramble_buffers
    buffer_pattern buffer_compress_percentage buffer_compress_chunk dedupe_percentage dedupe_global dedupe_mode
    dedupe_working_set_percentage continue_on_error ignore_error steadystate steadystate_duration steadystate_ramp_time
    steadystate_check_interval
    """
)
# Those that fio knows only with some engines.
PASSED_WITH_ENGINE = _names(
    """
    userspace_reap nowait libaio_vectored cmdprio_percentage cmdprio_class cmdprio_hint cmdprio cmdprio_bssplit hipri
    hipri_percentage fixedbufs registerfiles sqthread_poll sqthread_poll_cpu nonvectored uncached force_async thp
    """
)
LABELS = ("name", "description")
# The guarded target is there already, and stays.
OF_THE_TARGET = _names(
    """
    filename directory filename_format unique_filename filetype nrfiles openfiles file_service_type fill_device
    fallocate overwrite create_serialize create_fsync create_on_open allow_file_create allow_mounted_write unlink
    unlink_each_loop
    """
)
OF_THE_OUTPUT = _names(
    """
    write_bw_log write_lat_log write_iops_log write_hist_log per_job_logs log_entries log_avg_msec log_hist_msec
    log_hist_coarseness log_window_value log_offset log_prio log_issue_time log_compression log_compression_cpus
    log_store_compressed log_alternate_epoch log_alternate_epoch_clock_id bwavgtime iopsavgtime stats clat_percentiles
    lat_percentiles slat_percentiles percentile_list block_error_percentiles significant_figures disk_util gtod_reduce
    gtod_cpu disable_lat disable_clat disable_slat disable_bw_measurement job_start_clock_id unified_rw_reporting
    unit_base error_dump verify_dump verify_state_save
    """
)
# Every job runs as a thread, and these others have no effect in fio itself.
IDLE = ("thread", "verifysort", "verifysort_nr", "flow_watermark")

_REFUSED = {
    "runs a program": "exec_prerun exec_postrun program arguments",
    "loads a profile, which brings jobs of its own": "profile",
    "reads another file": "include opendir read_iolog verify_state_load dp_scheme replay_redirect",
    "writes another file": "write_iolog merge_blktrace_file donorname",
    "uses the network": "hostname port listen protocol nfs_url http_host uri",
    "changes a setting of the bench": "ioscheduler cgroup cgroup_nodelete cgroup_weight",
    "runs the job as another user": "uid gid",
    "makes a file grow, and the target has a fixed size": "file_append",
    "is for commands that go past the guard": "cmd_type fdp dataplacement plids fdp_pli md_per_io_size pi_act pi_chk",
    "only creates files, and measures nothing": "create_only",
}
REFUSED = {name: reason for reason, names in _REFUSED.items() for name in _names(names)}

_REFUSED_ENGINES = {
    "runs a program": "exec",
    "uses the network": "net netsplice nfs http rdma rbd rados gfapi gfapi_async libhdfs libiscsi nbd dfs",
    "sends commands of its own to the drive, past the guard": "sg io_uring_cmd libzbc libblkio xnvme mtd",
    "does no I/O to a drive": "null cpuio",
    "works on the file system, and not on the data of one target": (
        "falloc ftruncate e4defrag filecreate filestat filedelete dircreate dirstat dirdelete"
    ),
    "is not for Linux": "windowsaio solarisaio",
}
REFUSED_ENGINES = {name: reason for reason, names in _REFUSED_ENGINES.items() for name in _names(names)}
