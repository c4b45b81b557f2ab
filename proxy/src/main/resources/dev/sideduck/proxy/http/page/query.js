// The box that runs a query and shows its rows.

import {explained, send} from "./api.js";
import {byId, element, show} from "./dom.js";
import {count, counted, duration} from "./format.js";
import {longText} from "./list.js";

const MOST_ROWS = 1000;
const LONGEST_ANSWER = 8 << 20;

let running = null;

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
    ? element("td", `value null ${aligned[i]}`, "NULL")
    : element("td", `value ${aligned[i]}`, longText(typeof value === "string" ? value : JSON.stringify(value)));
  byId("result").replaceChildren(
    element("thead", "", element("tr", "", ...answer.columns.map((column, i) => element("th", aligned[i], column.name)))),
    element("tbody", "", ...answer.rows.slice(0, MOST_ROWS).map(row => element("tr", "", ...row.map(cell)))));
  const rows = answer.rows.length;
  const shown = rows > MOST_ROWS ? `, the first ${count(MOST_ROWS)} shown` : "";
  show("query-note", `${counted(rows, "row")} in ${duration(seconds)}${shown} · lag ${duration(answer.lag_seconds)}`, "note");
}

async function run() {
  const began = performance.now();
  const request = {
    sql: byId("sql").value,
    database: byId("database").value || null,
    dialect: byId("dialect").value,
    fresh: byId("fresh").checked,
  };
  running = new AbortController();
  show("run", "Cancel");
  try {
    const answer = await readAnswer(await send("POST", "query", request, running.signal));
    drawResult(answer, (performance.now() - began) / 1000);
  } catch (failure) {
    byId("result").replaceChildren();
    show("query-note", failure.name === "AbortError" ? "Cancelled." : explained(failure).message, "note error value");
  } finally {
    running = null;
    show("run", "Run");
  }
}

export function offerDatabases(tables) {
  const choice = byId("database");
  const known = new Set([...choice.options].map(option => option.value));
  for (const name of new Set(tables.map(table => table.name.split(".")[0]))) {
    if (!known.has(name)) choice.add(new Option(name, name));
  }
  choice.hidden = choice.length === 0;
}

export function startQuery() {
  byId("query").addEventListener("submit", event => {
    event.preventDefault();
    running ? running.abort() : run();
  });
  byId("sql").addEventListener("keydown", event => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !running) byId("query").requestSubmit();
  });
}
