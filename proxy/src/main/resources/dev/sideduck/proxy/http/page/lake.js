// The Iceberg tables, where a lake is set.

import {byId, pill, show} from "./dom.js";
import {duration} from "./format.js";
import {detail, drawList} from "./list.js";
import {LOST} from "./states.js";

const COLOURS = {failing: "red", waiting: "amber", standby: "grey", published: "green"};
const LISTED_FIRST = Object.keys(COLOURS);

export function drawLake({lake, state}) {
  byId("lake").hidden = !lake;
  if (!lake) return;
  const lag = ({lag_seconds: seconds}) => duration(state === LOST ? null : seconds);
  const columns = [
    ["Name", "name", table => [table.name, detail(table.problem)]],
    ["In the lake", "name", table => table.lake_name],
    ["State", "", table => pill(table.state, COLOURS[table.state])],
    ["Lag", "number", lag],
  ];
  const tables = LISTED_FIRST.flatMap(wanted => lake.tables.filter(table => table.state === wanted));
  drawList("lake-tables", columns, tables, table => table.name);
  show("lake-summary", `Lag ${lag(lake)}${lake.tag ? ` · tag ${lake.tag}` : ""}`);
  show("lake-error", lake.problem);
}
