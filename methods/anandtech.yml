---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: anandtech
title: Enterprise synthetic tests, after AnandTech
source:
  title: "The Samsung 983 ZET (Z-NAND) SSD Review: How Fast Can Flash Memory Get?"
  author: Billy Tallis, AnandTech
  url: https://www.anandtech.com/show/13951/the-samsung-983-zet-znand-ssd-review
  revision: "2019-02-19"
assumed:
  - The review's synchronous system calls are pread and pwrite with direct I/O. The number of threads is the queue depth.
  - The drive is purged first and rests 15 minutes. There is no other rest.
  - Tests without random writes come first, so that the drive is prepared only once in each way.
  - Each point covers the whole drive, and is measured for 60 s after a 10 s ramp. Sequential tests use 128 KiB blocks.
  - Queue depths and block sizes double from point to point.
  - The review's power figures need a power analyser. Its Aerospike test is the method act.

fio: {ioengine: psync, direct: true}

overview:
  - name: qd1
    kind: table
    title: The four corners at QD1
    from: [{phase: qd1_rnd_read}, {phase: qd1_rnd_write}, {phase: qd1_seq_read}, {phase: qd1_seq_write}]
    columns: [iops, bw_bytes_s, lat_mean_us, lat_us.99, lat_us.99.99]

