openapi: 3.0.3
info:
  title: Sideduck
  description: Queries over an exact DuckDB copy of MySQL, and the state of its replication.
  version: "1"
  license:
    name: Apache-2.0
servers:
  - url: http://127.0.0.1:7380
security:
  - basic: []
paths:
  /v1/query:
    post:
      operationId: query
      summary: Run one read-only query
      description: Rows stream in the format that Accept asks for. A failure in mid-stream breaks the connection.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Query"
      responses:
        "200":
          description: The rows.
          headers:
            Sideduck-Lag-Seconds:
              schema: {type: number}
            Sideduck-Position:
              description: Left out when it is over 2,048 characters.
              schema: {type: string}
            Sideduck-Cache:
              schema: {type: string, enum: [hit, miss]}
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Answer"
            application/x-ndjson:
              schema: {type: string}
            text/csv:
              schema: {type: string}
            application/vnd.apache.arrow.stream:
              schema: {type: string, format: binary}
        default:
          $ref: "#/components/responses/Problem"
  /v1/queries:
    get:
      operationId: queries
      summary: The user's running statements and statement shapes; an administrator gets everyone's
      parameters:
        - name: limit
          in: query
          description: How many of the heaviest shapes to list.
          schema: {type: integer, default: 100}
      responses:
        "200":
          description: No literal is shown.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Queries"
        default:
          $ref: "#/components/responses/Problem"
  /v1/queries/cancel:
    post:
      operationId: cancelQuery
      summary: Stop a running statement
      description: The answer is 404 if it has ended, or if the user does not see it.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/QueryId"
      responses:
        "200":
          description: The statement was told to stop.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/QueryId"
        default:
          $ref: "#/components/responses/Problem"
  /v1/status:
    get:
      operationId: status
      summary: The state of replication, and of each table that the user may read
      responses:
        "200":
          $ref: "#/components/responses/Status"
        default:
          $ref: "#/components/responses/Problem"
  /v1/events:
    get:
      operationId: events
      summary: Server-sent events
      description: One history event, then a status event every second and, for administrators, log events.
      responses:
        "200":
          description: A stream that does not end.
          content:
            text/event-stream:
              schema: {type: string}
        default:
          $ref: "#/components/responses/Problem"
  /v1/history:
    get:
      operationId: history
      summary: The recent lag and, for administrators, the recent log
      responses:
        "200":
          description: Oldest first.
          content:
            application/json:
              schema:
                type: object
                properties:
                  admin: {type: boolean}
                  lag_seconds:
                    type: array
                    description: One for each of the last 300 seconds, or null where it was not known.
                    items: {}
                  log:
                    type: array
                    items:
                      type: object
                      properties:
                        number: {type: integer}
                        time: {type: string, format: date-time}
                        level: {type: string}
                        message: {type: string}
        default:
          $ref: "#/components/responses/Problem"
  /v1/pause:
    post:
      operationId: pause
      summary: Stop replicating until resumed, also over restarts (administrators)
      responses:
        "200":
          $ref: "#/components/responses/Status"
        default:
          $ref: "#/components/responses/Problem"
  /v1/resume:
    post:
      operationId: resume
      summary: Go on after a pause (administrators)
      responses:
        "200":
          $ref: "#/components/responses/Status"
        default:
          $ref: "#/components/responses/Problem"
  /v1/resync:
    post:
      operationId: resync
      summary: Copy tables again in the background (administrators)
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Resync"
      responses:
        "200":
          $ref: "#/components/responses/Status"
        default:
          $ref: "#/components/responses/Problem"
  /v1/verify:
    get:
      operationId: verification
      summary: The verification under way, or else the last (administrators)
      parameters:
        - name: id
          in: query
          description: Picks one of the last 16 instead.
          schema: {type: integer, format: int64}
      responses:
        "200":
          $ref: "#/components/responses/Verification"
        default:
          $ref: "#/components/responses/Problem"
    post:
      operationId: verify
      summary: Queue a comparison of the copy with the source (administrators)
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Verify"
      responses:
        "200":
          $ref: "#/components/responses/Verification"
        default:
          $ref: "#/components/responses/Problem"
  /v1/verify/lake:
    post:
      operationId: verifyLake
      summary: Publish, then compare the lake with the copy, and answer when that is done (administrators)
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                tables: {type: array, minItems: 1, items: {type: string}}
                repair: {type: boolean, default: false, description: Write the tables that differ anew.}
      responses:
        "200":
          $ref: "#/components/responses/Verification"
        default:
          $ref: "#/components/responses/Problem"
  /v1/verify/cancel:
    post:
      operationId: cancelVerification
      summary: End the verification under way and those that wait (administrators)
      responses:
        "200":
          $ref: "#/components/responses/Verification"
        default:
          $ref: "#/components/responses/Problem"
  /v1/settings:
    get:
      operationId: settings
      summary: The settings that can change at run time (administrators)
      responses:
        "200":
          $ref: "#/components/responses/Settings"
        default:
          $ref: "#/components/responses/Problem"
    patch:
      operationId: changeSettings
      summary: Change them, also over restarts (administrators)
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Settings"
      responses:
        "200":
          $ref: "#/components/responses/Settings"
        default:
          $ref: "#/components/responses/Problem"
  /v1/drift:
    get:
      operationId: drift
      summary: The columns that appeared on the source (administrators)
      responses:
        "200":
          $ref: "#/components/responses/Drifts"
        default:
          $ref: "#/components/responses/Problem"
  /v1/backup:
    get:
      operationId: backup
      summary: All tables as of one commit
      description: For administrators. The answer is 503 until every table has had its first copy.
      parameters:
        - name: format
          in: query
          description: sideduck seeds another sidecar; parquet is for other engines.
          schema: {type: string, enum: [sideduck, parquet], default: sideduck}
      responses:
        "200":
          description: manifest.json, then a Parquet file for each table. A later failure breaks the connection.
          content:
            application/zip:
              schema: {type: string, format: binary}
        default:
          $ref: "#/components/responses/Problem"
  /v1/openapi.yaml:
    get:
      operationId: openapi
      summary: This document
      responses:
        "200":
          description: This document.
          content:
            application/yaml:
              schema: {type: string}
        default:
          $ref: "#/components/responses/Problem"
