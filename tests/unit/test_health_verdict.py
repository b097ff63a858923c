"""The verdict on a drive's health."""

import json

import pytest

from support import synthetic, synthetic_phase

SOUND = {"critical_warning": 0, "media_errors": 0, "used_pct": 3, "warning_minutes": 0}


def health(tmp_path, before, after, attributes=None):
    folder = synthetic_phase.write(tmp_path, [1000])
    if attributes is not None:
        rows = [{"name": name, "raw": {"string": text}} for name, text in attributes.items()]
        (folder / "raw/drive").mkdir(exist_ok=True)
        (folder / "raw/drive/after-smartctl.json").write_text(json.dumps({"ata_smart_attributes": {"table": rows}}))

    def change(manifest):
        manifest["smart"] = {"before": before, "after": after}
        manifest["drive"]["kind"] = "nvme" if attributes is None else "sata"

    synthetic.edit(folder, "manifest.json", change)
    return synthetic_phase.summary(folder)["health"]


@pytest.mark.parametrize(
    ("before", "after", "verdict", "words"),
    [
        (SOUND, SOUND, "good", "no fault, no media errors and 3% of its life used."),
        (None, {"critical_warning": 0}, "good", "does not report its media errors or wear"),
        (None, None, None, "No SMART data"),
        (SOUND, None, None, "not after it"),
        (None, {"temperature_c": 40, "media_errors": 0}, None, "does not say"),
        (SOUND | {"media_errors": 2}, SOUND | {"media_errors": 2}, "caution", "2 media errors"),
        (SOUND, SOUND | {"used_pct": 90}, "caution", "90% of its rated life"),
        (SOUND, SOUND | {"critical_warning": 2}, "caution", "too hot"),
        (SOUND, SOUND | {"media_errors": 5}, "failing", "rose by 5"),
        (SOUND, SOUND | {"critical_warning": 1}, "failing", "spare flash"),
        (SOUND | {"critical_warning": 4}, None, "failing", "reliability"),
    ],
)
def test_the_verdict_follows_smart(tmp_path, before, after, verdict, words):
    found = health(tmp_path, before, after)
    assert found["verdict"] == verdict
    assert words in found["reason"]


@pytest.mark.parametrize(
    ("attributes", "verdict"),
    [
        ({"Reallocated_Sector_Ct": "0 (2000 0)", "Current_Pending_Sector": "0", "Power_On_Hours": "900"}, "good"),
        ({"Reallocated_Sector_Ct": "12"}, "caution"),
        ({"Current_Pending_Sector": "1"}, "caution"),
        ({"Reallocated_Sector_Ct": None}, "good"),
    ],
)
def test_a_sata_drive_that_passes_its_own_check_is_not_good_with_bad_sectors(tmp_path, attributes, verdict):
    assert health(tmp_path, SOUND, SOUND, attributes)["verdict"] == verdict
