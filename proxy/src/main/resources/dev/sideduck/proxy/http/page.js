// Everything that the server sends reaches the page as text, never as markup.

const HISTORY_SECONDS = 300;
const MOST_TABLES = 200;
const MOST_ROWS = 1000;
const MOST_EVENTS = 200;
const LONGEST_ANSWER = 8 << 20;
const SLOW_SECONDS = 10;
const REFRESH_MILLIS = 3000;

// A URL that holds a user and a password cannot be fetched, so they are left out.
const base = location.origin + location.pathname;
const byId = id => document.getElementById(id);
let lags = [];
let tables = [];
let running = null;
let paused = false;
let verifying = false;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function show(id, text, className) {
  const target = byId(id);
  target.hidden = !text;
  target.textContent = text ?? "";
  target.className = className ?? target.className;
}

/** Replaces only the cells that differ, so that focus, selection and a click under way survive an update. */
function patch(old, fresh) {
  if (old.children.length !== fresh.children.length) return old.replaceChildren(...fresh.children);
  [...fresh.children].forEach((child, i) => {
    if (!(child instanceof HTMLTableCellElement)) patch(old.children[i], child);
    else if (!child.isEqualNode(old.children[i])) old.children[i].replaceWith(child);
  });
}

const count = number => number.toLocaleString("en-US");
const rounded = number => count(Number(number.toPrecision(3)));

function duration(seconds) {
  if (seconds === null) return "unknown";
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 600) return `${rounded(seconds)} s`;
  return seconds < 7200 ? `${rounded(seconds / 60)} min` : `${rounded(seconds / 3600)} h`;
}

