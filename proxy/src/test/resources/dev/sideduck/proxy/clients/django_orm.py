"""Django's ORM and its introspection, over mysqlclient."""
import io
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from zoneinfo import ZoneInfo

import django
from django.conf import settings

from steps import DATABASE, PASSWORD, PORT, USER, show

settings.configure(INSTALLED_APPS=["__main__"], USE_TZ=True, TIME_ZONE="Europe/Berlin", DATABASES={"default": {
    "ENGINE": "django.db.backends.mysql", "HOST": "127.0.0.1", "PORT": PORT, "NAME": DATABASE, "USER": USER,
    "PASSWORD": PASSWORD, "OPTIONS": {"charset": "utf8mb4"}}})
django.setup()

from django.core.management import call_command
from django.core.paginator import Paginator
from django.db import connection, models as m, transaction
from django.db.models import Avg, Case, Count, Exists, F, Max, Min, OuterRef, Q, Subquery, Sum, Value, When, Window
from django.db.models import functions as f
from django.db.models.fields.json import KT


def model(name, table, **fields):
    meta = type("Meta", (), {"app_label": "__main__", "db_table": table, "managed": False})
    return type(name, (m.Model,), {"__module__": __name__, "Meta": meta, **fields})


def money():
    return m.DecimalField(max_digits=30, decimal_places=12, null=True)


Customer = model("Customer", "customers", first_name=m.TextField(), last_name=m.TextField(null=True),
                 city=m.TextField(null=True), tier=m.TextField(), birth_date=m.DateField(null=True),
                 prefs=m.JSONField(null=True), created_at=m.DateTimeField())
Order = model("Order", "orders", customer=m.ForeignKey(Customer, m.CASCADE), status=m.TextField(), total=money(),
              discount=money(), ordered_at=m.DateTimeField(), shipped_at=m.DateTimeField(null=True),
              due_date=m.DateField(), updated_at=m.DateTimeField(), handling=m.TimeField(null=True))
Review = model("Review", "reviews", title=m.TextField(), body=m.TextField(null=True), stars=m.IntegerField(),
               liked=m.BooleanField(), tip=money(), details=m.JSONField(null=True), written=m.DateTimeField())
customers, orders, reviews = (each.objects.order_by("id") for each in (Customer, Order, Review))


def ids(rows, **lookup):
    show(f"filter {lookup}", lambda: str(list(rows.filter(**lookup).values_list("id", flat=True))))


def values(rows, *expressions):
    for expression in expressions:
        show(repr(expression), lambda: rows.values_list(expression))


for rows in (customers, orders, reviews):
    show(rows.model.__name__, rows.values)

for lookup in ("exact", "iexact", "contains", "icontains", "startswith", "iendswith", "regex", "iregex", "gt"):
    for word in ("καλο 👍🏽", "Отличная", "晴"):
        ids(reviews, **{f"title__{lookup}": word})
for lookup, value in {"lang": "pt", "lang__iexact": "PT", "lang__in": ["de", "ja"], "score__gt": 8, "news": True,
                      "news__isnull": True, "tags__0": "vip", "address__floor": 3, "has_key": "tags",
                      "has_any_keys": ["score", "address"], "contains": {"tags": ["vip"]},
                      "contained_by": {"lang": "fr", "x": 1}, "lang__icontains": "E", "exact": {}}.items():
    ids(customers, **{f"prefs__{lookup}": value})
ids(reviews, details__язык="ru")
ids(reviews, liked=True, tip__gte=Decimal("123456789012345678.000000000001"))
for lookup, value in {"year": 2024, "iso_year": 2025, "quarter": 1, "month__in": [3, 10], "week": 13, "week_day": 1,
                      "date": date(2025, 1, 1), "time__lt": time(2, 45), "hour": 3,
                      "lt": datetime(2024, 3, 31, 1, tzinfo=timezone.utc)}.items():
    ids(reviews, **{f"written__{lookup}": value})
ids(orders, shipped_at__gt=F("ordered_at") + timedelta(days=3, hours=2))
ids(customers, last_name__icontains=F("first_name"))

for zone in map(ZoneInfo, ("Europe/Berlin", "America/Sao_Paulo", "Asia/Kolkata")):
    for kind in ("year", "quarter", "month", "week", "day", "hour", "minute", "second"):
        show(f"Trunc {kind} in {zone}", lambda: reviews.annotate(at=f.Trunc("written", kind, tzinfo=zone))
             .values("at").annotate(Count("id"), Sum("tip"), Avg("stars")).order_by("at"))
    values(orders, f.TruncDate("updated_at", tzinfo=zone), f.TruncTime("updated_at", tzinfo=zone),
           f.ExtractIsoWeekDay("ordered_at", tzinfo=zone))
