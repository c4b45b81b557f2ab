// The comparison of the copy with MySQL.

import {poll} from "./api.js";
import {change, reportIn} from "./control.js";
import {byId, pill, show} from "./dom.js";
import {count, counted} from "./format.js";
import {detail, drawList} from "./list.js";

const LISTED_OUTCOMES = ["different", "repaired", "failed", "skipped"];
const COLOURS = {equal: "green", repaired: "green", different: "red", cancelled: "grey", skipped: "grey"};

const colourOf = word => COLOURS[word] ?? "amber";
const wasCompared = table => table.outcome !== "failed" && table.outcome !== "skipped";
const rowsThatAre = field => table => wasCompared(table) ? count(table[field]) : "–";

const COLUMNS = [
  ["Table", "name", table => [table.name, detail(table.note), detail(table.keys.join("; "))]],
  ["Outcome", "", table => pill(table.outcome, colourOf(table.outcome))],
  ["Missing", "number", rowsThatAre("missing")],
  ["Extra", "number", rowsThatAre("extra")],
  ["Changed", "number", rowsThatAre("changed")],
];

let verifying = false;

function summary(run, having) {
  const compared = run.tables.filter(wasCompared).length;
  const outcomes = LISTED_OUTCOMES.filter(outcome => having(outcome).length)
    .map(outcome => `, ${count(having(outcome).length)} ${outcome}`);
  return `${count(compared)} of ${counted(run.tables_total, "table")} compared${outcomes.join("")}.`
    + ` ${counted(run.rows_read, "row")} read.`
    + (run.finished ? ` Finished ${new Date(run.finished).toLocaleString()}.` : "");
}

function draw(run) {
  const having = outcome => (run.tables ?? []).filter(table => table.outcome === outcome);
  const none = run.state === "none";
  verifying = run.state === "queued" || run.state === "running";
  show("verify", verifying ? "Cancel" : "Verify");
  show("verdict", none ? "" : run.state, `pill ${colourOf(run.state)}`);
  show("verify-note", none ? "The copy has not been compared with MySQL since this start." : summary(run, having));
  drawList("differences", COLUMNS, LISTED_OUTCOMES.flatMap(having), table => table.name);
}

export function startVerification() {
  const refresh = poll("verify", 2, draw, reportIn("verify-note"));
  byId("verify").addEventListener("click", () => {
    const [path, body] = verifying ? ["verify/cancel"] : ["verify", {repair: byId("repair").checked}];
    change("verify-error", "POST", path, body).then(refresh);
  });
}
