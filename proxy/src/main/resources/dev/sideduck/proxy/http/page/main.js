// Starts the cards, and hands them the status.

import {poll} from "./api.js";
import {drawChart} from "./chart.js";
import {startDrift} from "./drift.js";
import {clock} from "./format.js";
import {drawLog} from "./log.js";
import {drawOverview, startOverview} from "./overview.js";
import {offerDatabases, startQuery} from "./query.js";
import {LOST} from "./states.js";
import {drawTables, startTables} from "./tables.js";
import {startVerification} from "./verification.js";

const {classList} = document.body;
let lastTables = [];
let lastAnswer = null;

function draw(status) {
  classList.toggle("lost", status.state === LOST);
  drawOverview(status);
  drawTables(status);
}

function drawStatus(status) {
  lastTables = status.tables;
  lastAnswer = Date.now();
  draw(status);
  offerDatabases(status.tables);
}

function drawSilence(failure) {
  const age = lastAnswer ? ` The figures below are from ${clock(lastAnswer)}.` : "";
  const problem = `${failure.message.replace(/\.?$/, ".")} This page keeps trying.${age}`;
  draw({state: LOST, problem, notices: [], tables: lastTables});
}

function drawHistory(history) {
  drawChart(history.lag_seconds);
  drawLog(history.log);
  if (history.admin && !classList.contains("administrator")) {
    classList.add("administrator");
    startDrift();
    startVerification();
  }
}

startOverview(poll("status", 1, drawStatus, drawSilence));
poll("history", 1, drawHistory, () => {});
startTables();
startQuery();
