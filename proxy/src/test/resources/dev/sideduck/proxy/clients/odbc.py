"""MariaDB Connector/ODBC through unixODBC: catalog calls, escapes and bound values."""
from datetime import date, datetime, time
from decimal import Decimal

import pyodbc

from steps import DATABASE, PASSWORD, PORT, USER, show

connection = pyodbc.connect(f"DRIVER=MariaDB;SERVER=127.0.0.1;PORT={PORT};DATABASE={DATABASE};UID={USER};PWD={PASSWORD};CHARSET=utf8mb4")
# The driver gives MySQL's JSON columns no type.
connection.add_output_converter(pyodbc.SQL_UNKNOWN_TYPE, repr)
cursor = connection.cursor()


def query(sql, *parameters):
    # The declared width of a computed column may be larger than MySQL's.
    kept = 7 if "*" in sql else 2
    show(sql, lambda: [[column[:kept] for column in cursor.execute(sql, *parameters).description], *cursor.fetchall()])


show("server", lambda: [connection.getinfo(each) for each in (pyodbc.SQL_DBMS_NAME, pyodbc.SQL_DBMS_VER, pyodbc.SQL_DATABASE_NAME)])
show("tables", lambda: cursor.tables(catalog=DATABASE))
for table in ("customers", "orders", "products", "reviews"):
    query(f"SELECT * FROM {table} ORDER BY id")
    show(f"columns of {table}", lambda: cursor.columns(table))
    # This driver's primaryKeys finds nothing on MySQL 9, so there is no answer to compare with.
    show(f"keys of {table}", lambda: [list(map(str, row)) for row in (*cursor.rowIdColumns(table), *cursor.foreignKeys(foreignTable=table))])
    # Field 10 is the server's estimate of distinct values.
    show(f"indexes of {table}", lambda: [row[:10] for row in cursor.statistics(table)])
show("procedures", lambda: cursor.procedures())
query("SELECT id, title FROM reviews WHERE title IN (?, ?) OR tip = ? OR photo = ? ORDER BY id",
      "καλο 👍🏽", "ممتاز", Decimal("-0.5"), b"\x00\xff'\\\n\x1a")
query("SELECT id FROM orders WHERE ordered_at > ? AND due_date < ? AND handling <> ? AND total > ? ORDER BY id LIMIT ?",
      datetime(2024, 1, 19, 2, 10, 55), date(2024, 6, 1), time(11), 99.5, 7)
query("SELECT {fn UCASE(c.city)}, {fn YEAR(o.ordered_at)}, {fn TIMESTAMPDIFF(SQL_TSI_DAY, o.ordered_at, o.shipped_at)}"
      " FROM {oj customers c LEFT OUTER JOIN orders o ON o.customer_id = c.id} WHERE o.due_date < {d '2024-02-05'} ORDER BY o.id")
connection.commit()
