RENAME TABLE format1_outside.arrived TO arrived
