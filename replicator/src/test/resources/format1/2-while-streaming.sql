INSERT INTO ledger VALUES (3, 300)
UPDATE ledger SET amount = 101 WHERE id = 1
ALTER TABLE ledger ADD note VARCHAR(9) DEFAULT 'none'
DELETE FROM ledger WHERE id = 2
