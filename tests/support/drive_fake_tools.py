"""Stands in for nvme, hdparm and smartctl. A drive's state is a JSON file; its flash is a test's loop device.

Called as: drive_fake_tools.py STATE_FOLDER TOOL ARGUMENT...
"""

import json
import os
import sys
import time

STATES, TOOL, *ARGUMENTS = sys.argv[1:]
DEVICE = next(word for word in ARGUMENTS if word.startswith("/"))
STATE_FILE = os.path.join(STATES, os.path.basename(DEVICE))
with open(STATE_FILE) as stored:
    drive = json.load(stored)


def erase():
    gate = drive.get("erase_waits_for")
    while gate and not os.path.exists(gate):
        time.sleep(0.01)
    if drive.get("erase_error"):
        sys.exit(drive["erase_error"])
    with open(drive["flash"], "r+b") as flash:
        size = flash.seek(0, os.SEEK_END)
        flash.seek(0)
        flash.write(bytes([drive.get("erased_byte", 0)]) * int(size * drive.get("erased_share", 1)))
        flash.flush()
        os.fsync(flash.fileno())


def sanitize_is_running():
    """A sanitize goes on in the background, and ends at the third look."""
    if drive.get("looks_left"):
        drive["looks_left"] -= 1
        if not drive["looks_left"] and not drive.get("sanitize_fails"):
            erase()
            drive["sanitized"] = True
    return bool(drive.get("looks_left"))


def switch_cache(enabled):
    gate = drive.get("switch_waits_for")
    while gate and not os.path.exists(gate):
        time.sleep(0.01)
    if drive.get("switch_error"):
        sys.exit(drive["switch_error"])
    if not drive.get("ignores_switch"):
        drive["cache"] = enabled


def cache_feature(command):
    if "--namespace-id=0xffffffff" not in ARGUMENTS or "cache" not in drive:
        sys.exit("NVMe status: Invalid Field in Command")
    if command == "set-feature":
        switch_cache("--value=1" in ARGUMENTS)
    elif "--sel=3" in ARGUMENTS:
        print(f"get-feature:0x06 (Volatile Write Cache), Supported capabilities value:{drive['capabilities']:#010x}")
    else:
        print(
            f"get-feature:0x06 (Volatile Write Cache), Current value:{'0x00000001' if drive['cache'] else '00000000'}"
        )


def nvme(command):
    if command in ("id-ctrl", "id-ns", "smart-log"):
        print(json.dumps(drive[command]))
    elif "--feature-id=6" in ARGUMENTS:
        cache_feature(command)
    elif command == "get-feature":
        print("get-feature:0x02 (Power Management), Current value:0x00000021")
    elif command == "list-ns":
        for index, number in enumerate(drive["attached"] + (drive["detached"] if "--all" in ARGUMENTS else [])):
            print(f"[{index:4}]:{number:#x}")
    elif command == "format":
        erase()
        if drive.get("format_resets_lba"):
            drive["id-ns"]["flbas"] = 0
        print("Success formatting namespace:1")
    elif command == "sanitize":
        drive["looks_left"] = 3
    elif command == "sanitize-log":
        status = 2 if sanitize_is_running() else 0x101 if drive.get("sanitized") else 3
        sys.stdout.buffer.write((b"\xff\xff" + status.to_bytes(2, "little")).ljust(512, b"\0"))
    else:
        sys.exit(f"no such command: {command}")


def identify():
    print(f"\n{DEVICE}:\n\nATA device, with non-removable media")
    print(f"\tModel Number:       {drive['model']:40}\n\tSerial Number:      {drive['serial']:20}")
    print("\tFirmware Revision:  FW7     \nCommands/features:\n\tEnabled\tSupported:")
    for feature in ("Gen1 signaling speed (1.5Gb/s)", "Gen3 signaling speed (6.0Gb/s)", *drive["features"]):
        print(f"\t   *\t{feature}")
    if "cache" in drive:
        print(f"\t   {'*' if drive['cache'] else ' '}\tWrite cache")
    if "supported" in drive["security"]:
        print("Security: \n\tMaster password revision code = 65534")
        for state in ("supported", "enabled", "locked", "frozen", "expired: security count"):
            print(f"\t{'' if state.split(':')[0] in drive['security'] else 'not'}\t{state}")
        print("\t\tsupported: enhanced erase\n\t4min for SECURITY ERASE UNIT. 12min for ENHANCED SECURITY ERASE UNIT.")
    print("Checksum: correct")


def hdparm():
    if "-I" in ARGUMENTS:
        identify()
    elif ARGUMENTS[0] in ("-W0", "-W1"):
        switch_cache(ARGUMENTS[0] == "-W1")
        if drive.get("kernel_view"):
            with open(drive["kernel_view"], "w") as view:
                print("write back" if drive["cache"] else "write through", file=view)
    elif "--security-set-pass" in ARGUMENTS and not drive.get("ignores_password"):
        drive["security"].append("enabled")
    elif "--security-erase" in ARGUMENTS and "enabled" in drive["security"] and not drive.get("ignores_erase"):
        erase()
        drive["security"].remove("enabled")
    elif "--security-disable" in ARGUMENTS and "enabled" in drive["security"] and not drive.get("keeps_password"):
        drive["security"].remove("enabled")
    elif "--sanitize-status" in ARGUMENTS:
        idle = "SD1 Sanitize Frozen" if drive.get("sanitize_frozen") else "SD0 Sanitize Idle"
        print("    State:   ", "SD2 Sanitize operation In Process" if sanitize_is_running() else idle)
        if drive.get("sanitized"):
            print("    Last Sanitize Operation Completed Without Error")
    elif "--yes-i-know-what-i-am-doing" in ARGUMENTS:
        drive["looks_left"] = 3


with open(os.path.join(STATES, "calls"), "a") as calls:
    print(TOOL, *(os.path.basename(word) for word in ARGUMENTS), file=calls)
if TOOL == "nvme":
    nvme(ARGUMENTS[0])
elif TOOL == "hdparm":
    hdparm()
else:
    print(json.dumps(drive["smartctl"]))
with open(STATE_FILE, "w") as stored:
    json.dump(drive, stored)
# smartctl sets this bit when the drive lacks a log that was asked for.
sys.exit(4 if TOOL == "smartctl" else 0)
