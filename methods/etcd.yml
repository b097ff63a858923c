---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: etcd
title: Sync latency for etcd
source:
  title: Using Fio to Tell Whether Your Storage is Fast Enough for Etcd
  author: Matteo Olivi and Mike Spreitzer, IBM
  url: https://www.ibm.com/cloud/blog/using-fio-to-tell-whether-your-storage-is-fast-enough-for-etcd
  revision: "2019-04-18"
assumed:
  - >-
    Red Hat's "Validating the hardware for etcd" sets the same limit of 10 ms. Its etcd-perf container runs another job:
    writes of 8,000 B to 100 MiB, for 60 s. This is the job of the IBM post.
  - Nothing is purged or preconditioned. The figure is that of the file system and the drive together, as they are.

fio: {ioengine: sync, direct: false, fdatasync: 1}

phases:
  - name: wal
    title: Write-ahead log
    summary: 22 MiB of a new file are written in order, 2,300 B at a time, with an fdatasync after each write.
    only_if: file_system
    steps:
      - allocate: {range: 22MiB}
      - measure: {pattern: seq, bs: 2300B, read_pct: 0, range: 22MiB, bytes: 22MiB}
    scores:
      sync_99_us: {kind: value, metric: sync_us.99, title: 99% sync latency, pass_under: 10000, headline: true}
      passed: {kind: exceeds, score: sync_99_us, title: Fast enough for etcd}
    columns: [iops, sync_mean_us, sync_us.50, sync_us.99, sync_us.99.9, sync_us.max]
    charts:
      - {name: verdict, kind: score, title: 99% sync latency against etcd's limit, score: sync_99_us}
      - {name: syncs, kind: bars, title: Sync latency by percentile,
         y: [sync_us.50, sync_us.90, sync_us.99, sync_us.99.9, sync_us.max], compare: false}
    assumed:
      - >-
        fio would create a file and reserve its space with fallocate. Here the first 22 MiB of the run's file are freed
        and reserved again, so each write meets unwritten space in the same way. The file may be longer.
      - The last of the 10,029 writes has no timed sync, since it ends the region exactly.
