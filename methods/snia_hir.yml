---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: snia_hir
title: Host idle recovery test, after SNIA SSS PTS
source:
  title: The host idle recovery test of SNIA's SSS PTS, as CloudHarmony's block-storage runs it
  author: CloudHarmony
  url: https://github.com/cloudharmony/block-storage
  revision: 9b15364
assumed:
  - This was not written from the specification's text, and claims no conformance to it.
  - 8 threads run at QD64, as in block-storage on a bench with 8 CPUs or more. On a smaller one it starts fewer.
  - >-
    A segment with no idle is one job of 1,800 s. block-storage means that too, but its loop sleeps after every 5 s, as in
    the segment before.
  - An idle time is exact. In block-storage, it is longer by the time that fio takes to end and to start.
  - A segment's mean is its writes ÷ its time of writing. Idle time does not count.
  - The drive's write cache is left as it is. Nothing rests after the purge.

fio: {ioengine: libaio, direct: true, refill_buffers: true}

overview:
  - name: segments
    kind: sequence
    title: Writes in all segments
    from:
      - {phase: idle_5s}
      - {phase: busy_5s, label: No idle}
      - {phase: idle_10s}
      - {phase: busy_10s, label: No idle}
      - {phase: idle_15s}
      - {phase: busy_15s, label: No idle}
      - {phase: idle_25s}
      - {phase: busy_25s, label: No idle}
      - {phase: idle_50s}
      - {phase: busy_50s, label: No idle}
    y: iops
    mean_over: 5s
  - name: means
    kind: bars
    title: The mean of each segment, over its time of writing
    from:
      - {phase: idle_5s}
      - {phase: busy_5s, label: No idle (1)}
      - {phase: idle_10s}
      - {phase: busy_10s, label: No idle (2)}
      - {phase: idle_15s}
      - {phase: busy_15s, label: No idle (3)}
      - {phase: idle_25s}
      - {phase: busy_25s, label: No idle (4)}
      - {phase: idle_50s}
      - {phase: busy_50s, label: No idle (5)}
    y: iops

phases:
  - {name: purge, like: snia_iops/purge}

  - name: precondition
    title: Preconditioning
    summary: The drive is filled sequentially, and then gets two drive writes of random 4 KiB blocks, drawn independently.
    needs: [purge]
    steps:
      - prepare: {pattern: seq, bs: 128KiB, qd: 64, read_pct: 0, bytes: 100%}
      - prepare: {pattern: rnd, bs: 4KiB, threads: 8, qd: 64, read_pct: 0, bytes: 200%}
    assumed:
      - >-
        This phase is ours. block-storage starts its rounds on the purged drive, and a large one is steady in them long
        before it is full, with nothing to recover from. run_skip=precondition leaves it out.

  - name: steady
    title: Rounds until steady
    summary: >-
      A round is 30 minutes of random 4 KiB writes, of which the last is measured. Rounds repeat until the IOPS of that
      minute is steady over the last 5, or 25 times.
    needs: [purge, precondition]
    workload: &writes {pattern: rnd, bs: 4KiB, threads: 8, qd: 64, read_pct: 0}
    steps:
      - prepare: {<<: *writes, time: 29min}
      - measure: {time: 1min}
    repeat: {rule: rounds, at_most: 25, window: 5, span_pct: 20, change_pct: 10, track: {}}
    scores:
      iops: {kind: value, metric: iops, title: 4 KiB write before any idle time, headline: true}
      steady: {kind: steady, title: Steady}
      rounds: {kind: rounds, title: Rounds until steady}
    columns: &figures [iops, bw_bytes_s, lat_mean_us]
    charts:
      - {name: rounds, kind: rounds, title: Writes in the last minute of each round}
    assumed:
      - The first 29 minutes of a round are one job, where block-storage starts one each minute.

  - name: idle_5s
    title: 5 s idle
    summary: 360 times, 5 s of random 4 KiB writes are followed by 5 s of idle time.
    needs: [steady]
    workload: {<<: *writes, idle_after: 5s}
    steps:
      - measure: {time: 1800s, parts: 360}
    scores:
      iops: {kind: overall_rate, metric: iops, title: 4 KiB write with 5 s idle, headline: true}
    columns: *figures
    charts:
      - {name: iops, kind: sequence, title: "Writes in 5 s bursts, with {phase}", y: iops}

  - name: busy_5s
    title: No idle after the 5 s segment
    summary: Random 4 KiB writes go on for 1,800 s with no pause.
    needs: [idle_5s]
    workload: *writes
    steps:
      - measure: {time: 1800s, log: true}
    scores:
      iops: {kind: overall_rate, metric: iops, title: 4 KiB write after the 5 s segment}
    columns: *figures
    charts:
      - {name: iops, kind: timeline, title: "{phase}", x: time, y: iops}

  - name: idle_10s
    like: idle_5s
    title: 10 s idle
    summary: 360 times, 5 s of random 4 KiB writes are followed by 10 s of idle time.
    workload: {idle_after: 10s}
    scores:
      iops: {kind: overall_rate, metric: iops, title: 4 KiB write with 10 s idle}

  - name: busy_10s
    like: busy_5s
    title: No idle after the 10 s segment
    needs: [idle_10s]
    scores:
      iops: {kind: overall_rate, metric: iops, title: 4 KiB write after the 10 s segment}

  - name: idle_15s
    like: idle_5s
    title: 15 s idle
    summary: 360 times, 5 s of random 4 KiB writes are followed by 15 s of idle time.
    workload: {idle_after: 15s}
    scores:
      iops: {kind: overall_rate, metric: iops, title: 4 KiB write with 15 s idle}

  - name: busy_15s
    like: busy_5s
    title: No idle after the 15 s segment
    needs: [idle_15s]
    scores:
      iops: {kind: overall_rate, metric: iops, title: 4 KiB write after the 15 s segment}

  - name: idle_25s
    like: idle_5s
    title: 25 s idle
    summary: 360 times, 5 s of random 4 KiB writes are followed by 25 s of idle time.
    workload: {idle_after: 25s}
    scores:
      iops: {kind: overall_rate, metric: iops, title: 4 KiB write with 25 s idle}

  - name: busy_25s
    like: busy_5s
    title: No idle after the 25 s segment
    needs: [idle_25s]
    scores:
      iops: {kind: overall_rate, metric: iops, title: 4 KiB write after the 25 s segment}

  - name: idle_50s
    like: idle_5s
    title: 50 s idle
    summary: 360 times, 5 s of random 4 KiB writes are followed by 50 s of idle time.
    workload: {idle_after: 50s}
    scores:
      iops: {kind: overall_rate, metric: iops, title: 4 KiB write with 50 s idle, headline: true}

  - name: busy_50s
    like: busy_5s
    title: No idle after the 50 s segment
    needs: [idle_50s]
    scores:
      iops: {kind: overall_rate, metric: iops, title: 4 KiB write after the 50 s segment}
