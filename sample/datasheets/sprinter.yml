---
source: Made-up datasheet of a simulated drive
seq_read: {speed: "14,500 MB/s"}
rnd_read:
  - {iops: "1,900K", qd: 256}
  - {iops: 25K, qd: 1}
capacity: 2000 GB
endurance: 1200 TBW
warranty: 5 years
