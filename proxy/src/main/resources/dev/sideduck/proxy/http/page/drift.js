// New columns at the source, and the policy for them.

import {poll} from "./api.js";
import {change, reportIn} from "./control.js";
import {byId, pill, show} from "./dom.js";
import {count} from "./format.js";
import {drawList, longText} from "./list.js";

const COLUMNS = [
  ["Column", "name", drift => `${drift.table}.${drift.column}`],
  ["Type", "", drift => longText(drift.type)],
  ["Action", "", drift => pill(drift.action, drift.action === "added" ? "green" : "amber")],
  ["Seen", "number", drift => count(drift.seen)],
  ["Sample", "value", drift => longText(drift.sample ?? "")],
];

let saved = "";

function draw({policy, drifts}) {
  if (policy !== saved) byId("policy").value = saved = policy;
  drawList("drifts", COLUMNS, drifts.reverse(), drift => JSON.stringify([drift.table, drift.column, drift.first_seen]));
  show("drift-note", drifts.length ? "" : "No new columns so far.");
}

export function startDrift() {
  const refresh = poll("drift", 3, draw, reportIn("drift-note"));
  byId("policy").addEventListener("change", async ({target}) => {
    const settings = await change("policy-error", "PATCH", "settings", {drift: target.value});
    target.value = saved = settings?.drift ?? saved;
    refresh();
  });
}
