---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: snia_latency
title: Latency test, after SNIA SSS PTS
source:
  title: The latency test of SNIA's SSS PTS, as Thomas-Krenn's TKperf and CloudHarmony's block-storage run it
  author: Thomas-Krenn and CloudHarmony
  url: https://github.com/thomas-krenn/TKperf
  revision: 638b083
assumed:
  - This was not written from the specification's text, and claims no conformance to it.
  - The sizes are TKperf's; block-storage adds 16 KiB. QD64 in preconditioning and new data for every write are block-storage's.
  - >-
    Latency is fio's total latency, submission included, as in both sources. A point's mean and maximum are those of all
    I/Os of its last 5 rounds, where the sources average a figure of each round.
  - Random addresses are independent draws, as in block-storage. TKperf leaves fio's map of visited blocks on.
  - >-
    As in both sources, only sequential writes precondition the drive. Rounds at QD1 may never use up a large drive's spare
    flash, and then they are steady at a lower latency than that of its random steady state.
  - The drive's write cache is left as it is. Nothing rests, neither after the purge nor between points.

fio: {ioengine: libaio, direct: true, refill_buffers: true}

phases:
  - {name: purge, like: snia_iops/purge}

  - {name: precondition, like: snia_throughput/precondition}

  - name: latency
    title: Latency by mix and block size
    summary: >-
      A round is 3 read shares × 3 block sizes of random I/O at QD1, 60 s each. Rounds repeat until the mean latency of
      4 KiB writes is steady over the last 5, or 25 times, and the figures are of those 5.
    needs: [precondition]
    sweep:
      read_pct: [100, 65, 0]
      bs: [8KiB, 4KiB, 512B]
    steps:
      - measure: {pattern: rnd, qd: 1, time: 60s}
    repeat: {rule: rounds, at_most: 25, window: 5, span_pct: 20, change_pct: 10, track: {read_pct: 0, bs: 4KiB},
             metric: total_lat_mean_us}
    scores:
      read_us: {kind: value, metric: total_lat_mean_us, where: {read_pct: 100, block_bytes: 4096},
                title: 4 KiB read latency, headline: true}
      mixed_us: {kind: value, metric: total_lat_mean_us, where: {read_pct: 65, block_bytes: 4096},
                 title: 4 KiB latency with 65% reads}
      write_us: {kind: value, metric: total_lat_mean_us, where: {read_pct: 0, block_bytes: 4096},
                 title: 4 KiB write latency, headline: true}
      steady: {kind: steady, title: Steady}
      rounds: {kind: rounds, title: Rounds until steady}
    columns: [total_lat_mean_us, total_lat_max_us, iops]
    charts:
      - {name: mean, kind: bars, title: Mean latency, x: block_bytes, series: read_pct, y: total_lat_mean_us,
         compare: {block_bytes: 4096}}
      - {name: maximum, kind: bars, title: Maximum latency, x: block_bytes, series: read_pct, y: total_lat_max_us,
         compare: {block_bytes: 4096}}
      - {name: rounds, kind: rounds, title: Mean latency of writes in each round, where: {read_pct: 0},
         series: block_bytes, y: total_lat_mean_us}
      - {name: rounds_maximum, kind: rounds, title: Maximum latency of writes in each round, where: {read_pct: 0},
         series: block_bytes, y: total_lat_max_us}
      - {name: steady, kind: rounds, title: Mean latency of 4 KiB writes in each round,
         where: {read_pct: 0, block_bytes: 4096}, y: total_lat_mean_us}
