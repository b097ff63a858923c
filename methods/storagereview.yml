---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: storagereview
title: Enterprise synthetic workloads, after StorageReview
source:
  title: The enterprise review of the Samsung SSD 840 Pro
  author: StorageReview
assumed:
  - The engine is libaio with direct I/O, and every workload covers the whole drive.
  - The drive rests 15 minutes after a purge, and nowhere else.
  - Each point is measured for 300 s after a 30 s ramp.
  - >-
    Latency is fio's total latency, submission included; only the chart of 100 ms samples has completion latency. As in
    the review, the deviation of a mix is the mean of that of its reads and that of its writes. The mean is of all I/Os.
  - The review's database tests are not run here. The method oltp has the one that needs no licence.

fio: {ioengine: libaio, direct: true}

phases:
  - {name: purge, like: essd/purge}

  - name: precondition_4k
    title: Preconditioning with 4 KiB writes
    summary: 16 threads at QD16 write the drive twice over in random 4 KiB blocks, and then until IOPS is steady.
    needs: [purge]
    workload: {pattern: rnd, bs: 4KiB, threads: 16, qd: 16, read_pct: 0, log: true}
    steps:
      - measure: {bytes: 100%, every_block: true}
      - measure: {bytes: 100%, parts: 10}
      - measure: {bytes: 2300%, until_steady: {metric: iops, slope_pct: 10, window: 30s}}
    scores:
      written_bytes: {kind: written, title: Written}
      steady: {kind: steady, title: Steady by the method's rule}
      steady_strict: {kind: steady_strict, title: Steady by the strict rule}
    columns: &figures [iops, total_lat_mean_us, total_lat_max_us, total_lat_stdev_us]
    charts:
      - {name: iops, kind: timeline, title: "{phase}", x: time, y: iops}
      - {name: latency, kind: timeline, title: "{phase}: mean completion latency", x: time, y: lat_mean_us}
      - {name: maximum, kind: intervals, title: "{phase}: maximum latency", y: total_lat_max_us}
      - {name: deviation, kind: intervals, title: "{phase}: standard deviation of latency", y: total_lat_stdev_us}
    assumed:
      - &steady >-
        The review does not define steady state. The rule is essd's: two drive writes, then until the slope of IOPS has
        stayed within ±10% for 30 s, or for 23 more.
      - The first drive write covers every block, so that no later read finds one that was never written.

  - name: rnd_4k
    title: Random 4 KiB
    summary: 16 threads at QD16 read, and then write, random 4 KiB blocks.
    needs: [precondition_4k]
    sweep:
      read_pct: [100, 0]
    steps:
      - measure: {pattern: rnd, bs: 4KiB, threads: 16, qd: 16, ramp: 30s, time: 300s}
    scores:
      read_iops: {kind: value, metric: iops, where: {read_pct: 100}, title: 4 KiB read, headline: true}
      write_iops: {kind: value, metric: iops, where: {read_pct: 0}, title: 4 KiB write, headline: true}
    columns: *figures
    charts:
      - {name: iops, kind: bars, title: "{phase}: IOPS", x: read_pct, y: iops}
      - {name: latency, kind: bars, title: "{phase}: mean latency", x: read_pct, y: total_lat_mean_us}
      - {name: maximum, kind: bars, title: "{phase}: maximum latency", x: read_pct, y: total_lat_max_us}
      - {name: deviation, kind: bars, title: "{phase}: standard deviation of latency", x: read_pct, y: total_lat_stdev_us}

  - name: purge_8k
    like: purge
    title: Purge for the 8 KiB mix
    assumed:
      - The drive is purged again, since the review's 8 KiB preconditioning starts at burst speed.

  - name: precondition_8k
    like: precondition_4k
    title: Preconditioning with the 8 KiB mix
    summary: >-
      On the filled drive, 16 threads at QD16 run random 8 KiB I/O with 70% reads until the writes come to twice the
      drive, and then until IOPS is steady.
    needs: [purge_8k]
    workload: {bs: 8KiB, read_pct: 70}
    # 30% of the I/O is writes, so these amounts write the drive 2 and 23 times.
    steps:
      - prepare: {pattern: seq, bs: 128KiB, qd: 32, read_pct: 0, bytes: 100%}
      - measure: {bytes: 667%, parts: 20}
      - measure: {bytes: 7667%, until_steady: {metric: iops, slope_pct: 10, window: 30s}}
    assumed:
      - *steady
      - >-
        A sequential fill comes first, which the review does not mention. Two drive writes of the mix alone miss 14% of
        the blocks, which would be spare flash and flatter the steady state.

  - name: mix_8k
    title: Random 8 KiB with 70% reads
    summary: The mix runs at 2, 4, 8 and 16 threads, each at QD 2, 4, 8 and 16.
    needs: [precondition_8k]
    sweep:
      threads: [2, 4, 8, 16]
      qd: [2, 4, 8, 16]
    steps:
      - measure: {pattern: rnd, bs: 8KiB, read_pct: 70, ramp: 30s, time: 300s}
    scores:
      iops: {kind: value, metric: iops, where: {threads: 16, qd: 16}, title: 8 KiB mix at 16 threads × QD16, headline: true}
    columns: *figures
    charts:
      - {name: iops, kind: lines, title: "{phase}: IOPS",
         x: qd, log_x: true, y: iops, series: threads, compare: {threads: 16}}
      - {name: latency, kind: lines, title: "{phase}: mean latency",
         x: qd, log_x: true, y: total_lat_mean_us, log_y: true, series: threads, compare: {threads: 16}}
      - {name: maximum, kind: lines, title: "{phase}: maximum latency",
         x: qd, log_x: true, y: total_lat_max_us, series: threads, compare: {threads: 16}}
      - {name: deviation, kind: lines, title: "{phase}: standard deviation of latency",
         x: qd, log_x: true, y: total_lat_stdev_us, series: threads, compare: {threads: 16}}
