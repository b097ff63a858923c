---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: fixed_iops
title: Latency at fixed loads
source:
  title: Refresh Benchmark, the first item of its wish list
  author: FreshFlash4096
  url: https://freshflash4096.github.io
  revision: "2025-12-23"
assumed:
  - The post gives the idea and no values, so all of these are ours. The drive is preconditioned as in essd, with no polling.

fio: {ioengine: io_uring, direct: true}

phases:
  - {name: purge, like: essd/purge}
  - {name: seq_precondition, like: essd/seq_precondition}
  - {name: rnd_precondition, like: essd/rnd_precondition}

  - name: read
    title: Random reads
    summary: Random 4 KiB reads arrive at 1,000 to 800,000 a second, each rate for 300 s after a 30 s ramp.
    needs: [rnd_precondition]
    fio: {ioengine: psync}
    workload: {pattern: rnd, bs: 4KiB, read_pct: 100, threads: 100, arrivals: poisson}
    sweep:
      rate: [1000, 2000, 5000, 10000, 20000, 50000, 100000, 200000, 400000, 800000]
    steps:
      - measure: {ramp: 30s, time: 300s}
    scores:
      held_iops: {kind: best, metric: rate_iops, where: {held: true}, title: Highest read load held, headline: true}
    columns: [iops, lat_mean_us, lat_us.50, lat_us.99, lat_us.99.9, lat_us.99.99]
    charts:
      - {name: qos, kind: qos, title: "{phase}: latency percentiles by offered load", x: rate_iops, log_x: true}
      - {name: latency, kind: lines, title: "{phase}: 99% latency by offered load",
         x: rate_iops, y: lat_us.99, log_x: true, log_y: true}
      - {name: iops, kind: lines, title: "{phase}: IOPS by offered load", x: rate_iops, y: iops, log_x: true, log_y: true}
    assumed:
      - >-
        100 threads each draw their own Poisson arrivals, and have one I/O in flight at most. Latency runs from an I/O's
        submission. A percentile that would be a quarter higher from its arrival is withheld, as are all at a rate that is
        not held.
      - A rate is held when the drive does 98% of it.

  - name: mixed
    like: read
    title: Random I/O with 70% reads
    summary: Random 4 KiB I/O with 70% reads arrives at 1,000 to 800,000 a second, each rate for 300 s after a 30 s ramp.
    workload: {read_pct: 70}
    scores:
      held_iops: {kind: best, metric: rate_iops, where: {held: true}, title: Highest mixed load held, headline: true}

  - name: write
    like: read
    title: Random writes
    summary: Random 4 KiB writes arrive at 1,000 to 800,000 a second, each rate for 300 s after a 30 s ramp.
    workload: {read_pct: 0}
    scores:
      held_iops: {kind: best, metric: rate_iops, where: {held: true}, title: Highest write load held, headline: true}
