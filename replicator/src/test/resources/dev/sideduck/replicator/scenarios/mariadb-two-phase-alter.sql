-- A two-phase ALTER counts once and only if it commits.
-- needs: mariadb
CREATE TABLE swapped (id INT PRIMARY KEY, a INT, b INT);
INSERT INTO swapped VALUES (1, 100, 200), (2, 100, 300);
-- live
SET SESSION binlog_alter_two_phase = ON;
ALTER TABLE swapped CHANGE a b INT, CHANGE b a INT;
DELIMITER //
BEGIN NOT ATOMIC
    DECLARE CONTINUE HANDLER FOR 1062 DO 0;
    ALTER TABLE swapped DROP a, ADD UNIQUE (b);
END//
DELIMITER ;
ALTER TABLE swapped ADD at DATETIME(6) DEFAULT NOW(6), ALGORITHM = COPY;
INSERT INTO swapped (id, a, b) VALUES (3, 4, 5);