components:
  securitySchemes:
    basic:
      type: http
      scheme: basic
  responses:
    Status:
      description: The status.
      content:
        application/json:
          schema:
            $ref: "#/components/schemas/Status"
    Settings:
      description: The settings in force.
      content:
        application/json:
          schema:
            $ref: "#/components/schemas/Settings"
    Drifts:
      description: Every drift.
      content:
        application/json:
          schema:
            $ref: "#/components/schemas/Drifts"
    Problem:
      description: What went wrong.
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
    Verification:
      description: A verification, as far as it has got.
      content:
        application/json:
          schema:
            $ref: "#/components/schemas/Verification"
  schemas:
    Duration:
      description: Seconds, or text such as 500ms or 5m.
      oneOf:
        - {type: number, minimum: 0}
        - {type: string}
    Query:
      type: object
      additionalProperties: false
      required: [sql]
      properties:
        sql: {type: string}
        params:
          type: array
          description: 'One for each ?: null, a boolean, a number, a string, or {"base64": "..."} for bytes.'
          items: {nullable: true}
        database: {type: string, description: Defaults to the database in the source's URL.}
        dialect: {type: string, enum: [mysql, duckdb], default: mysql}
        fresh: {type: boolean, default: false, description: Wait for all that the source has committed.}
        mixed:
          type: boolean
          description: Accept tables that are as of different source commits.
        own_writes:
          type: boolean
          default: true
          description: See every write that was acknowledged through this sidecar.
        max_lag:
          $ref: "#/components/schemas/Duration"
        timeout:
          $ref: "#/components/schemas/Duration"
    Answer:
      type: object
      required: [columns, rows, lag_seconds, position]
      properties:
        columns:
          type: array
          items:
            type: object
            required: [name, type]
            properties:
              name: {type: string}
              type: {type: string}
        rows:
          type: array
          description: An integer or a decimal of over 15 digits is a string. Bytes are Base64.
          items:
            type: array
            items: {nullable: true}
        lag_seconds: {type: number, nullable: true}
        position: {type: string}
    Queries:
      type: object
      properties:
        running:
          type: array
          description: Oldest first.
          items:
            $ref: "#/components/schemas/RunningQuery"
        shapes:
          type: array
          description: By total time, heaviest first.
          items:
            $ref: "#/components/schemas/Shape"
        shape_count: {type: integer, description: How many shapes there are without the limit.}
    QueryId:
      type: object
      additionalProperties: false
      required: [id]
      properties:
        id: {type: integer, format: int64}
    RunningQuery:
      type: object
      properties:
        id: {type: integer, format: int64}
        shape_id: {type: string}
        shape: {type: string, description: The statement without its literals and comments.}
        user: {type: string}
        database: {type: string, nullable: true}
        dialect: {type: string, enum: [mysql, duckdb]}
        port: {type: string, enum: [mysql, http]}
        route: {type: string, enum: [duckdb, mysql]}
        seconds: {type: number}
    Shape:
      type: object
      properties:
        shape_id: {type: string}
        shape: {type: string, description: The statement without its literals and comments.}
        user: {type: string}
        database: {type: string, nullable: true}
        dialect: {type: string, enum: [mysql, duckdb]}
        calls: {type: integer, format: int64}
        errors: {type: integer, format: int64}
        forwarded: {type: integer, format: int64, description: Calls that went to MySQL.}
        rows: {type: integer, format: int64, description: Rows given or changed.}
        cache_hits: {type: integer, format: int64}
        total_seconds: {type: number}
        p99_seconds: {type: number}
        route: {type: string, enum: [duckdb, mysql, refused], description: Of the latest call.}
        reason: {type: string, nullable: true, description: Why the copy last did not answer.}
        detail: {type: string, nullable: true, description: "The refusal's message, without values."}
    Status:
      type: object
      required: [state, lag_seconds, position, tables]
      properties:
        state: {type: string, enum: [connecting, copying, streaming, paused, stopped]}
        problem: {type: string, nullable: true}
        notices:
          type: array
          description: Advice, such as that most of a user's reads are forwarded.
          items: {type: string}
        ready: {type: boolean, description: Whether every table has had its first copy.}
        connected: {type: boolean}
        reconnects: {type: integer, format: int64}
        lag_seconds: {type: number, nullable: true}
        position: {type: string}
        file_bytes: {type: integer, format: int64}
        lake:
          type: object
          nullable: true
          description: Null unless a lake is set.
          properties:
            lag_seconds: {type: number, nullable: true}
            tag: {type: string, nullable: true, description: The last one that all tables got.}
            problem: {type: string, nullable: true}
            tables:
              type: array
              items:
                type: object
                properties:
                  name: {type: string}
                  lake_name: {type: string}
                  state: {type: string, enum: [waiting, published, standby, failing]}
                  lag_seconds: {type: number, nullable: true}
                  problem: {type: string, nullable: true}
        tables:
          type: array
          items:
            $ref: "#/components/schemas/Table"
    Table:
      type: object
      required: [name, mode, state, rows, lag_seconds, copies]
      properties:
        name: {type: string}
        mode: {type: string}
        state: {type: string, enum: [copying, live, stale, stopped]}
        rows: {type: integer, format: int64, nullable: true, description: Null for a user who sees only a part of the table.}
        lag_seconds: {type: number, nullable: true}
        copies: {type: integer, description: The full copies made of the table.}
        copied_rows: {type: integer, format: int64}
        estimated_rows: {type: integer, format: int64}
        problem: {type: string, nullable: true}
    Resync:
      type: object
      additionalProperties: false
      properties:
        tables:
          type: array
          description: Such as shop.orders. Without it, every table.
          minItems: 1
          items: {type: string}
    Settings:
      type: object
      additionalProperties: false
      properties:
        drift: {type: string, enum: [add, skip, pause]}
    Drifts:
      type: object
      properties:
        policy: {type: string, enum: [add, skip, pause]}
        drifts:
          type: array
          items:
            $ref: "#/components/schemas/Drift"
    Drift:
      type: object
      properties:
        table: {type: string}
        column: {type: string}
        type: {type: string}
        action: {type: string, enum: [added, skipped, paused]}
        first_seen: {type: string, format: date-time}
        seen: {type: integer, format: int64}
        sample: {type: string, nullable: true}
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        code: {type: string, description: "Why a query failed, such as too_stale or unknown_table."}
        errno: {type: integer, description: MySQL's error number.}
        sqlstate: {type: string}
    Verify:
      type: object
      additionalProperties: false
      properties:
        tables:
          type: array
          description: Names or patterns, such as shop.item_*. All tables if left out.
          items: {type: string}
        repair: {type: boolean, default: false}
        throttled: {type: boolean, default: true, description: Whether to keep to verify_rate.}
    Verification:
      type: object
      required: [state]
      properties:
        id: {type: integer, format: int64}
        state: {type: string, enum: [none, queued, running, equal, repaired, different, incomplete, cancelled]}
        repair: {type: boolean}
        started: {type: string, format: date-time, nullable: true}
        finished: {type: string, format: date-time, nullable: true}
        rows_read: {type: integer, format: int64}
        tables_total: {type: integer}
        tables:
          type: array
          description: The tables that are done.
          items:
            $ref: "#/components/schemas/VerifiedTable"
    VerifiedTable:
      type: object
      required: [name, outcome]
      properties:
        name: {type: string}
        outcome: {type: string, enum: [equal, repaired, different, skipped, failed]}
        rows: {type: integer, format: int64, description: Rows in the source.}
        missing: {type: integer, format: int64, description: Rows in the source alone.}
        extra: {type: integer, format: int64, description: Rows in the copy alone.}
        changed: {type: integer, format: int64}
        changing: {type: integer, format: int64, description: Rows that changed too often to be compared.}
        keys:
          type: array
          description: The keys of up to ten rows that differed.
          items: {type: string}
        note: {type: string, nullable: true}
