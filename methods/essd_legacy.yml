---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: essd_legacy
title: Enterprise SSD, as in the 970 PRO and PM983 reviews
source:
  title: The reviews of the 970 PRO 1TB and the PM983 960GB
  author: FreshFlash4096
  url: https://freshflash4096.github.io
assumed:
  - The I/O scheduler is none, and every workload is one fio job.
  - >-
    Random addresses are independent draws, in preconditioning too. Writing each block once would leave all spare flash
    free, as a sequential fill does.
  - >-
    Each sweep over block size that writes comes last in its half, since other sizes change the state that
    preconditioning left.

fio: {ioengine: io_uring, direct: true}

phases:
  - {name: purge, like: essd/purge}
  - {name: seq_precondition, like: essd/seq_precondition}
  - {name: seq_read, like: essd/seq_read}

  - name: seq_read_sizes
    title: Sequential read by block size
    summary: Sequential reads of 512 B to 128 KiB cover the whole drive at QD256, each for 300 s after a 30 s ramp.
    needs: [seq_precondition]
    workload: {pattern: seq, qd: 256, read_pct: 100}
    sweep:
      bs: {from: 512B, to: 128KiB, times: 2}
    steps:
      - measure: {ramp: 30s, time: 300s}
    charts:
      - {name: speed, kind: lines, title: "{phase}: speed", x: block_bytes, y: bw_bytes_s, log_x: true}
      - {name: latency, kind: lines, title: "{phase}: mean latency", x: block_bytes, y: lat_mean_us, log_x: true, log_y: true}
    columns: [bw_bytes_s, iops, lat_mean_us, lat_us.99.99]
    assumed:
      - The reviews' text gives no queue depth for the block sizes. It is 256, as in preconditioning.

  - {name: seq_write, like: essd/seq_write}

  - name: seq_write_sizes
    like: seq_read_sizes
    title: Sequential write by block size
    summary: Sequential writes of 512 B to 128 KiB cover the whole drive at QD256, each for 300 s after a 30 s ramp.
    workload: {read_pct: 0}
    assumed:
      - >-
        The reviews' text gives no queue depth for the block sizes. It is 256, as in preconditioning. The author started
        from ezfio, which runs this one sweep at QD1; if the reviews did too, their small sizes are slower than ours.

  - {name: rnd_precondition, like: essd/rnd_precondition}
  - {name: rnd_read, like: essd/rnd_read}

  - name: rnd_read_sizes
    like: seq_read_sizes
    title: Random read by block size
    summary: Random reads of 512 B to 128 KiB cover the whole drive at QD256, each for 300 s after a 30 s ramp.
    needs: [rnd_precondition]
    workload: {pattern: rnd}

  - {name: rnd_write, like: essd/rnd_write}
  - {name: mainstream, like: essd/mainstream}

  - name: rnd_write_sizes
    like: rnd_read_sizes
    title: Random write by block size
    summary: Random writes of 512 B to 128 KiB cover the whole drive at QD256, each for 300 s after a 30 s ramp.
    workload: {read_pct: 0}
