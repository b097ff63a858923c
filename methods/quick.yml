---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: quick
title: Quick look (burst figures)
caveat: >-
  These are burst figures: each test lasts seconds, like a short task on a desktop. A drive can be far slower in long
  writes, or when it is full or hot. The methods cssd and essd measure that, and erase the drive.
source:
  title: Our own method, for a first look at a drive
  author: ssdlab.bench
assumed:
  - Nothing is purged or preconditioned, so the drive is measured in the state that it is in.
  - All jobs use libaio with direct I/O and no polling, which needs no root and no tuning.
  - A deep queue is QD8 for sequential 1 MiB I/O, and 4 threads at QD32 for random 4 KiB I/O, on SATA too.
  - Mean latency includes the time to submit a request, since a program waits for that too.

fio: {ioengine: libaio, direct: true}

phases:
  - name: data
    title: Test data
    summary: >-
      The first 1 GiB is written, so that the reads find real data. A slow drive stops after 60 s, and the tests then
      keep to the part that it wrote.
    only_if: writable
    steps:
      - prepare: {pattern: seq, bs: 1MiB, qd: 8, read_pct: 0, range: 1GiB, bytes: 1GiB, time: 60s, fio: {end_fsync: true}}
    rest_after: 10s

  - name: read
    title: Reads
    summary: >-
      The test data is read in four ways, for 10 s each. Sequential reads are like copying a large file, and random ones
      like starting a program. At QD1 one request is in flight at a time, as in most desktop work. A deep queue shows
      the most that the drive can do.
    only_if: writable
    needs: [data]
    within: data
    workload: {read_pct: 100, range: 1GiB, time: 10s}
    sweep:
      cases:
        - {pattern: seq, bs: 1MiB, qd: 8, threads: 1}
        - {pattern: seq, bs: 1MiB, qd: 1, threads: 1}
        - {pattern: rnd, bs: 4KiB, qd: 32, threads: 4}
        - {pattern: rnd, bs: 4KiB, qd: 1, threads: 1}
    steps:
      - measure: {}
    rest_between: 5s
    rest_after: 5s
    scores:
      seq_bytes_s:
        {kind: value, metric: bw_bytes_s, where: {pattern: seq, qd: 8}, title: Sequential read, headline: true}
      rnd_iops:
        {kind: value, metric: iops, where: {pattern: rnd, qd: 32}, title: "Random read, deep queue", headline: true}
      qd1_lat_us:
        {kind: value, metric: total_lat_mean_us, where: {pattern: rnd, qd: 1}, title: Latency of one random read,
         headline: true}
    columns: [bw_bytes_s, iops, total_lat_mean_us, lat_us.99]
    charts:
      - {name: speed, kind: bars, title: "{phase}", x: [pattern, block_bytes, qd, threads], y: bw_bytes_s}

  - name: write
    like: read
    title: Writes
    summary: >-
      The test data is overwritten in the same four ways, each for 10 s or 8 GiB. On most consumer drives, that is little
      enough to fit a fast cache.
    workload: {read_pct: 0, bytes: 8GiB}
    scores:
      seq_bytes_s:
        {kind: value, metric: bw_bytes_s, where: {pattern: seq, qd: 8}, title: Sequential write, headline: true}
      rnd_iops:
        {kind: value, metric: iops, where: {pattern: rnd, qd: 32}, title: "Random write, deep queue", headline: true}
      qd1_lat_us:
        {kind: value, metric: total_lat_mean_us, where: {pattern: rnd, qd: 1}, title: Latency of one random write,
         headline: true}

  - name: sync_write
    title: Synchronous writes
    summary: >-
      Random 4 KiB writes at QD1, for 10 s. Each waits until its data would survive a power cut, as a database's commit
      does. Drives with no power-loss protection are far slower at this than at plain writes.
    only_if: writable
    needs: [data]
    within: data
    steps:
      - measure: {pattern: rnd, bs: 4KiB, qd: 1, read_pct: 0, range: 1GiB, time: 10s, fio: {sync: true}}
    scores:
      sync_iops: {kind: value, metric: iops, title: Synchronous write, headline: true}
    columns: [bw_bytes_s, iops, total_lat_mean_us, lat_us.99]
    charts:
      - name: iops
        kind: bars
        title: Random writes, with and without sync
        y: iops
        label: With sync
        beside: [{phase: write, where: {pattern: rnd, qd: 1}, label: Without sync}]

  - name: read_as_found
    like: read
    without: [needs, within]
    title: Reads of the drive as it is
    summary: >-
      The drive is read in four ways, for 10 s each. Sequential reads, from its start, are like copying a large file.
      Random ones, from all of it, are like starting a program. At QD1 one request is in flight at a time, as in most
      desktop work. A deep queue shows the most that the drive can do.
    only_if: read_only
    workload: {range: 100%}
    scores:
      seq_bytes_s:
        {kind: value, metric: bw_bytes_s, where: {pattern: seq, qd: 8}, title: Sequential read (as found),
         headline: true}
      rnd_iops:
        {kind: value, metric: iops, where: {pattern: rnd, qd: 32}, title: "Random read, deep queue (as found)",
         headline: true}
      qd1_lat_us:
        {kind: value, metric: total_lat_mean_us, where: {pattern: rnd, qd: 1}, title: Latency of one random read (as found),
         headline: true}

  - name: scan
    title: A look for slow regions
    summary: >-
      Each hundredth of the drive is read for up to 1 s, in 256 KiB pieces from all over it. That is done twice and the
      faster time counts, so that a moment of other work is not taken for a slow region.
    only_if: read_only
    sweep:
      pass: [1, 2]
      offset: {from: 0%, to: 99%, step: 1%}
    steps:
      - measure: {pattern: rnd, every_block: true, bs: 256KiB, qd: 16, read_pct: 100, range: 1%, bytes: 1%, time: 1s}
    rest_between: 100ms
    assumed:
      - On a large drive this reads a sample. It finds wide slow regions, and not single bad blocks.
