---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: act
title: Aerospike's storage workload (after ACT, written anew as fio jobs)
source:
  title: "The Samsung 983 ZET (Z-NAND) SSD Review: How Fast Can Flash Memory Get?"
  author: Billy Tallis, AnandTech
  url: https://www.anandtech.com/show/13951/the-samsung-983-zet-znand-ssd-review
  revision: "2019-02-19"
assumed:
  - This is not the Aerospike Certification Tool, and its score is no certification.
  - The drive is purged first and rests 15 minutes.

fio: {ioengine: psync, direct: true}

phases:
  - {name: purge, like: anandtech/purge}
  - {name: rnd_precondition, like: anandtech/rnd_precondition}

  - name: act
    title: Highest load that passes
    summary: >-
      1× is 2000 reads a second of 1536 B, with 23.5 writes and 23.5 reads a second of 128 KiB. From 150× or more, the
      load steps down until it is held for an hour within the latency limits.
    needs: [rnd_precondition]
    steps:
      - search:
          load: multiple
          jobs:
            small_reads: {pattern: rnd, bs: 1536B, round_up: true, read_pct: 100, threads: 62, rate: 2000, scales: rate,
                          judged: true}
            large_reads: {pattern: rnd, bs: 128KiB, read_pct: 100, rate: 23.5, scales: rate}
            large_writes: {pattern: rnd, bs: 128KiB, read_pct: 0, rate: 23.5, scales: rate, fio: {sync: dsync}}
          passes:
            held_pct: 99
            max_lag: 10s
            slow: [{over: 1ms, below_pct: 5}, {over: 8ms, below_pct: 1}, {over: 64ms, below_pct: 0.1}]
          rule: step_down
          from: 150
          to: 1024
          step_pct: 20
          screen_time: 60s
          time: 1h
    scores:
      multiple: {kind: search_load, title: Highest multiple, headline: true}
      iops: {kind: search_iops, title: Small reads at that multiple}
    columns: [iops, runtime_s, lat_mean_us, lat_us.99, lat_us.99.9]
    charts:
      - {name: iops, kind: lines, title: Small reads in each trial, x: multiple, y: iops, log_x: true, compare: false}
      - {name: latency, kind: lines, title: Latency of small reads in each trial,
         x: multiple, y: [lat_mean_us, lat_us.99, lat_us.99.9], log_x: true, log_y: true, compare: false}
    assumed:
      - >-
        1000 records of 1536 B a second, with as much again for defragmentation, make 23.5 large writes and as many large
        reads a second.
      - Of the review's 64 threads, one does the large reads, one the large writes, and 62 the small reads.
      - The large writes use O_DSYNC, as ACT does by default.
      - >-
        A rate is held when each of the three jobs does 99% of the I/Os offered, ends at most 10 s behind, and waits no
        longer than that for one I/O. ACT allows 10 s of lag to each thread at any moment; we don't see a lag that builds
        up slowly and is made up before the end.
      - >-
        In place of ACT's early give-up, each load must pass 60 s before its hour. A step is 20% of the load, and the last
        step is bisected to the whole multiple.
      - >-
        A trial is judged by latency from each read's arrival, with an estimate of the reads that fell due while their
        thread was held up. ACT times a read from its submission, so it may pass a drive that pauses where we don't.
