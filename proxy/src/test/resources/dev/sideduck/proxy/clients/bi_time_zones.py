"""Reports by local time, in the manner of the SQL that Cube, Metabase and Looker generate. The tools themselves are not run."""
import pymysql

from steps import DATABASE, PASSWORD, PORT, USER, show

cursor = pymysql.connect(host="127.0.0.1", port=int(PORT), database=DATABASE, user=USER, password=PASSWORD).cursor()


def query(name, sql):
    show(name, lambda: (cursor.execute(sql), cursor.fetchall()))


def report(name, bucket, condition):
    query(f"{name}: {bucket}", f"SELECT {bucket} `bucket`, COUNT(*) `count`, SUM(o.total) `total` FROM orders AS o"
                               f" WHERE {condition} GROUP BY 1 ORDER BY 1 ASC LIMIT 10000")


for zone in ("-03:00", "Europe/Berlin"):
    local = f"CONVERT_TZ(o.updated_at, @@session.time_zone, '{zone}')"
    since = "o.updated_at >= TIMESTAMP(convert_tz('2024-01-01T03:00:00.000', '+00:00', @@session.time_zone))"
    for bucket in (f"DATE_FORMAT({local}, '%Y-%m-%dT%H:00:00.000')", f"DATE_FORMAT({local}, '%Y-%m-01T00:00:00.000')",
                   f"DATE_FORMAT(DATE_ADD('1900-01-01', INTERVAL TIMESTAMPDIFF(WEEK, '1900-01-01', {local}) WEEK), '%Y-%m-%dT00:00:00.000')",
                   f"DATE_ADD('1900-01-01', INTERVAL TIMESTAMPDIFF(QUARTER, '1900-01-01', {local}) QUARTER)"):
        report("Cube", f"CAST({bucket} AS DATETIME)", since)
    query("Cube: a rolling window", f"""
        SELECT s.date_from, SUM(o.total) FROM (
          SELECT TIMESTAMP(dates.f) date_from, TIMESTAMP(dates.t) date_to FROM (
            select '2024-03-01T00:00:00.000' f, '2024-03-31T23:59:59.999' t UNION ALL
            select '2024-04-01T00:00:00.000' f, '2024-04-30T23:59:59.999' t) AS dates) s
        LEFT JOIN orders o ON {local} > DATE_SUB(s.date_to, INTERVAL 2 MONTH) AND {local} <= s.date_to GROUP BY 1 ORDER BY 1""")

query("Metabase: the server's zone", """SELECT @@GLOBAL.time_zone AS global_tz, @@system_time_zone AS system_tz,
    time_format(timediff(now(), convert_tz(now(), @@GLOBAL.time_zone, '+00:00')), '%H:%i') AS 'offset'""")
for zone in ("America/Sao_Paulo", "Europe/Berlin"):
    cursor.execute(f"SET @@session.time_zone = '{zone}'")
    at = "`o`.`updated_at`"
    since = f"{at} >= convert_tz('2024-02-01 00:00:00.000', 'Asia/Kolkata', @@session.time_zone) AND {at} < DATE(DATE_ADD(NOW(6), INTERVAL 1 day))"
    for bucket in (f"STR_TO_DATE(DATE_FORMAT({at}, '%Y-%m-%d %H'), '%Y-%m-%d %H')", f"DATE({at})",
                   f"STR_TO_DATE(CONCAT(YEARWEEK({at}), ' Sunday'), '%X%V %W')",
                   f"STR_TO_DATE(CONCAT(DATE_FORMAT({at}, '%Y-%m'), '-01'), '%Y-%m-%d')",
                   f"STR_TO_DATE(CONCAT(YEAR({at}), '-', (QUARTER({at}) * 3) - 2, '-01'), '%Y-%m-%d')",
                   f"MAKEDATE(YEAR({at}), 1)", f"COALESCE(NULLIF((DAYOFWEEK({at}) + 6) % 7, 0), 7)",
                   f"HOUR(CONVERT_TZ({at}, '{zone}', 'Asia/Kolkata'))"):
        report("Metabase", bucket, since)

cursor.execute("SET time_zone = 'UTC'")
local = "CONVERT_TZ(o.ordered_at,'UTC','America/Sao_Paulo')"
today = "DATE(CONVERT_TZ(NOW(),'UTC','America/Sao_Paulo'))"
since = (f"((o.ordered_at) >= ((CONVERT_TZ(DATE_ADD(TIMESTAMP({today}),INTERVAL -36500 day),'America/Sao_Paulo','UTC')))"
         " AND (o.ordered_at) < (CONVERT_TZ(TIMESTAMP('2024-06-01'),'America/Sao_Paulo','UTC')))")
for bucket in (f"DATE({local})", f"DATE_FORMAT({local},'%Y-%m')", f"EXTRACT(HOUR FROM {local})",
               f"DATE_FORMAT(TIMESTAMP(DATE(DATE_ADD({local},INTERVAL (0 - MOD((DAYOFWEEK({local}) - 1) - 1 + 7, 7)) day))), '%Y-%m-%d')",
               f"DATE_FORMAT(TIMESTAMP(DATE_FORMAT(DATE_ADD(TIMESTAMP(DATE_FORMAT({local},'%Y-%m-01')),"
               f" INTERVAL -1 * MOD(MONTH({local}) - 1, 3) month),'%Y-%m-01')),'%Y-%m')"):
    report("Looker", bucket, since)
hashed = ("CAST(CONV(SUBSTR(SHA2(c.id,256),1,16),16,10) AS DECIMAL(65,0))*18446744073709551616"
          " + CAST(CONV(SUBSTR(SHA2(c.id,256),17,16),16,10) AS DECIMAL(65,0))")
query("Looker: a symmetric aggregate", f"""
    SELECT o.status, COALESCE(CAST((SUM(DISTINCT (CAST(FLOOR(COALESCE(c.id,0)*(1000000*1.0)) AS DECIMAL(65,0))) + ({hashed}))
      - SUM(DISTINCT {hashed})) AS DOUBLE) / (1000000*1.0), 0)
    FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY 1 ORDER BY 1""")
