---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: cssd
title: Consumer SSD (cSSD)
source:
  title: Refresh Benchmark
  author: FreshFlash4096
  url: https://freshflash4096.github.io
  revision: "2025-12-23"
assumed:
  - The I/O scheduler is none, and every workload is one fio job.
  - io_uring counts as usable when a one-second read with the real options succeeds before the purge.
  - >-
    The post gives 5 to 15 minutes of rest. We rest 15 minutes after a purge and after each whole-drive write,
    5 minutes between other phases, and not at all after the last purge.
  - Random addresses are independent draws, except in preconditioning, which covers every block.
  - Each job has its own recorded seed.
  - The drive's write cache, power state and NUMA node are recorded and left as they are.

fio:
  ioengine: io_uring
  direct: true
  sqthread_poll: true
  hipri: true
  registerfiles: true
  fixedbufs: true

phases:
  - name: purge
    title: Purge
    summary: The drive is erased, and then rests.
    steps:
      - purge
    rest_after: 15min

  - name: fill
    title: Fill
    summary: The whole drive is written twice, sequentially, in 128 KiB blocks at QD256, with a rest in between.
    needs: [purge]
    sweep:
      pass: [1, 2]
    steps:
      - measure: {pattern: seq, bs: 128KiB, qd: 256, read_pct: 0, bytes: 100%, log: true}
    rest_between: 15min
    rest_after: 15min
    figures: [cache]
    scores:
      mean_bytes_s: {kind: overall_rate, title: Fill mean, headline: true}
      low1_bytes_s: {kind: sample_percentile, percentile: 1, where: {pass: 1}, title: Fill bottom 1%, headline: true}
    charts:
      - {name: time, kind: timeline, title: Fill speed over time, x: time, y: bw_bytes_s, series: pass, compare: {pass: 1}}
      - name: capacity
        kind: timeline
        title: Fill speed over capacity
        x: capacity_pct
        y: bw_bytes_s
        series: pass
        compare: {pass: 1}
      - {name: latency, kind: timeline, title: Fill latency over time, x: time, y: lat_mean_us, series: pass}
      - {name: scores, kind: score, title: Fill mean and bottom 1%, score: [mean_bytes_s, low1_bytes_s]}
    assumed:
      - The post's "overall mean" is the bytes of both passes divided by the time of both.
      - >-
        The SLC cache ends at the first sample under 70% of the starting speed (the median of the first 5 samples)
        from which the medians of the next 5 samples and of the next 10 s are under that too.

  - name: active_range
    title: Random reads by active range
    summary: 1 GiB of random 4 KiB reads at QD256 is drawn from the first 1 GiB, then from ranges that double up to the whole drive.
    needs: [fill]
    sweep:
      range: {from: 1GiB, to: 100%, times: 2}
    steps:
      - measure: {pattern: rnd, bs: 4KiB, qd: 256, read_pct: 100, bytes: 1GiB}
    rest_after: 5min
    charts:
      - {name: iops, kind: lines, title: Random reads by active range, x: range_bytes, y: iops, log_x: true}

  - name: precondition
    title: Preconditioning
    summary: The first 8 GiB are written in random 4 KiB blocks; after a rest, the last 25% of the drive is trimmed.
    needs: [fill]
    steps:
      - measure: {pattern: rnd, bs: 4KiB, qd: 256, read_pct: 0, range: 8GiB, bytes: 8GiB, every_block: true, log: true}
      - rest: 5min
      - trim: {offset: 75%}
    rest_after: 5min
    scores:
      written_bytes: {kind: written, title: Written}
    charts:
      - {name: iops, kind: timeline, title: Preconditioning, x: time, y: iops}
    assumed:
      - The random write runs at QD256, and the rest before the trim is 5 minutes.

  - name: sync_write
    title: Synchronous writes
    summary: Random 4 KiB writes with sync=1 go to the first 8 GiB at QD1, for 500 MiB or 120 s.
    needs: [precondition]
    steps:
      - measure: {pattern: rnd, bs: 4KiB, qd: 1, read_pct: 0, range: 8GiB, bytes: 500MiB, time: 120s, fio: {sync: true}}
    rest_after: 5min
    scores:
      sync_bytes_s: {kind: value, metric: bw_bytes_s, title: Sync write, headline: true}
    charts:
      - name: speed
        kind: bars
        title: Synchronous write speed
        y: bw_bytes_s
        label: With sync
        beside: [{phase: rw_ratio, where: {qd: 1, read_pct: 0}, label: Without sync}]
      - name: latency
        kind: bars
        title: Synchronous write latency
        y: lat_mean_us
        label: With sync
        beside: [{phase: rw_ratio, where: {qd: 1, read_pct: 0}, label: Without sync}]

  - name: rw_ratio
    title: Performance by read/write ratio
    summary: >-
      Random 4 KiB I/O goes to the first 8 GiB at QD 1, 2 and 4 with 0 to 100% reads, in runs of at most 1 GB and 30 s
      that repeat until the last three agree.
    needs: [precondition]
    sweep:
      qd: [1, 2, 4]
      read_pct: {from: 0, to: 100, step: 10}
    steps:
      - measure: {pattern: rnd, bs: 4KiB, range: 8GiB, bytes: 1GB, time: 30s}
    repeat: {rule: rse, at_least: 5, at_most: 10, window: 3, below_pct: 5}
    rest_between: 30s
    rest_after: 5min
    weighted: {over: qd, weights: [0.80, 0.15, 0.05]}
    scores:
      weighted_mean_bytes_s:
        kind: mean
        of: weighted
        metric: bw_bytes_s
        where: {read_pct: [10, 20, 30, 40, 50, 60, 70, 80, 90]}
        title: Weighted mean
        headline: true
    charts:
      - {name: speed, kind: lines, title: Speed by read/write ratio, x: read_pct, y: bw_bytes_s, series: qd}
      - {name: iops, kind: lines, title: IOPS by read/write ratio, x: read_pct, y: iops, series: qd}
      - {name: weighted, kind: lines, title: Weighted speed, of: weighted, x: read_pct, y: bw_bytes_s}
      - {name: score, kind: score, title: Weighted mean, score: weighted_mean_bytes_s}
    assumed:
      - >-
        The post says that sequential speed is measured outside the first 8 GiB, but describes no such test after the
        preconditioning, so none runs. The method cssd_legacy has those of the earlier reviews.
      - The post's 1 GB is 10⁹ bytes, and the rest between runs is 30 s.
      - >-
        RSE is the sample standard deviation of the last 3 runs' IOPS ÷ √3 ÷ their mean, checked again after each run
        from the fifth on.

  - name: slc_reclaim
    title: SLC cache reclaim
    summary: Half of the purged drive is filled; after 5 to 240 s of idle time, sequential writes go on for 60 s.
    sweep:
      idle: [5s, 10s, 15s, 30s, 60s, 120s, 240s]
    steps:
      - purge
      - rest: 15min
      - prepare: {pattern: seq, bs: 128KiB, qd: 256, read_pct: 0, range: 50%, bytes: 50%}
      - measure: {pattern: seq, bs: 128KiB, qd: 256, read_pct: 0, offset: 50%, time: 60s, log: true}
    rest_after: 5min
    figures: [wrap]
    charts:
      - {name: written, kind: bars, title: Written after an idle time, x: idle_s, y: written_bytes}
      - {name: speed, kind: timeline, title: Write speed after an idle time, x: time, y: bw_bytes_s, series: idle_s}
      - {name: bytes, kind: timeline, title: Bytes written after an idle time, x: time, y: written_bytes, series: idle_s}
    assumed:
      - The write after the idle time starts at the 50% mark and wraps within the second half, with a warning if it does.

  - name: final_purge
    title: Final purge
    summary: The drive is erased, ready for the Windows tests.
    steps:
      - purge
