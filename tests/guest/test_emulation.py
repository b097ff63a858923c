import json

import pytest

from support.guest import accel_option

GUEST_CPUS = 1


@pytest.mark.parametrize(
    ("accelerator", "version", "option"),
    [
        ("tcg", "7.2.22 (Debian 1:7.2+dfsg-7)", "tcg,thread=single"),
        ("tcg", "8.0.4", "tcg,thread=single"),
        ("tcg", "8.1.0", "tcg"),
        ("tcg", "10.0.2", "tcg"),
        ("kvm", "7.2.22", "kvm"),
    ],
)
def test_only_emulation_with_the_race_gets_one_thread(accelerator, version, option):
    assert accel_option(accelerator, f"QEMU emulator version {version}\n") == option


@pytest.mark.guest
@pytest.mark.full
def test_an_emulated_nvme_drive_misses_no_request(lab, guest):
    lab.inventory = guest.inventory()
    lab.unpack_fio("/tmp")
    # Each loop lets the queue run empty. With QEMU 7.2 on two cores, about one read in 30,000 then hung the drive.
    reads = "--ioengine=io_uring --direct=1 --invalidate=0 --rw=randread --bs=128k --iodepth=8 --size=2m --loops=12500"
    fio = f"/tmp/bin/fio --readonly --output-format=json --name=bursts --thread --filename={guest.device('plain')}"
    # The guest's kernel would reset a hung drive after 600 s.
    (job,) = json.loads(guest.run(f"{fio} {reads}", timeout=500))["jobs"]
    assert job["read"]["total_ios"] == 16 * 12500