phases:
  - {name: purge, like: essd/purge}

  - name: seq_precondition
    title: Sequential preconditioning
    summary: The drive is written twice over, sequentially.
    needs: [purge]
    steps:
      - measure: {pattern: seq, bs: 128KiB, read_pct: 0, bytes: 200%, log: true}
    charts:
      - {name: speed, kind: timeline, title: "{phase}", x: time, y: bw_bytes_s}

  - name: qd1_rnd_read
    title: Random read at QD1
    summary: One thread reads random 4 KiB blocks.
    needs: [seq_precondition]
    workload: {pattern: rnd, bs: 4KiB, read_pct: 100}
    steps: &point
      - measure: {ramp: 10s, time: 60s}
    scores:
      iops: {kind: value, metric: iops, title: Random read at QD1, headline: true}
    columns: &figures [iops, bw_bytes_s, lat_mean_us, lat_us.99, lat_us.99.99]
    charts:
      - {name: latency, kind: bars, title: "{phase}: latency", y: [lat_mean_us, lat_us.99, lat_us.99.99]}

  - name: qd1_rnd_read_sizes
    title: Random read at QD1 by block size
    summary: One thread reads random blocks of 512 B to 1 MiB.
    needs: [seq_precondition]
    workload: {pattern: rnd, read_pct: 100}
    sweep:
      bs: {from: 512B, to: 1MiB, times: 2}
    steps: *point
    columns: *figures
    charts:
      - {name: iops, kind: lines, title: "{phase}: IOPS", x: block_bytes, y: iops, log_x: true}
      - {name: speed, kind: lines, title: "{phase}: speed", x: block_bytes, y: bw_bytes_s, log_x: true}

  - name: qd1_seq_read
    like: qd1_rnd_read
    title: Sequential read at QD1
    summary: One thread reads sequential 128 KiB blocks.
    workload: {pattern: seq, bs: 128KiB}
    scores:
      bytes_s: {kind: value, metric: bw_bytes_s, title: Sequential read at QD1}

  - name: qd1_seq_read_sizes
    like: qd1_rnd_read_sizes
    title: Sequential read at QD1 by block size
    summary: One thread reads sequential blocks of 512 B to 1 MiB.
    workload: {pattern: seq}

  - name: peak_rnd_read
    title: Peak random read
    summary: 1 to 512 threads read random 4 KiB blocks. The peak is the fewest threads that reach 95% of the best.
    needs: [seq_precondition]
    workload: {pattern: rnd, bs: 4KiB, read_pct: 100}
    sweep:
      threads: {from: 1, to: 512, times: 2}
    steps: *point
    scores:
      peak_qd: &peak_qd
        {kind: lowest_reaching, metric: iops, axis: threads, share_pct: 95, title: Queue depth at the peak}
      peak_iops:
        {kind: lowest_reaching, metric: iops, axis: threads, share_pct: 95, report: iops, title: Peak random read, headline: true}
      peak_mean_us: &peak_mean_us
        {kind: lowest_reaching, metric: iops, axis: threads, share_pct: 95, report: lat_mean_us, title: Mean latency at the peak}
      peak_99_us: &peak_99_us
        {kind: lowest_reaching, metric: iops, axis: threads, share_pct: 95, report: lat_us.99, title: 99% latency at the peak}
      peak_99_99_us: &peak_99_99_us
        {kind: lowest_reaching, metric: iops, axis: threads, share_pct: 95, report: lat_us.99.99, title: 99.99% latency at the peak}
    columns: *figures
    charts:
      - {name: iops, kind: lines, title: "{phase}: IOPS", x: threads, y: iops, log_x: true}
      - &latency {name: latency, kind: lines, title: "{phase}: latency",
                  x: threads, y: [lat_mean_us, lat_us.99, lat_us.99.99], log_x: true, log_y: true}

  - name: peak_seq_read
    like: peak_rnd_read
    title: Peak sequential read
    summary: 1 to 512 threads each read a slice of the drive in 128 KiB blocks. The peak is the fewest that reach 95% of the best.
    workload: {pattern: seq, bs: 128KiB}
    scores:
      peak_qd: *peak_qd
      peak_bytes_s:
        {kind: lowest_reaching, metric: iops, axis: threads, share_pct: 95, report: bw_bytes_s, title: Peak sequential read, headline: true}
      peak_mean_us: *peak_mean_us
      peak_99_us: *peak_99_us
      peak_99_99_us: *peak_99_99_us
    charts:
      - {name: speed, kind: lines, title: "{phase}: speed", x: threads, y: bw_bytes_s, log_x: true}
      - *latency
    assumed:
      - The review's uncoordinated sequential threads each take an equal slice of the drive.

  - name: qd1_seq_write
    like: qd1_seq_read
    title: Sequential write at QD1
    summary: One thread writes sequential 128 KiB blocks.
    workload: {read_pct: 0}
    scores:
      bytes_s: {kind: value, metric: bw_bytes_s, title: Sequential write at QD1}

  - name: qd1_seq_write_sizes
    like: qd1_seq_read_sizes
    title: Sequential write at QD1 by block size
    summary: One thread writes sequential blocks of 512 B to 1 MiB.
    workload: {read_pct: 0}

  - name: peak_seq_write
    like: peak_seq_read
    title: Peak sequential write
    summary: 1 to 512 threads each write a slice of the drive in 128 KiB blocks. The peak is the fewest that reach 95% of the best.
    workload: {read_pct: 0}
    scores:
      peak_qd: *peak_qd
      peak_bytes_s:
        {kind: lowest_reaching, metric: iops, axis: threads, share_pct: 95, report: bw_bytes_s, title: Peak sequential write, headline: true}
      peak_mean_us: *peak_mean_us
      peak_99_us: *peak_99_us
      peak_99_99_us: *peak_99_99_us

  - name: rnd_precondition
    title: Random preconditioning
    summary: The drive is filled, and then random writes come to twice its capacity.
    needs: [purge]
    steps:
      - prepare: {pattern: seq, bs: 128KiB, qd: 32, read_pct: 0, bytes: 100%, fio: {ioengine: libaio}}
      - measure: {pattern: rnd, bs: 4KiB, threads: 32, read_pct: 0, bytes: 200%}
    scores:
      written_bytes: {kind: written, title: Written}
    columns: [iops, lat_mean_us, runtime_s]
    assumed:
      - >-
        The random drive writes are independent draws from 32 threads. A sequential fill comes first, since a block that
        they miss would be spare flash.

  - name: qd1_rnd_write
    like: qd1_rnd_read
    title: Random write at QD1
    summary: One thread writes random 4 KiB blocks.
    needs: [rnd_precondition]
    workload: {read_pct: 0}
    scores:
      iops: {kind: value, metric: iops, title: Random write at QD1, headline: true}

  - name: peak_rnd_write
    like: peak_rnd_read
    title: Peak random write
    summary: 1 to 512 threads write random 4 KiB blocks. The peak is the fewest threads that reach 95% of the best.
    needs: [rnd_precondition]
    workload: {read_pct: 0}
    scores:
      peak_qd: *peak_qd
      peak_iops:
        {kind: lowest_reaching, metric: iops, axis: threads, share_pct: 95, report: iops, title: Peak random write, headline: true}
      peak_mean_us: *peak_mean_us
      peak_99_us: *peak_99_us
      peak_99_99_us: *peak_99_99_us

  - name: mixed
    title: Mixed random I/O
    summary: 32 and 128 threads run random 4 KiB I/O with 0 to 100% reads.
    needs: [rnd_precondition]
    workload: {pattern: rnd, bs: 4KiB}
    sweep:
      threads: [32, 128]
      read_pct: {from: 0, to: 100, step: 5}
    steps: *point
    scores:
      qd32_iops: {kind: value, metric: iops, where: {threads: 32, read_pct: 70}, title: 70% reads at QD32}
      qd128_iops: {kind: value, metric: iops, where: {threads: 128, read_pct: 70}, title: 70% reads at QD128}
    charts:
      - {name: iops, kind: lines, title: "{phase}", x: read_pct, y: iops, series: threads, compare: {threads: 32}}
    assumed:
      - The share of reads rises in steps of 5%, the smallest that the review mentions.

  - name: qd1_rnd_write_sizes
    like: qd1_rnd_read_sizes
    title: Random write at QD1 by block size
    summary: One thread writes random blocks of 512 B to 1 MiB.
    needs: [rnd_precondition]
    workload: {read_pct: 0}
    assumed:
      - This comes last, since larger writes undo what the 4 KiB preconditioning did.
