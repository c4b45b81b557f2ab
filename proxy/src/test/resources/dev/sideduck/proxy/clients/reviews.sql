-- The copy's metadata has no CHECK constraints, and may list plain indexes by name, so this table has neither difference.
ALTER TABLE orders ADD CONSTRAINT placed_by FOREIGN KEY (customer_id) REFERENCES customers (id);
CREATE TABLE reviews (
  id INT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  product_id INT NOT NULL,
  title VARCHAR(80) NOT NULL DEFAULT '' COMMENT 'Заголовок',
  body TEXT,
  stars TINYINT UNSIGNED NOT NULL DEFAULT 5,
  liked BOOLEAN AS (stars > 3) STORED,
  verified BIT(1) NOT NULL DEFAULT b'0',
  tip DECIMAL(30,12),
  score FLOAT,
  photo BLOB,
  details JSON,
  season YEAR,
  written DATETIME(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6),
  KEY about (product_id),
  KEY by_title (title(10), written DESC),
  CONSTRAINT about FOREIGN KEY (product_id) REFERENCES products (id) ON DELETE CASCADE
) COMMENT 'お客様の声';
INSERT INTO reviews (product_id, title, body, stars, verified, tip, score, photo, details, season, written) VALUES
  (1, 'Отличная кружка', 'Ёмкость: 300 мл', 5, 1, 123456789012345678.000000000001, 0.1, 0x00FF275C0A1A,
   '{"язык": "ru", "tags": ["чай", "🍵"], "n": 1.50}', 2024, '2024-03-31 00:59:59.999999'),
  (1, '素晴らしい', REPEAT('抹茶', 300), 4, 0, -0.5, 3.4e38, '', '[1, null, {"a": "\\n"}]', 1999, '2024-03-31 01:00:00'),
  (3, 'ممتاز', 'tab\there, "quotes", it''s\r\na \\ line', 3, 1, 0, NULL, NULL, '"text"', NULL, '2024-10-27 00:30:00.5'),
  (3, 'ΚΑΛΌ 👍🏽', NULL, 1, 0, NULL, -1.25, 0x89504E47, NULL, 2155, '2024-12-31 23:30:00'),
  (9, 'καλο 👍🏽', '', 2, 0, 7, 16777216, NULL, 'null', 2000, '2023-01-01 00:00:00');
CREATE VIEW spending AS
  SELECT c.id, c.first_name AS name, SUM(o.total) AS spent FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id;
