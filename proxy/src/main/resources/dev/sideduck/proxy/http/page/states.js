// The word and the colour for a state. Green means that changes are arriving now.

const SLOW_SECONDS = 10;

/** Stands in for the status's state while Sideduck does not answer. */
export const LOST = "lost";

export function stateOfAll(status) {
  if (status.state === LOST) return ["no answer", "red"];
  if (status.state === "paused") return ["paused", "grey"];
  if (status.state === "stopped") return ["stopped", "red"];
  if (status.state !== "streaming") return [status.state, "amber"];
  if (status.tables.some(table => table.state === "stopped")) return ["tables stopped", "red"];
  if (status.tables.some(table => table.state !== "live")) return ["copying", "amber"];
  return status.lag_seconds > SLOW_SECONDS ? ["behind", "amber"] : ["streaming", "green"];
}

export function stateOfTable(table, status) {
  if (status.state === LOST) return ["unknown", "grey"];
  if (status.state === "stopped" || table.state === "stopped") return ["stopped", "red"];
  if (status.state === "paused") return ["paused", "grey"];
  if (status.state === "connecting") return ["disconnected", "amber"];
  if (table.state !== "live") return [table.state, "amber"];
  // A polled table is behind on purpose.
  return table.mode === "binlog" && table.lag_seconds > SLOW_SECONDS ? ["behind", "amber"] : ["live", "green"];
}

export const isLive = (table, status) => stateOfTable(table, status)[0] === "live";
