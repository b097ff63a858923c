---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: ezfio
title: Sustained performance, after ezFIO
source:
  title: ezFIO, the script ezfio.py with its default options
  author: Earle F. Philhower III
  url: https://github.com/earlephilhower/ezfio
  revision: bbaff26
assumed:
  - As in ezFIO, nothing is purged, nothing rests, and a point is measured from its first I/O.
  - The whole drive is used, where ezFIO rounds it down to whole GiB.
  - A size under the drive's logical block is skipped. ezFIO goes by the physical block, and charts such a size as 0.
  - Mean latency is fio's total latency, submission included, as in ezFIO. Percentiles are of completion latency in both.
  - The MB/s of ezFIO's own charts are MiB/s. With report_units=MiB, these are too.

fio: {ioengine: libaio, direct: true}

phases:
  - name: seq_precondition
    title: Sequential preconditioning
    summary: The drive is written twice over, sequentially, in 128 KiB blocks at QD64.
    steps:
      - prepare: &fill {pattern: seq, bs: 128KiB, qd: 64, read_pct: 0, bytes: 100%}
      - prepare: *fill
    assumed:
      - ezFIO lists this step at QD256, and gives fio QD64. We follow the job.

  - name: seq_read
    title: Sequential read by block size
    summary: One thread at QD256 reads sequentially in blocks of 512 B to 128 KiB, 120 s each.
    needs: [seq_precondition]
    workload: {pattern: seq, qd: 256, read_pct: 100}
    sweep:
      bs: {from: 512B, to: 128KiB, times: 2}
    steps: &point
      - measure: {time: 120s}
    scores:
      bytes_s: {kind: value, metric: bw_bytes_s, where: {block_bytes: 131072}, title: 128 KiB sequential read, headline: true}
    columns: &figures [iops, bw_bytes_s, total_lat_mean_us]
    charts:
      - {name: speed, kind: lines, title: "{phase}", x: block_bytes, y: bw_bytes_s, log_x: true}

  - name: rnd_read_sizes
    like: seq_read
    title: Random read by block size
    summary: 16 threads at QD16 read random blocks of 512 B to 128 KiB, 120 s each.
    workload: {pattern: rnd, threads: 16, qd: 16}
    scores:
      bytes_s: {kind: value, metric: bw_bytes_s, where: {block_bytes: 131072}, title: 128 KiB random read}

  - name: seq_write
    like: seq_read
    title: Sequential write at QD1 by block size
    summary: One thread at QD1 writes sequentially in blocks of 512 B to 128 KiB, 120 s each.
    workload: {qd: 1, read_pct: 0}
    scores:
      bytes_s: {kind: value, metric: bw_bytes_s, where: {block_bytes: 131072}, title: 128 KiB sequential write at QD1,
                headline: true}

  - name: rnd_precondition
    title: Random preconditioning
    summary: The full drive gets two drive writes of random 4 KiB blocks at QD256, drawn independently.
    needs: [seq_precondition]
    steps:
      - prepare: &draws {pattern: rnd, bs: 4KiB, qd: 256, read_pct: 0, bytes: 100%}
      - prepare: *draws

  - name: rnd_read
    title: Random 4 KiB read by threads
    summary: 1 to 256 threads at QD1 read random 4 KiB blocks, 120 s each.
    needs: [rnd_precondition]
    workload: {pattern: rnd, bs: 4KiB, qd: 1, read_pct: 100}
    sweep:
      threads: {from: 1, to: 256, times: 2}
    steps: *point
    scores:
      best_iops: {kind: best, metric: iops, title: 4 KiB random read, headline: true}
    columns: *figures
    charts:
      - &iops {name: iops, kind: lines, title: "{phase}", x: threads, y: iops, log_x: true}
      - {name: latency, kind: lines, title: "{phase}: mean latency", x: threads, y: total_lat_mean_us, log_x: true}

  - name: mixed
    like: rnd_read
    title: Random 4 KiB with 30% writes by threads
    summary: 1 to 256 threads at QD1 run random 4 KiB I/O with 70% reads, 120 s each.
    workload: {read_pct: 70}
    scores:
      best_iops: {kind: best, metric: iops, title: 4 KiB with 30% writes, headline: true}
    charts:
      - *iops
      - {name: read_tail, kind: tail, title: "Latency of the reads, with 30% writes", direction: read,
         where: {threads: [1, 4, 16, 32]}, series: threads, compare: {threads: 32}}
      - {name: write_tail, kind: tail, title: "Latency of the writes, with 30% writes", direction: write,
         where: {threads: [1, 4, 16, 32]}, series: threads, compare: {threads: 32}}
    assumed:
      - ezFIO's exceedance charts are drawn as percentiles, so that its share of 0.001 is the 99.9th here.

  - name: stability
    title: Stability
    summary: 256 threads at QD1 run random 4 KiB I/O with 70% reads for 20 minutes.
    needs: [rnd_precondition]
    steps:
      - measure: {pattern: rnd, bs: 4KiB, threads: 256, qd: 1, read_pct: 70, ramp: 5s, time: 1205s, log: true}
    scores:
      iops: {kind: value, metric: iops, title: Mean over 20 minutes}
      variation_pct: {kind: variation, metric: iops, title: Variation of IOPS between seconds}
    columns: *figures
    charts:
      - {name: iops, kind: timeline, title: "{phase}", x: time, y: iops}
    assumed:
      - >-
        ezFIO runs 1,210 s and drops the first 5 s of its samples, which are a ramp here. Its chart and its variation take
        about 1,080 of the other seconds. Ours take all, and the chart has a sample every 100 ms.

  - name: rnd_write
    like: rnd_read
    title: Random 4 KiB write by threads
    summary: 1 to 256 threads at QD1 write random 4 KiB blocks, 120 s each.
    workload: {read_pct: 0}
    scores:
      best_iops: {kind: best, metric: iops, title: 4 KiB random write, headline: true}

  - name: rnd_write_sizes
    like: rnd_read_sizes
    title: Random write by block size
    summary: 16 threads at QD16 write random blocks of 512 B to 128 KiB, 120 s each.
    needs: [rnd_precondition]
    workload: {read_pct: 0}
    scores:
      bytes_s: {kind: value, metric: bw_bytes_s, where: {block_bytes: 131072}, title: 128 KiB random write}
    assumed:
      - As in ezFIO, each size meets flash that 4 KiB writes left, so its figure is not that size's own steady state.
