UPDATE resynced SET s = 'changed' WHERE id = 0
