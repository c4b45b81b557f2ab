// The replicated tables, and new copies of them.

import {change} from "./control.js";
import {byId, element, pill, show} from "./dom.js";
import {clock, count, duration} from "./format.js";
import {detail, drawList, onRowButton, rowButton} from "./list.js";
import {LOST, stateOfTable} from "./states.js";

const COPY_ALL = "Read every table from MySQL again? The old copies answer meanwhile.\n\n"
  + "If the source is now another server, or an older backup, its tables will replace these, "
  + "and rows that only this copy holds will be lost.";

let status = {tables: []};

/** By table, the copies asked for on this page: how many it had then, and when it was first seen to have another. */
const requests = new Map();

function requestNote(table) {
  const request = requests.get(table.name);
  if (!request) return "";
  if (request.done) return `Copied again at ${clock(request.done)}`;
  return status.state === "paused" ? "A new copy is queued until you resume" : "A new copy is queued or under way";
}

function progress(table) {
  if (table.state === "live" || !table.estimated_rows) return "";
  const bar = element("progress", "");
  bar.value = Math.min(0.99, table.copied_rows / table.estimated_rows);
  bar.title = `${count(table.copied_rows)} of about ${count(table.estimated_rows)} rows`;
  return bar;
}

const COLUMNS = [
  ["Name", "name", table => [table.name, detail(table.problem), detail(requestNote(table))]],
  ["Mode", "", table => table.mode],
  ["State", "", table => [pill(...stateOfTable(table, status)), progress(table)]],
  ["Rows", "number", table => count(table.rows)],
  ["Lag", "number", table => duration(status.state === LOST ? null : table.lag_seconds)],
  ["Copies", "number", table => count(table.copies)],
  ["", "number admin", table => rowButton("Copy again", table.name)],
];

const urgency = table => table.state === "stopped" ? 2 : Number(table.state !== "live" || Boolean(table.problem));

function draw() {
  const wanted = byId("filter").value.toLowerCase();
  const matching = status.tables.filter(table => table.name.toLowerCase().includes(wanted));
  drawList("tables", COLUMNS, matching.sort((a, b) => urgency(b) - urgency(a)), table => table.name);
  show("tables-note", matching.length || status.state === LOST ? "" : wanted ? "No table matches." : "No tables.");
}

export function drawTables(latest) {
  status = latest;
  for (const table of status.tables) {
    const request = requests.get(table.name);
    if (request && request.copies !== table.copies) request.done ??= Date.now();
  }
  draw();
}

async function copyAgain(name) {
  const tables = status.tables.filter(table => !name || table.name === name);
  if (await change("tables-error", "POST", "resync", name ? {tables: [name]} : {})) {
    tables.forEach(table => requests.set(table.name, {copies: table.copies}));
    draw();
  }
}

export function startTables() {
  byId("filter").addEventListener("input", draw);
  onRowButton("tables", name => confirm(`Read ${name} from MySQL again?`) && copyAgain(name));
  byId("resync").addEventListener("click", () => {
    if (confirm(status.state === "stopped" ? `${status.problem}\n\n${COPY_ALL}` : COPY_ALL)) copyAgain();
  });
}
