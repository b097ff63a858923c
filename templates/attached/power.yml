---
# The time of the first row of power.csv, with its offset from UTC,
# such as 2026-01-31 21:30:05 +09:00
start:

# The rest is only for a header that leaves something open.
# Name a column by its title, or by its number from 1.
time:              # Elapsed
power:             # Total; or a list of those to add: [12V power, 5V power]
voltage:           # or pairs to multiply and add: [U1, U2]
current:           # in the same order: [I1, I2]
# For columns whose titles have no unit:
time_unit:         # ns, us, ms, s, min or h
power_unit:        # nW, uW, mW or W
voltage_unit:      # nV, uV, mV or V
current_unit:      # nA, uA, mA or A
