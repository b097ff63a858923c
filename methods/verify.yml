---
# yaml-language-server: $schema=../schemas/method.schema.json
format_version: 1
name: verify
title: Verification of every block
source:
  title: F3 (Fight Flash Fraud), whose f3write and f3read do this with files
  author: Michel Machado
  url: https://github.com/AltraMayor/f3
assumed:
  - Only the idea is F3's. This writes the device itself, in a format of its own that f3read can't check.
  - There is no purge, since a fake may fail the proof of one before it is verified.
  - >-
    16 threads each have one request of 1 MiB in flight, with direct I/O. The top of the drive is written first and its
    start last, so that a fake that wraps keeps good data up to its true capacity.

phases:
  - name: verify
    title: Verification
    summary: Every block is written with content that names its place and this run. After a flush, all is read back.
    steps:
      - verify: {range: 100%}
    scores:
      passed: {kind: verified, title: Every block came back, headline: true}
      usable_bytes: {kind: usable, title: Usable capacity, headline: true}
    columns: [bw_bytes_s, runtime_s]
    charts:
      - {name: read_back, kind: read_back, title: Read speed over capacity, where: {read_pct: 100}}
