-- What is timed under each collation, on each of the four text columns.
grouping | SELECT COUNT(*), SUM(c * c) FROM (SELECT COUNT(*) c FROM {collation} GROUP BY {text}) counted
joining | SELECT COUNT(*), SUM(a.id) FROM {collation} a JOIN {collation} b ON a.{text} = b.{text} AND b.id <= 200
sorting | SELECT id FROM {collation} ORDER BY {text}, id LIMIT 10 OFFSET 2000
LIKE | SELECT COUNT(*) FROM {collation} WHERE {text} LIKE '%resume%1%'
equality | SELECT COUNT(*) FROM {collation} WHERE {text} = 'resume 17'