function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${rounded(bytes / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

function stateOf(status) {
  if (status.state === "paused" || status.state === "stopped") return [status.state, "grey"];
  if (status.state !== "streaming") return [status.state, "amber"];
  if (status.tables.some(table => table.state !== "live")) return ["copying", "amber"];
  return status.lag_seconds > SLOW_SECONDS ? ["behind", "amber"] : ["streaming", "green"];
}

function drawChart() {
  const highest = Math.max(0.1, ...lags);
  const decade = 10 ** Math.floor(Math.log10(highest));
  const top = [1, 2, 5, 10].map(step => step * decade).find(step => step >= highest);
  const first = HISTORY_SECONDS - lags.length;
  const points = lags.flatMap((lag, i) => lag === null ? [] : [[first + i, 100 - 100 * lag / top]]);
  const line = points.length ? `M${points.join("L")}` : "";
  byId("line").setAttribute("d", line);
  byId("area").setAttribute("d", line && `${line}V100H${points[0][0]}Z`);
  show("scale-top", duration(top));
  show("scale-middle", duration(top / 2));
}

function tableRow(table) {
  const state = element("td", "", element("span", `pill ${table.state === "live" ? "green" : "amber"}`, table.state));
  if (table.state !== "live" && table.estimated_rows > 0) {
    const progress = element("progress", "");
    progress.value = Math.min(0.99, table.copied_rows / table.estimated_rows);
    progress.title = `${count(table.copied_rows)} of about ${count(table.estimated_rows)} rows`;
    state.append(progress);
  }
  const resync = element("button", "quiet", "Copy again");
  resync.dataset.table = table.name;
  return element("tr", "",
    element("td", "name", table.name, table.problem ? element("small", "", table.problem) : ""),
    element("td", "", table.mode),
    state,
    element("td", "number", count(table.rows)),
    element("td", "number", duration(table.lag_seconds)),
    element("td", "number", count(table.copies)),
    element("td", "number admin", resync));
}

function drawTables() {
  const wanted = byId("filter").value.toLowerCase();
  const matching = tables.filter(table => table.name.toLowerCase().includes(wanted))
    .sort((a, b) => (a.state === "live") - (b.state === "live"));
  patch(byId("tables"), element("tbody", "", ...matching.slice(0, MOST_TABLES).map(tableRow)));
  const more = matching.length - MOST_TABLES;
  show("tables-note", matching.length === 0 ? "No tables." : more > 0 ? `${count(more)} more; use the filter.` : "");
}

function offerDatabases() {
  const known = new Set([...byId("database").options].map(option => option.value));
  for (const name of new Set(tables.map(table => table.name.split(".")[0]))) {
    if (!known.has(name)) byId("database").add(new Option(name, name));
  }
  byId("database").hidden = byId("database").length === 0;
}

function drawStatus(status) {
  const [word, colour] = stateOf(status);
  tables = status.tables;
  lags = [...lags, status.lag_seconds].slice(-HISTORY_SECONDS);
  show("state", word, `pill ${colour}`);
  show("position", status.position);
  paused = status.state === "paused";
  show("switch", paused ? "Resume" : "Pause");
  show("problem", status.problem);
  show("lag", duration(status.lag_seconds));
  show("live", `${count(tables.filter(table => table.state === "live").length)} of ${count(tables.length)}`);
  show("rows", count(tables.reduce((sum, table) => sum + table.rows, 0)));
  show("size", size(status.file_bytes));
  show("reconnects", count(status.reconnects));
  drawChart();
  drawTables();
  offerDatabases();
}

async function call(method, path, body) {
  const response = await fetch(`${base}v1/${path}`, {method, body: JSON.stringify(body)});
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

/** The next status event shows the effect. */
function control(method, path, body) {
  call(method, path, body).then(() => show("refusal", ""), failure => show("refusal", failure.message)).then(refreshCards);
}

function drawList(id, headings, rows) {
  const head = element("thead", "", element("tr", "", ...headings.map(heading => element("th", "", heading))));
  patch(byId(id), element("table", "", ...rows.length ? [head, element("tbody", "", ...rows)] : []));
}

function drawDrift({policy, drifts}) {
  if (document.activeElement !== byId("policy")) byId("policy").value = policy;
  drawList("drifts", ["Column", "Type", "Action", "Seen", "Sample"], drifts.slice(-MOST_TABLES).map(drift => element("tr", "",
    element("td", "name", `${drift.table}.${drift.column}`),
    element("td", "", drift.type),
    element("td", "", element("span", `pill ${drift.action === "added" ? "green" : "amber"}`, drift.action)),
    element("td", "", count(drift.seen)),
    element("td", "name", drift.sample ?? ""))));
  show("drift-note", drifts.length ? "" : "No new columns so far.");
}

const outcomePill = word => `pill ${{equal: "green", repaired: "green", cancelled: "grey", skipped: "grey"}[word] ?? "amber"}`;

function drawVerification(run) {
  const done = run.tables ?? [];
  const notable = done.filter(table => table.outcome !== "equal").slice(0, MOST_TABLES);
  verifying = run.state === "queued" || run.state === "running";
  show("verify", verifying ? "Cancel" : "Verify");
  show("verdict", run.state === "none" ? "" : run.state, outcomePill(run.state));
  drawList("differences", ["Table", "Outcome", "Missing", "Extra", "Changed"], notable.map(table => element("tr", "",
    element("td", "name", table.name, element("small", "", table.note || table.keys.join("; "))),
    element("td", "", element("span", outcomePill(table.outcome), table.outcome)),
    ...[table.missing, table.extra, table.changed].map(rows => element("td", "", count(rows))))));
  const when = run.finished ? `, finished ${new Date(run.finished).toLocaleString()}` : "";
  show("verify-note", run.state === "none"
    ? "The copy has not been compared with MySQL since this start."
    : `${count(done.length)} of ${count(run.tables_total)} tables and ${count(run.rows_read)} rows compared${when}.`);
}

function refreshCards() {
  if (document.body.classList.contains("administrator") && !document.hidden) {
    call("GET", "drift").then(drawDrift, failure => show("drift-note", failure.message));
    call("GET", "verify").then(drawVerification, failure => show("verify-note", failure.message));
  }
}

function addEvent(entry) {
  const time = element("time", "", new Date(entry.time).toLocaleTimeString());
  time.title = entry.time;
  byId("log").prepend(element("li", "", time, element("span", entry.level, entry.level), element("span", "", entry.message)));
  byId("log").children[MOST_EVENTS]?.remove();
}

function listen() {
  const events = new EventSource(`${base}v1/events`);
  const on = (name, handle) => events.addEventListener(name, event => handle(JSON.parse(event.data)));
  on("history", history => {
    lags = history.lag_seconds;
    byId("log").replaceChildren();
    document.body.classList.toggle("administrator", history.admin);
    refreshCards();
  });
  on("status", drawStatus);
  on("log", addEvent);
  events.onerror = () => {
    show("state", "no answer", "pill grey");
    show("lag", "unknown");
    show("problem", "This page has lost Sideduck and is trying again. The figures below are old.");
  };
}

/** Reads at most as much as a page can show; leaving cancels the query. */
async function readAnswer(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    text += part.value;
    if (text.length > LONGEST_ANSWER) {
      await reader.cancel();
      throw new Error("The result is too large for this page. Add a LIMIT.");
    }
  }
  // Numbers keep their own spelling, such as 1.50, where the browser offers it.
  return JSON.parse(text, (key, value, context) =>
    typeof value === "number" && /^\d+$/.test(key) && context && JSON.rawJSON ? JSON.rawJSON(context.source) : value);
}

function drawResult(answer, seconds) {
  const aligned = answer.columns.map(column => /^U?(\w*INT(EGER)?|DECIMAL|DOUBLE|FLOAT)\b/.test(column.type) ? "number" : "");
  const cell = (value, i) => value === null
    ? element("td", `null ${aligned[i]}`, "NULL")
    : element("td", aligned[i], typeof value === "string" ? value : JSON.stringify(value));
  byId("result").replaceChildren(
    element("thead", "", element("tr", "", ...answer.columns.map((column, i) => element("th", aligned[i], column.name)))),
    element("tbody", "", ...answer.rows.slice(0, MOST_ROWS).map(row => element("tr", "", ...row.map(cell)))));
  const rows = answer.rows.length;
  const shown = rows > MOST_ROWS ? `, the first ${count(MOST_ROWS)} shown` : "";
  show("query-note",
    `${count(rows)} ${rows === 1 ? "row" : "rows"} in ${duration(seconds)}${shown} · lag ${duration(answer.lag_seconds)}`,
    "note");
}

async function runQuery() {
  const began = performance.now();
  running = new AbortController();
  show("run", "Cancel");
  try {
    const response = await fetch(`${base}v1/query`, {
      method: "POST",
      headers: {"Content-Type": "application/json"},
      signal: running.signal,
      body: JSON.stringify({
        sql: byId("sql").value,
        database: byId("database").value || null,
        dialect: byId("dialect").value,
        fresh: byId("fresh").checked,
      }),
    });
    const answer = await readAnswer(response);
    if (!response.ok) throw new Error(answer.detail);
    drawResult(answer, (performance.now() - began) / 1000);
  } catch (failure) {
    byId("result").replaceChildren();
    show("query-note", failure.name === "AbortError" ? "Cancelled." : failure.message, "note error");
  } finally {
    running = null;
    show("run", "Run");
  }
}

byId("filter").addEventListener("input", drawTables);
byId("query").addEventListener("submit", event => {
  event.preventDefault();
  running ? running.abort() : runQuery();
});
byId("sql").addEventListener("keydown", event => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !running) byId("query").requestSubmit();
});
byId("switch").addEventListener("click", () => control("POST", paused ? "resume" : "pause"));
byId("policy").addEventListener("change", event => control("PATCH", "settings", {drift: event.target.value}));
byId("resync").addEventListener("click", () => {
  if (confirm("Read every table from MySQL again? The old copies answer meanwhile.")) control("POST", "resync");
});
byId("tables").addEventListener("click", event => {
  const table = event.target.dataset.table;
  if (table && confirm(`Read ${table} from MySQL again?`)) control("POST", "resync", {tables: [table]});
});
byId("verify").addEventListener("click", () =>
  verifying ? control("POST", "verify/cancel") : control("POST", "verify", {repair: byId("repair").checked}));
setInterval(refreshCards, REFRESH_MILLIS);
listen();
