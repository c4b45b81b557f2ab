"""SQLAlchemy's reflection and expressions, and pandas on top, over PyMySQL with autocommit off."""
from datetime import datetime
from decimal import Decimal

import pandas as pd
import sqlalchemy as sa
from sqlalchemy import func, select
from sqlalchemy.schema import CreateTable

from steps import DATABASE, PASSWORD, PORT, USER, show

engine = sa.create_engine(f"mysql+pymysql://{USER}:{PASSWORD}@127.0.0.1:{PORT}/{DATABASE}", pool_pre_ping=True)
inspector = sa.inspect(engine)
show("names", lambda: (inspector.get_table_names(), inspector.get_view_names(), inspector.has_table("missing")))
show("view", lambda: (inspector.get_view_definition("spending").partition(" VIEW ")[2], inspector.get_columns("spending")))
for table in ("reviews", "orders", "products"):
    for what in ("columns", "pk_constraint", "foreign_keys", "indexes", "unique_constraints", "check_constraints",
                 "table_comment", "table_options"):
        show(f"{what} of {table}", lambda: getattr(inspector, f"get_{what}")(table))

schema = sa.MetaData()
schema.reflect(engine)
customers, orders, reviews, categories = (schema.tables[name] for name in ("customers", "orders", "reviews", "categories"))
show("reflected", lambda: str(CreateTable(reviews).compile(engine)))


def frame(name, read):
    def described():
        rows = read()
        return [rows.dtypes.to_dict(), *rows.itertuples()]
    show(name, described)


def query(name, statement, **options):
    frame(name, lambda: pd.read_sql(statement, engine, **options))


for table in ("customers", "orders", "products", "reviews"):
    frame(table, lambda: pd.read_sql_table(table, engine, index_col="id").sort_index())
query("text", "SELECT * FROM spending WHERE spent > %(least)s AND name <> %(name)s ORDER BY id",
      params={"least": Decimal("999.99"), "name": "zoe"})
month = func.date_format(orders.c.ordered_at, "%Y-%m").label("month")
query("months", select(month, func.count(), func.sum(orders.c.total), func.avg(orders.c.discount))
      .where(orders.c.ordered_at >= datetime(2024, 2, 29, 12)).group_by(month).order_by(month), coerce_float=False)
query("rollup", select(orders.c.customer_id, func.sum(orders.c.total)).group_by(func.rollup(orders.c.customer_id)))
query("json", select(customers.c.prefs["lang"].as_string(), customers.c.prefs["score"].as_float(),
                     customers.c.prefs["news"].as_boolean(), customers.c.prefs[("address", "floor")].as_integer(),
                     customers.c.prefs["score"].as_numeric(6, 2), customers.c.prefs["tags"]).order_by(customers.c.id))
query("strings", select(reviews.c.title + "!", reviews.c.title.ilike("ΚΑΛ%"), reviews.c.title.regexp_match("^[а-я]"),
                        reviews.c.body.contains("\\", autoescape=True), reviews.c.body.is_distinct_from(""),
                        reviews.c.stars / 3, reviews.c.stars // 3).order_by(reviews.c.id))
query("window", select(orders.c.id, func.sum(orders.c.total).over(partition_by=orders.c.status, order_by=orders.c.id))
      .where(sa.tuple_(orders.c.customer_id, orders.c.status).in_([(2, "paid"), (3, "new")])).order_by(orders.c.id))
query("empty IN", select(orders.c.id).where(orders.c.id.in_([])))
tree = select(categories.c.id, sa.cast(categories.c.name, sa.CHAR(200)).label("path")).where(
    categories.c.parent_id.is_(None)).cte(recursive=True)
tree = tree.union_all(select(categories.c.id, tree.c.path + " › " + categories.c.name).where(categories.c.parent_id == tree.c.id))
query("recursive", select(tree).order_by(tree.c.id))
with engine.connect().execution_options(stream_results=True, isolation_level="READ COMMITTED") as streaming:
    show("chunks", lambda: [chunk.total.sum() for chunk in pd.read_sql(select(orders).order_by(orders.c.id), streaming, chunksize=16)])
