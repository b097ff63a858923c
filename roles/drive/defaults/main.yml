---
# Shown and not set, since a role's defaults would override those of your own roles.
#
# drive_serial:                 # The drive to test and ERASE, in quotes. Naming it is the consent
# drive_namespace:              # Its NVMe namespace, where there are several
# drive_path:                   # Instead, for a rehearsal: a loop or virtual device, or a scratch file
# drive_directory:              # Instead, a folder: the test is of a new file there, which is removed afterwards
# drive_size:                   # The size of the scratch file, such as 256MiB, or of that new file: 4GiB unless set
# drive_read_only: false        # Only read the drive, which may then hold data or be mounted
# drive_allow_data_loss: false  # Accept a target with a partition table or a file system
# drive_purge: auto             # Or secure_erase, sanitize, discard
# drive_indirection_unit:       # From the datasheet, such as 16KiB
