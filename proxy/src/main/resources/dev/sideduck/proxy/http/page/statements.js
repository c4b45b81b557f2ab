// The queries that are running, and the shapes of those that have run.

import {poll} from "./api.js";
import {change, reportIn} from "./control.js";
import {pill, show} from "./dom.js";
import {count, counted, duration} from "./format.js";
import {detail, drawList, longText, onRowButton, rowButton} from "./list.js";

const ROUTES = {duckdb: ["copy", "green"], mysql: ["MySQL", "amber"], refused: ["refused", "red"]};

const origin = ({user, database, dialect}) => [user, database, dialect === "duckdb" && "DuckDB dialect"].filter(Boolean).join(" · ");
const statement = entry => [longText(entry.shape), detail(origin(entry)), detail(entry.detail ?? entry.reason)];
const route = entry => pill(...ROUTES[entry.route]);

const RUNNING_COLUMNS = [
  ["Running now", "name", statement],
  ["Route", "", route],
  ["For", "number", query => duration(query.seconds)],
  ["", "number", query => rowButton("Cancel", `query ${query.id}`)],
];

const SHAPE_COLUMNS = [
  ["Shape", "name", statement],
  ["Route", "", route],
  ["Calls", "number", shape => [count(shape.calls), detail(shape.errors && `${count(shape.errors)} failed`)]],
  ["Total", "number", shape => duration(shape.total_seconds)],
  ["p99", "number", shape => duration(shape.p99_seconds)],
  ["Rows", "number", shape => count(shape.rows)],
  ["Cache hits", "number", shape => count(shape.cache_hits)],
];

function draw({running, shapes, shape_count: all}) {
  drawList("running", RUNNING_COLUMNS, running, query => query.id);
  drawList("shapes", SHAPE_COLUMNS, shapes, shape => JSON.stringify([shape.shape_id, origin(shape)]));
  const cut = all > shapes.length ? `Of ${counted(all, "shape")}, these ${count(shapes.length)} took the most time.` : "";
  show("shapes-note", all ? cut : "No statement has ended since this start.");
}

export function startStatements() {
  const refresh = poll("queries", 2, draw, reportIn("shapes-note"));
  onRowButton("running", id => change("cancel-error", "POST", "queries/cancel", {id: Number(id)}).then(refresh));
}
