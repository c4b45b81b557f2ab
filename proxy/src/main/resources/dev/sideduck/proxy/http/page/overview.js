// The header, the notices and the headline figures.

import {change} from "./control.js";
import {byId, element, patchChildren, show} from "./dom.js";
import {count, duration, size} from "./format.js";
import {isLive, LOST, stateOfAll} from "./states.js";

let paused = false;

export function drawOverview(status) {
  const [word, colour] = stateOfAll(status);
  const {tables} = status;
  const lost = status.state === LOST;
  show("state", word, `pill ${colour}`);
  show("problem", status.problem);
  patchChildren(byId("notices"), status.notices.map(notice => element("p", "notice", notice)));
  show("lag", duration(lost ? null : status.lag_seconds));
  show("live", lost ? "unknown" : `${count(tables.filter(table => isLive(table, status)).length)} of ${count(tables.length)}`);
  if (lost) return;
  paused = status.state === "paused";
  show("switch", paused ? "Resume" : "Pause");
  show("position", status.position);
  show("rows", count(tables.some(table => table.rows === null) ? null : tables.reduce((sum, table) => sum + table.rows, 0)));
  show("size", size(status.file_bytes));
  show("reconnects", count(status.reconnects));
}

export function startOverview(refresh) {
  byId("switch").addEventListener("click", () => change("switch-error", "POST", paused ? "resume" : "pause").then(refresh));
}
