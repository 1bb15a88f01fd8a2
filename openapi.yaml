openapi: 3.1.0
info:
  title: zonekeeper
  version: 0.1.0
  description: |-
    Exact point-in-zone tests, uniform random points and paths, for game servers.

    A zone is named by its world and its id; `world` defaults to `default`. Bodies are read as JSON whatever their `Content-Type`, and field names also work in camelCase and PascalCase. An unknown field or parameter is a 400. Callers must ignore reply fields and error codes that they do not know.
  license:
    name: MIT OR Apache-2.0
    identifier: MIT OR Apache-2.0
paths:
  /docs:
    get:
      tags:
      - operation
      summary: A page for trying the API
      operationId: get_docs
      responses:
        '200':
          description: It works offline.
          content:
            text/html:
              example: <!doctype html>
        '403':
          $ref: '#/components/responses/Forbidden'
        '503':
          $ref: '#/components/responses/Unavailable'
      security:
      - {}
  /events:
    get:
      tags:
      - operation
      summary: Follow changes to zones
      description: |-
        Server-sent events, with no deadline. The stream starts with an event named `reset`, whose data is
        `{"revision","change":"reset"}`: read the zones afresh. It comes again if the listener falls behind. Every other
        event is unnamed, and its data is `{"revision","world","id","change"}`, where `change` is `put` or `delete`.
      operationId: get_events
      parameters:
      - name: world
        in: query
        description: 'Only the changes in this world. Absent or `*`: those in every world.'
        required: false
        schema:
          type: string
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: The stream.
          content:
            text/event-stream:
              example: |+
                event: reset
                data: {"revision":6,"change":"reset"}

                data: {"revision":7,"world":"default","id":"pond","change":"put"}

        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
  /health:
    get:
      tags:
      - operation
      summary: Is the server alive?
      operationId: get_health
      responses:
        '200':
          description: It is.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
              example:
                status: ok
                version: 0.1.0
        '403':
          $ref: '#/components/responses/Forbidden'
        '503':
          $ref: '#/components/responses/Unavailable'
      security:
      - {}
  /metrics:
    get:
      tags:
      - operation
      summary: Prometheus metrics
      operationId: get_metrics
      responses:
        '200':
          description: The text format.
          content:
            text/plain:
              schema:
                type: string
              example: |
                # TYPE zonekeeper_zones gauge
                zonekeeper_zones 12
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
      parameters:
      - $ref: '#/components/parameters/MinRevision'
  /openapi.yaml:
    get:
      tags:
      - operation
      summary: This document
      operationId: get_spec
      responses:
        '200':
          description: OpenAPI 3.1.
          content:
            application/yaml:
              example: |
                openapi: 3.1.0
        '403':
          $ref: '#/components/responses/Forbidden'
        '503':
          $ref: '#/components/responses/Unavailable'
      security:
      - {}
  /ready:
    get:
      tags:
      - operation
      summary: Can the server answer queries?
      description: A 503 `not_ready` once it has been told to stop. It stays ready while its store is away, since queries go on.
      operationId: get_ready
      responses:
        '200':
          description: It can.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Readiness'
              example:
                status: ready
                revision: 42
        '403':
          $ref: '#/components/responses/Forbidden'
        '503':
          $ref: '#/components/responses/Unavailable'
      security:
      - {}
components:
  schemas:
    Health:
      type: object
      required:
      - status
      - version
      properties:
        status:
          type: string
          description: Always `ok`.
        version:
          type: string
          description: The release of zonekeeper.
    Readiness:
      type: object
      required:
      - status
      - revision
      properties:
        revision:
          type: integer
          format: int64
          description: The store's revision, as this server has it.
          minimum: 0
        status:
          type: string
          description: Always `ready`.
    Problem:
      type: object
      description: Why a request was refused. A 4xx changes nothing; after a 503, a write may or may not have happened, wholly.
      required:
      - status
      - title
      - code
      - detail
      properties:
        code:
          type: string
          description: The kind of error, for a program to act on. Later releases may add codes.
        detail:
          type: string
          description: What is wrong and how to mend it, for a person to read.
        field:
          type: string
          description: The path of the input at fault, such as `holes[0]`.
        status:
          type: integer
          format: int32
          description: The HTTP status.
          minimum: 0
        title:
          type: string
          description: The name of that status.
      examples:
      - status: 404
        title: Not Found
        code: zone_not_found
        detail: no zone "pnod"; did you mean "pond"?
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: Needed once the server has any key.
  parameters:
    MinRevision:
      name: Zonekeeper-Min-Revision
      in: header
      description: Wait up to 2 s for this revision, to read your own write on another replica.
      schema:
        type: integer
        minimum: 0
  headers:
    Revision:
      description: The store's revision after this write.
      required: true
      schema:
        type: integer
        minimum: 0
  responses:
    InvalidRequest:
      description: '`invalid_request`: a field or parameter is wrong, missing or unknown.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    Unauthorized:
      description: '`unauthorized`: the key is missing or wrong.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    Forbidden:
      description: '`forbidden`: a read key may not write, or the `Origin` or `Host` is not allowed.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    NotFound:
      description: '`zone_not_found`: the world has no such zone.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    Timeout:
      description: '`timeout`: the request came too slowly.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    TooLarge:
      description: '`too_large`: past a limit, which `detail` names with its flag.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    Unavailable:
      description: '`overloaded`, `store_unavailable` or `not_ready`: retry after `Retry-After` seconds.'
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
      headers:
        Retry-After:
          description: Seconds to wait.
          required: true
          schema:
            type: integer
security:
- key: []