show("dates", lambda: orders.dates("due_date", "week"))
show("datetimes", lambda: orders.datetimes("ordered_at", "month", order="DESC"))

values(orders, F("shipped_at") - F("ordered_at"), F("handling") - F("handling"), F("due_date") - F("due_date"),
       F("due_date") + timedelta(days=40), f.TruncHour("handling"), F("total") / 7, F("total") % 7, F("id") ** 2,
       F("id").bitxor(5), f.Coalesce("discount", Value(Decimal("0.5"))), f.Round("total", 1), f.Sqrt("id"),
       f.Cast("total", m.FloatField()), f.Cast("total", m.IntegerField()), f.Cast("ordered_at", m.DateField()),
       f.Greatest("ordered_at", "shipped_at"), f.NullIf("status", Value("PAID", m.TextField())),
       Case(When(total__gt=500, then=Value("большой")), default="status", output_field=m.TextField()),
       Window(f.Rank(), partition_by="customer", order_by="-total"), Window(f.Lag("total", 2), order_by="id"),
       Window(Sum("total"), order_by="id", frame=m.RowRange(-2, 0)), Window(f.Ntile(4), order_by="id"))
values(reviews, f.Upper("title"), f.Lower("title"), f.Length("body"), f.Reverse("title"), f.Substr("title", 2, 4),
       f.LPad("title", 12, Value("·")), f.Ord("title"), f.Chr(F("stars") + 1040, output_field=m.TextField()), f.StrIndex("title", Value("ό")),
       f.Concat("title", Value(" — "), "stars", output_field=m.TextField()), f.SHA256("title"),
       f.JSONObject(title="title", tip="tip", at="written"), KT("details__tags__1"), F("details__n"))

own = Order.objects.filter(customer=OuterRef("pk"))
show("aggregate", lambda: orders.aggregate(Sum("total"), Avg("total"), Min("ordered_at"), Max("status"),
     Count("customer", distinct=True), paid=Sum("total", filter=Q(status="paid"), default=0),
     wait=Avg(F("shipped_at") - F("ordered_at")), spread=f.Round(m.StdDev("total"), 6)))
show("annotate", lambda: customers.annotate(n=Count("order"), spent=Sum("order__total")).filter(n__gt=2).values())
show("aggregate of annotations", lambda: customers.annotate(n=Count("order")).aggregate(Avg("n"), Max("n")))
show("Subquery", lambda: customers.values_list(Subquery(own.order_by("-ordered_at", "id").values("total")[:1]),
     Subquery(own.values("customer").annotate(s=Sum("total")).values("s")), Exists(own.filter(status="new"))))
show("exclude", lambda: customers.exclude(order__status="cancelled").exclude(city__in=["paris"]).values_list("id"))
show("filter on a window", lambda: orders.annotate(n=Window(f.RowNumber(), partition_by="customer", order_by="-id"))
     .filter(n=1).values_list("id", "total"))
show("nulls last", lambda: customers.order_by(F("city").asc(nulls_last=True), "id").values_list("city"))
show("related", lambda: [(o.id, o.customer.first_name) for o in orders.select_related("customer")[3:9]])
show("prefetch", lambda: [sorted(o.id for o in c.order_set.all()) for c in customers.prefetch_related("order_set")])
for operation in ("union", "intersection", "difference"):
    show(operation, lambda: getattr(Customer.objects.values_list("id"), operation)(
        Order.objects.filter(total__gt=900).values_list("customer_id")).order_by("id"))
show("pages", lambda: [list(page) for page in Paginator(orders.values_list("id").distinct(), 25)])
show("atomic", transaction.atomic(lambda: (transaction.atomic(orders.count)(), orders.exists(), orders.last().id)))
show("raw", lambda: [c.city for c in Customer.objects.raw("SELECT * FROM customers WHERE city = %s ORDER BY id", ["munchen"])])

with connection.cursor() as cursor:
    show("tables", lambda: sorted(connection.introspection.get_table_list(cursor)))
    for table in ("reviews", "orders", "products"):
        for what in ("table_description", "relations", "constraints", "sequences", "storage_engine"):
            show(f"{what} of {table}", lambda: getattr(connection.introspection, f"get_{what}")(cursor, table))
text = io.StringIO()
show("inspectdb", lambda: call_command("inspectdb", include_views=True, stdout=text) or text.getvalue())
show("check", lambda: str(connection.validation.check()))
