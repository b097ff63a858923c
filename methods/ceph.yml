---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: ceph
title: Synced writes for Ceph
source:
  title: Ceph Disk Benchmarks
  author: TheJJ
  url: https://github.com/TheJJ/ceph-diskbench
assumed:
  - The source neither purges nor preconditions, and nor does this. The drive is measured in the state that it is in.

# As in the source, every thread starts at the drive's first block.
fio: {ioengine: pvsync, direct: true, fdatasync: 1, offset_increment: 0}

phases:
  - name: sync_write
    title: Synced 4 KiB writes
    summary: >-
      1 to 32 threads write 4 KiB blocks in order, each followed by an fdatasync, for 20 s a point, with the drive's
      write cache enabled and then disabled.
    workload: {pattern: seq, bs: 4KiB, qd: 1, read_pct: 0}
    sweep:
      write_cache: [enabled, disabled]
      threads: {from: 1, to: 32, times: 2}
    steps:
      - measure: {time: 20s}
    scores:
      one_thread_iops: {kind: best, metric: iops, where: {threads: 1}, title: Synced writes of one thread, headline: true}
      peak_iops: {kind: best, metric: iops, title: Peak synced writes, headline: true}
      peak_threads: {kind: lowest_reaching, axis: threads, metric: iops, share_pct: 95, title: Threads at the peak}
    columns: [iops, lat_mean_us, sync_mean_us, sync_us.99]
    charts:
      - {name: iops, kind: lines, title: Synced writes by threads, x: threads, y: iops, series: write_cache, log_x: true,
         compare: true}
      - {name: sync, kind: lines, title: Mean sync latency by threads, x: threads, y: sync_mean_us, series: write_cache,
         log_x: true, compare: true}
    assumed:
      - The source doubles its jobs until IOPS stop rising, which its drives do by 16. This goes to 32, as threads of one fio.
      - The peak's thread count is the lowest that reaches 95% of the most IOPS. Each score takes the better cache setting.
      - >-
        The source switches the cache of SATA drives only. This also switches that of an NVMe drive. A drive whose cache
        can't be switched is measured once, as it is.
      - Each thread stays within the drive's first part, which is its capacity ÷ the number of threads.
