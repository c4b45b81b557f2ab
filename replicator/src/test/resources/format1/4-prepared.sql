XA START 'format1'
INSERT INTO ledger VALUES (4, 400, 'xa')
XA END 'format1'
XA PREPARE 'format1'
