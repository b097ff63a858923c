---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: snia_throughput
title: Throughput test, after SNIA SSS PTS
source:
  title: The throughput test of SNIA's SSS PTS, as CloudHarmony's block-storage runs it
  author: CloudHarmony
  url: https://github.com/cloudharmony/block-storage
  revision: 9b15364
assumed:
  - This was not written from the specification's text, and claims no conformance to it.
  - >-
    The sizes, the preconditioning and QD64 are block-storage's. Thomas-Krenn's TKperf has the same rounds and rule, but
    other small sizes, no preconditioning, and watches only 1024 KiB.
  - >-
    One thread runs, as in TKperf by default. block-storage starts one for each CPU, up to 8, and all go through the same
    addresses, which a drive may serve from its cache.
  - >-
    The data is fio's default buffers, which flatter a drive that compresses. block-storage sets refill_buffers, which
    would hold one thread to about 4 GB/s.
  - Every job starts at the drive's first block, as in both sources, so the rounds may reach only a part of a large drive.
  - The drive's write cache is left as it is. Nothing rests, neither after a purge nor between points.

fio: {ioengine: libaio, direct: true}

overview:
  - name: speed
    kind: bars
    title: Sequential speed, the mean of the last 5 rounds
    from: [{phase: seq_1024k, label: 1024 KiB}, {phase: seq_128k, label: 128 KiB}]
    x: read_pct
    y: bw_bytes_s

phases:
  - {name: purge, like: snia_iops/purge}

  - name: precondition
    title: Preconditioning
    summary: The drive is written twice over, sequentially, in 128 KiB blocks at QD64.
    needs: [purge]
    steps:
      - prepare: {pattern: seq, bs: 128KiB, qd: 64, read_pct: 0, bytes: 200%}

  - name: seq_1024k
    title: Sequential 1024 KiB
    summary: >-
      A round is 60 s of sequential reads and 60 s of sequential writes. Rounds repeat until the writes are steady over
      the last 5, or 25 times, and the figures are the mean of those 5.
    needs: [precondition]
    workload: {pattern: seq, bs: 1024KiB, qd: 64}
    sweep:
      read_pct: [100, 0]
    steps:
      - measure: {time: 60s}
    repeat: {rule: rounds, at_most: 25, window: 5, span_pct: 20, change_pct: 10, track: {read_pct: 0}}
    scores:
      read_bytes_s: {kind: value, metric: bw_bytes_s, where: {read_pct: 100}, title: 1024 KiB read, headline: true}
      write_bytes_s: {kind: value, metric: bw_bytes_s, where: {read_pct: 0}, title: 1024 KiB write, headline: true}
      steady: {kind: steady, title: Steady}
      rounds: {kind: rounds, title: Rounds until steady}
    columns: [bw_bytes_s, iops, lat_mean_us]
    charts:
      - {name: writes, kind: rounds, title: "{phase}: writes in each round", where: {read_pct: 0}, y: bw_bytes_s}
      - {name: reads, kind: rounds, title: "{phase}: reads in each round", where: {read_pct: 100}, y: bw_bytes_s}

  - {name: purge_128k, like: purge, title: Purge for 128 KiB}

  - {name: precondition_128k, like: precondition, title: Preconditioning for 128 KiB, needs: [purge_128k]}

  - name: seq_128k
    like: seq_1024k
    title: Sequential 128 KiB
    needs: [precondition_128k]
    workload: {bs: 128KiB}
    scores:
      read_bytes_s: {kind: value, metric: bw_bytes_s, where: {read_pct: 100}, title: 128 KiB read, headline: true}
      write_bytes_s: {kind: value, metric: bw_bytes_s, where: {read_pct: 0}, title: 128 KiB write, headline: true}
      steady: {kind: steady, title: Steady}
      rounds: {kind: rounds, title: Rounds until steady}
