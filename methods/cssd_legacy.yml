---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: cssd_legacy
title: Consumer SSD, as in the 970 PRO and PM983 reviews
source:
  title: The reviews of the 970 PRO 1TB and the PM983 960GB, and the method post that they follow
  author: FreshFlash4096
  url: https://freshflash4096.github.io
  revision: "2025-06-22"
assumed:
  - The I/O scheduler is none, and every workload is one fio job.
  - >-
    The reviews rest "enough" between steps. We rest 15 minutes after a purge and after each whole-drive write,
    5 minutes between other phases, and not at all after the last purge.
  - Random addresses are independent draws, except in preconditioning, which covers every block.
  - The reviews' Windows tests are not run here.

fio: {ioengine: libaio, direct: true}

phases:
  - {name: purge, like: cssd/purge}
  - {name: fill, like: cssd/fill}
  - {name: precondition, like: cssd/precondition}

  - name: seq_sync_write
    title: Synchronous sequential writes
    summary: Sequential 128 KiB writes with sync=1 go at QD1 to the space between 8 GiB and 75%, for 500 MiB or 120 s.
    needs: [precondition]
    workload: {pattern: seq, bs: 128KiB, qd: 1, read_pct: 0, offset: 8GiB, end: 75%}
    steps:
      - measure: {bytes: 500MiB, time: 120s, fio: {sync: true}}
    rest_after: 5min
    scores:
      sync_bytes_s: {kind: value, metric: bw_bytes_s, title: Sequential sync write, headline: true}
    charts:
      - name: speed
        kind: bars
        title: "{phase}"
        y: bw_bytes_s
        label: With sync
        beside: [{phase: seq_rw_ratio, where: {qd: 1, read_pct: 0}, label: Without sync}]
    assumed:
      - The cap of 120 s is from the author's later method.

  - name: rnd_sync_write
    like: seq_sync_write
    without: [workload]
    title: Synchronous random writes
    summary: Random 4 KiB writes with sync=1 go to the first 8 GiB at QD1, for 500 MiB or 120 s.
    workload: {pattern: rnd, bs: 4KiB, qd: 1, read_pct: 0, range: 8GiB}
    scores:
      sync_bytes_s: {kind: value, metric: bw_bytes_s, title: Random sync write, headline: true}
    charts:
      - name: speed
        kind: bars
        title: "{phase}"
        y: bw_bytes_s
        label: With sync
        beside: [{phase: rnd_rw_ratio, where: {qd: 1, read_pct: 0}, label: Without sync}]

  - name: seq_rw_ratio
    title: Sequential I/O by read/write ratio
    summary: >-
      Sequential 128 KiB I/O goes to the space between 8 GiB and 75% at QD 1, 2 and 4 with 0 to 100% reads. Of five runs
      of 384 MiB, the best and the worst are dropped.
    needs: [precondition]
    sweep:
      qd: [1, 2, 4]
      read_pct: {from: 0, to: 100, step: 10}
    steps:
      - measure: {pattern: seq, bs: 128KiB, offset: 8GiB, end: 75%, bytes: 384MiB}
    repeat: {rule: fixed, times: 5, report: trimmed_mean}
    rest_between: 30s
    rest_after: 5min
    weighted: {over: qd, weights: [0.7, 0.2, 0.1]}
    scores:
      weighted_mean_bytes_s: {kind: mean, of: weighted, metric: bw_bytes_s, title: Sequential weighted mean, headline: true}
    charts:
      - {name: speed, kind: lines, title: "{phase}", x: read_pct, y: bw_bytes_s, series: qd}
      - {name: weighted, kind: lines, title: "{phase}, weighted", of: weighted, x: read_pct, y: bw_bytes_s}
    assumed:
      - The rest between runs is 30 s, and every run starts in the same region.
      - >-
        The post gives a run as 128 MiB × 3 for sequential and 4 MiB × 160 for random I/O, and names no pause. Each runs
        here as one job of 384 or 640 MiB. If the author paused between those parts, a drive had more time to recover.

  - name: rnd_rw_ratio
    like: seq_rw_ratio
    title: Random I/O by read/write ratio
    summary: >-
      Random 4 KiB I/O goes to the first 8 GiB at QD 1, 2 and 4 with 0 to 100% reads. Of five runs of 640 MiB, the best
      and the worst are dropped.
    steps:
      - measure: {pattern: rnd, bs: 4KiB, range: 8GiB, bytes: 640MiB}
    scores:
      weighted_mean_bytes_s: {kind: mean, of: weighted, metric: bw_bytes_s, title: Random weighted mean, headline: true}

  - name: latency
    title: Latency at QD1
    summary: 640 MiB of random 4 KiB I/O goes to the first 8 GiB at QD1, with 100, 70 and 0% reads.
    needs: [precondition]
    sweep:
      read_pct: [100, 70, 0]
    steps:
      - measure: {pattern: rnd, bs: 4KiB, qd: 1, range: 8GiB, bytes: 640MiB}
    rest_between: 30s
    rest_after: 5min
    columns: [iops, ios, lat_us.90, lat_us.99, lat_us.99.9, lat_us.99.99, lat_us.99.999]
    scores:
      read_99_99_us: {kind: value, metric: lat_us.99.99, where: {read_pct: 100}, title: 99.99% read latency}
      write_99_99_us: {kind: value, metric: lat_us.99.99, where: {read_pct: 0}, title: 99.99% write latency}
    charts:
      - {name: tail, kind: tail, title: Tail latency at QD1, series: read_pct, compare: {read_pct: 70}}
    assumed:
      - >-
        Each ratio runs once, as the 970 PRO review says, and is as long as a random run above. Few I/Os then lie beyond
        99.999%, which the table marks.

  - {name: final_purge, like: cssd/final_purge}
