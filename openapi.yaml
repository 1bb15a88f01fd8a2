openapi: 3.1.0
info:
  title: zonekeeper
  version: 0.2.0
  description: |-
    Exact point-in-zone tests, uniform random points and paths, for game servers.

    A zone is named by its world and its id; `world` defaults to `default`. Bodies are read as JSON whatever their `Content-Type`, and may have `Content-Encoding: gzip`. Field names also work in camelCase and PascalCase. An unknown field or parameter is a 400. Callers must ignore reply fields and error codes that they do not know.
  license:
    name: MIT OR Apache-2.0
    identifier: MIT OR Apache-2.0
paths:
  /:
    get:
      tags:
      - operation
      summary: A live map of the zones
      operationId: get_map
      responses:
        '200':
          description: It works offline, and asks for a key if one is needed.
          content:
            text/html:
              example: <!doctype html>
              schema:
                type: string
        '403':
          $ref: '#/components/responses/Forbidden'
        '503':
          $ref: '#/components/responses/Unavailable'
      security:
      - {}
  /batch:
    post:
      tags:
      - batches
      summary: Ask many things at once
      description: |-
        It takes any queries, in any worlds, and answers them from one snapshot. Each fails alone. It takes no writes, and
        no replies but JSON. `world` is that of the requests which name none.
      operationId: ask_in_batch
      parameters:
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BatchRequest'
            example:
              requests:
              - url: /zones/pond/contains?x=1&y=2
              - url: /locate
                body:
                  points:
                  - - 1
                    - 2
        required: true
      responses:
        '200':
          description: One result for each request.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/BatchReply'
              example:
                results:
                - status: 200
                  body:
                    inside: true
                    location: interior
                - status: 200
                  body:
                    results:
                    - zones:
                      - pond
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '503':
          $ref: '#/components/responses/Unavailable'
  /changes:
    get:
      tags:
      - worlds
      summary: Follow a world
      description: |-
        All that changed since the cursor `after`, up to a whole commit. Without `after`, or with one that cannot be served
        (too old, from before a restored backup, or from another store), `reset` is true and `put` is the whole world. A
        cursor is too old after 100,000 changes, counting every world. With SQLite only one of the latest state survives a
        restart, and with the memory store none does. A replica that is behind the cursor catches up first, or answers 503
        after 2 s.
      operationId: get_changes
      parameters:
      - name: world
        in: query
        description: The default is `default`.
        required: false
        schema:
          type: string
        example: example
      - name: after
        in: query
        description: 'The `cursor` of the last reply, from any replica. Absent: the whole world.'
        required: false
        schema:
          type: string
      - name: wait
        in: query
        description: With nothing new, how many seconds to wait for a change, up to 300. The default is 0.
        required: false
        schema:
          type: number
          format: double
          minimum: 0
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: The changes, which may be none.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Changes'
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
              schema:
                type: string
        '403':
          $ref: '#/components/responses/Forbidden'
        '503':
          $ref: '#/components/responses/Unavailable'
      security:
      - {}
  /edit:
    post:
      tags:
      - zones
      summary: Rename a zone, or make an edit that can be undone
      description: |-
        The zone becomes `to` if it still is `from`. With another `id` it is renamed, in the steps of composed zones too, in one
        write. It is safe to repeat, and swapping the two undoes it, so the steps of `to` may name zones that do not exist.
      operationId: edit_zone
      parameters:
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/EditRequest'
            example:
              to:
                id: well
                circle:
                  center:
                  - 30
                  - 5
                  radius: 1
        required: true
      responses:
        '200':
          description: The zone is as `to` has it.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Edited'
          headers:
            Zonekeeper-Revision:
              $ref: '#/components/headers/Revision'
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/Timeout'
        '409':
          description: '`zone_exists`: a zone has the new id, or a step still names it; or `plane_mismatch`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: '`revision_mismatch`: the zone is not as `from` has it. `If-Match` does not apply here.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '422':
          description: '`invalid_geometry`: a ring has too few points, or the shape has no area.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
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
        example: example
      - name: status
        in: query
        description: |-
          Also send an event named `status`, at once and every 2 s. Its data is `{"revision","staleness","timeout"}`: the
          revision that this server has, the seconds since that was known to be the latest, and those that it gives a request's work.
        required: false
        schema:
          type: boolean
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

              schema:
                type: string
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
  /export:
    get:
      tags:
      - files
      summary: Export zones as a file that imports to the same zones and copies.
      description: |-
        It is of one moment, however long it takes to send. In GeoJSON, each feature's geometry is the zone's outline in
        world coordinates, and its `zonekeeper` member holds the definition. A zone that several worlds share is written
        once. `worlds` says which worlds are copies, what they share, how long each has left, and which files they came
        from. There, a copy has the zones of the world `like`, less the ids in `without`, plus the ids that `shares` lists
        under other worlds, plus those in `zones` that name it.
      operationId: export_zones
      parameters:
      - name: tag
        in: query
        required: false
        description: Only zones with any of these tags. It may repeat.
        schema:
          type: array
          items:
            type: string
      - name: world
        in: query
        required: false
        description: The default is `default`; `*` is every world.
        schema:
          type: string
        example: example
      - name: format
        in: query
        required: false
        description: The default is `zones`.
        schema:
          $ref: '#/components/schemas/ExportFormat'
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: '`{"zones":[definitions],"worlds":[…]}`, or a GeoJSON FeatureCollection'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JsonObject'
              example:
                zones:
                - id: pond
                  world: default
                  polygon:
                  - - 0
                    - 0
                  - - 10
                    - 0
                  - - 0
                    - 10
                worlds: []
            application/geo+json:
              schema:
                $ref: '#/components/schemas/JsonObject'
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
                version: 0.2.0
        '403':
          $ref: '#/components/responses/Forbidden'
        '503':
          $ref: '#/components/responses/Unavailable'
      security:
      - {}
  /import:
    post:
      tags:
      - files
      summary: Import a level or a file of zones.
      description: |-
        The body is a Unity scene or prefab, a Godot scene, a Tiled map, an LDtk project, GeoJSON, WKT, CSV with a WKT
        column, zone definitions, or an export. All of its zones are stored, or none. Objects that need another file, such as
        a tile set or a prefab, are listed in `skipped`, unless it is sent too: see `file`. The server opens none of its own.
      operationId: import_file
      parameters:
      - name: format
        in: query
        description: Absent, it is told from the content.
        required: false
        schema:
          $ref: '#/components/schemas/Format'
          description: The kind of file that an import reads.
      - name: world
        in: query
        description: Where every zone goes. Absent, a zone goes to the world that it names, or to `default`.
        required: false
        schema:
          type: string
        example: example
      - name: tag
        in: query
        description: Added to every zone; may repeat.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: plane
        in: query
        description: The plane of every zone.
        required: false
        schema:
          $ref: '#/components/schemas/Plane'
          description: The two axes that a zone is drawn in. The third is height. Games where y is up use `xz`.
      - name: prefix
        in: query
        description: Starts every id. It may have 64 characters, and also goes into the steps of the file's composed zones.
        required: false
        schema:
          type: string
      - name: file
        in: query
        description: 'The level''s path among several files. The body is then `{"files": {path: content in base64}}`.'
        required: false
        schema:
          type: string
      - name: source
        in: query
        description: Names the file. Importing it again also deletes the zones that it made and no longer has, but not those it skipped.
        required: false
        schema:
          type: string
      - name: path
        in: query
        description: The file's full path, which tells it from others of its name. Only a hash of it and its last folder are kept.
        required: false
        schema:
          type: string
      - name: project_path
        in: query
        description: With `path`, the file's path from the root of its project, by which it is known in another checkout.
        required: false
        schema:
          type: string
      - name: same_file
        in: query
        description: It is the file that was imported under this `source` before, even if it has moved or is wholly changed.
        required: false
        schema:
          type: boolean
      - name: forget_options
        in: query
        description: Do not keep `walkable`, `tile_layer`, `solid` and `not_solid` from the file's last import.
        required: false
        schema:
          type: boolean
      - name: large
        in: query
        description: Lifts the limits on one request's body, work and time, for any format but a level's. Only one runs at a time.
        required: false
        schema:
          type: boolean
      - name: tile_layer
        in: query
        description: Also import this tile layer's tiles as a zone; may repeat. `*` is every layer.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: walkable
        in: query
        description: 'Also make the composed zone `walkable`: the level''s navigation regions, or else its extent, less what is `solid`.'
        required: false
        schema:
          type: boolean
      - name: solid
        in: query
        description: |-
          What blocks in this game, over our own rules: the name of a layer, object, property, custom data, enum tag, grid
          value or group, or physics layer. `name=value` matches one value. May repeat.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: not_solid
        in: query
        description: What does not block, in the same way. It wins over `solid`.
        required: false
        schema:
          type: array
          items:
            type: string
      - name: point_radius
        in: query
        description: Import points, and objects of no size, as circles of this radius.
        required: false
        schema:
          type: number
          format: double
      - name: dry_run
        in: query
        description: Answer without storing.
        required: false
        schema:
          type: boolean
      - name: plan
        in: query
        description: The `plan` of a dry run. The import goes ahead only if it would do exactly what that one answered.
        required: false
        schema:
          type: string
      - name: rings
        in: query
        description: Add each zone's outline to its summary.
        required: false
        schema:
          type: boolean
      - name: definitions
        in: query
        description: Add each zone's definition to its summary.
        required: false
        schema:
          type: boolean
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
            example: POLYGON ((20 0, 30 0, 30 10, 20 0))
        required: true
      responses:
        '200':
          description: What was stored, deleted and skipped
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Imported'
              example:
                zones:
                - id: zone
                  name: ''
                  world: default
                  plane: xy
                  tags: []
                  priority: 0
                  properties: {}
                  area: 50
                  bounds:
                    min:
                      x: 20
                      y: 0
                    max:
                      x: 30
                      y: 10
                  vertex_count: 3
                  triangle_count: 1
                  revision: 1
                  warnings: []
                deleted: []
                overwritten: []
                skipped: []
                tile_layers: []
                warnings: []
                candidates: []
                created: 1
                changed: 0
                copies: 0
                changes:
                - world: default
                  id: zone
                  change: created
                format: wkt
          headers:
            Zonekeeper-Revision:
              $ref: '#/components/headers/Revision'
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          description: '`world_not_found`: the world has expired.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          $ref: '#/components/responses/Timeout'
        '409':
          description: '`zone_exists`: an id is taken by a zone from elsewhere, or the file cannot be told from another of its name; or `plane_mismatch`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: '`revision_mismatch`: the import is no longer as `plan` says. `If-Match` does not apply here.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '422':
          description: '`invalid_file`, also for a file with no zone, or no ground for `walkable`; or `invalid_geometry`'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
  /locate:
    get:
      tags:
      - tracking
      summary: Find the zones that hold a point
      operationId: locate_point
      parameters:
      - name: x
        in: query
        required: false
        description: The two axes of the world's plane are required. The third is the height.
        example: 1.5
        schema:
          type: number
          format: double
      - name: y
        in: query
        required: false
        example: 2
        schema:
          type: number
          format: double
      - name: z
        in: query
        required: false
        schema:
          type: number
          format: double
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: tag
        in: query
        required: false
        description: Only zones with any of these tags. It may repeat.
        schema:
          type: array
          items:
            type: string
      - name: details
        in: query
        required: false
        description: 'Adds `details`: the summary of each zone named, once.'
        schema:
          type: boolean
      - name: limit
        in: query
        required: false
        description: |-
          The most zones to name for each point or shape. 1 gives a shared boundary one owner, and is the default of
          `/nearby`.
        schema:
          type: integer
          minimum: 1
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: The zones.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Located'
              example:
                zones:
                - pond
                - meadow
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
    post:
      tags:
      - tracking
      summary: Find the zones that hold each of many points
      description: |-
        All the points are answered from one snapshot.

        With `format=binary`, the body is the points. The reply is a `u32` for each, which counts its zones; then a `u32` for
        each of those, an index into `ids`; then the JSON `{"ids": […]}`.
      operationId: locate_points
      parameters:
      - name: dims
        in: query
        required: false
        description: 'The numbers in a packed point: 2 (the default) for the plane''s axes, or 3 for x, y and z.'
        schema:
          type: integer
          format: int32
          maximum: 3
          minimum: 2
      - name: format
        in: query
        required: false
        description: With `binary`, the body and the reply are packed little-endian numbers.
        schema:
          $ref: '#/components/schemas/BatchFormat'
      - name: precision
        in: query
        required: false
        description: The size of a packed number. The default is `f64`.
        schema:
          $ref: '#/components/schemas/Precision'
      - name: plane
        in: query
        required: false
        description: With `dims=2`, the axes that the numbers are meant as. A world of another plane refuses them.
        schema:
          $ref: '#/components/schemas/Plane'
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: tag
        in: query
        required: false
        description: Only zones with any of these tags. It may repeat.
        schema:
          type: array
          items:
            type: string
      - name: details
        in: query
        required: false
        description: 'Adds `details`: the summary of each zone named, once.'
        schema:
          type: boolean
      - name: limit
        in: query
        required: false
        description: |-
          The most zones to name for each point or shape. 1 gives a shared boundary one owner, and is the default of
          `/nearby`.
        schema:
          type: integer
          minimum: 1
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LocateRequest'
            example:
              points:
              - - 1
                - 1
              - x: 20
                y: 1
          application/octet-stream:
            schema:
              type: string
              format: binary
        required: true
      responses:
        '200':
          description: The zones of each point.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LocateReply'
              example:
                results:
                - zones:
                  - pond
                  - meadow
                - zones: []
            application/octet-stream:
              schema:
                type: string
                format: binary
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '503':
          $ref: '#/components/responses/Unavailable'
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
  /nearby:
    get:
      tags:
      - tracking
      summary: Find the zones nearest to a point
      operationId: find_nearby_zones
      parameters:
      - name: x
        in: query
        required: false
        description: The two axes of the world's plane are required. The third is the height.
        example: 1.5
        schema:
          type: number
          format: double
      - name: y
        in: query
        required: false
        example: 2
        schema:
          type: number
          format: double
      - name: z
        in: query
        required: false
        schema:
          type: number
          format: double
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: tag
        in: query
        required: false
        description: Only zones with any of these tags. It may repeat.
        schema:
          type: array
          items:
            type: string
      - name: details
        in: query
        required: false
        description: 'Adds `details`: the summary of each zone named, once.'
        schema:
          type: boolean
      - name: limit
        in: query
        required: false
        description: |-
          The most zones to name for each point or shape. 1 gives a shared boundary one owner, and is the default of
          `/nearby`.
        schema:
          type: integer
          minimum: 1
      - name: radius
        in: query
        required: false
        description: Only zones whose `distance` is at most this.
        schema:
          type: number
          format: double
          minimum: 0
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: The zones.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NearbyZones'
              example:
                zones:
                - id: barn
                  distance: 5.0
                  point:
                    x: 51.0
                    y: 46.0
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
    post:
      tags:
      - tracking
      summary: Find the zones nearest to each of many points
      description: All the points are answered from one snapshot.
      operationId: find_nearby_zones_of_points
      parameters:
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: tag
        in: query
        required: false
        description: Only zones with any of these tags. It may repeat.
        schema:
          type: array
          items:
            type: string
      - name: details
        in: query
        required: false
        description: 'Adds `details`: the summary of each zone named, once.'
        schema:
          type: boolean
      - name: limit
        in: query
        required: false
        description: |-
          The most zones to name for each point or shape. 1 gives a shared boundary one owner, and is the default of
          `/nearby`.
        schema:
          type: integer
          minimum: 1
      - name: radius
        in: query
        required: false
        description: Only zones whose `distance` is at most this.
        schema:
          type: number
          format: double
          minimum: 0
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NearbyRequest'
            example:
              points:
              - - 48
                - 42
              tag:
              - building
        required: true
      responses:
        '200':
          description: The zones near each point.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NearbyReply'
              example:
                results:
                - zones:
                  - id: barn
                    distance: 5.0
                    point:
                      x: 51.0
                      y: 46.0
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '503':
          $ref: '#/components/responses/Unavailable'
  /nearest:
    post:
      tags:
      - movement
      summary: The nearest allowed point to each of many, across zones
      description: Each query names its `zone`. One that does not exist, or has no room, fails only its own queries.
      operationId: find_nearest_across_zones
      parameters:
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NearestBatch'
            example:
              queries:
              - zone: pond
                point:
                - 12
                - 3
        required: true
      responses:
        '200':
          description: One result for each query.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NearestPoints'
              example:
                results:
                - point:
                    x: 10.0
                    y: 3.0
                  distance: 2.0
                  inside: false
                  boundary_distance: 2.0
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          description: '`zone_not_found`: a zone in `exclude` or `avoid`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '503':
          $ref: '#/components/responses/Unavailable'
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
            text/plain:
              example: |
                openapi: 3.1.0
              schema:
                type: string
        '403':
          $ref: '#/components/responses/Forbidden'
        '503':
          $ref: '#/components/responses/Unavailable'
      security:
      - {}
  /overlap:
    post:
      tags:
      - tracking
      summary: Find the zones that each of many shapes touches
      description: All the shapes are answered from one snapshot.
      operationId: overlap_shapes
      parameters:
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: tag
        in: query
        required: false
        description: Only zones with any of these tags. It may repeat.
        schema:
          type: array
          items:
            type: string
      - name: details
        in: query
        required: false
        description: 'Adds `details`: the summary of each zone named, once.'
        schema:
          type: boolean
      - name: limit
        in: query
        required: false
        description: |-
          The most zones to name for each point or shape. 1 gives a shared boundary one owner, and is the default of
          `/nearby`.
        schema:
          type: integer
          minimum: 1
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/OverlapRequest'
            example:
              shapes:
              - circle:
                  center:
                  - 48
                  - 42
                  radius: 6
              - sector:
                  center:
                  - 5
                  - 22
                  radius: 10
                  direction: 0
                  angle: 60
        required: true
      responses:
        '200':
          description: The zones of each shape.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LocateReply'
              example:
                results:
                - zones:
                  - barn
                  - meadow
                  - ground
                - zones:
                  - pond
                  - ground
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '422':
          description: '`invalid_geometry`: a polygon has fewer than 3 distinct points.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
  /path:
    post:
      tags:
      - movement
      summary: The shortest path for each of many movers, across zones
      description: Each query names its `zone`. One that does not exist, or has no room, fails only its own queries.
      operationId: find_paths_across_zones
      parameters:
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoveBatch'
            example:
              queries:
              - zone: pond
                from:
                - 1
                - 5
                to:
                - 9
                - 5
        required: true
      responses:
        '200':
          description: One result for each query.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FoundPaths'
              example:
                results:
                - found: true
                  points:
                  - x: 1.0
                    y: 5.0
                  - x: 9.0
                    y: 5.0
                  length: 8.0
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          description: '`zone_not_found`: a zone in `exclude` or `avoid`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '503':
          $ref: '#/components/responses/Unavailable'
  /raycast:
    post:
      tags:
      - movement
      summary: How far each of many steps gets, across zones
      description: Each query names its `zone`. One that does not exist, or has no room, fails only its own queries.
      operationId: cast_rays_across_zones
      parameters:
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoveBatch'
            example:
              queries:
              - zone: pond
                from:
                - 1
                - 5
                to:
                - 9
                - 5
        required: true
      responses:
        '200':
          description: One result for each query.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Steps'
              example:
                results:
                - hit: false
                  point:
                    x: 9.0
                    y: 5.0
                  fraction: 1.0
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          description: '`zone_not_found`: a zone in `exclude` or `avoid`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '503':
          $ref: '#/components/responses/Unavailable'
  /ready:
    get:
      tags:
      - operation
      summary: Can the server answer queries?
      description: |-
        A 503 `not_ready` while it loads its zones, and once it has been told to stop. It stays ready while its store is
        away, since queries go on.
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
  /sample:
    get:
      tags:
      - queries
      summary: Random points in the zones with a tag
      description: |-
        They are uniform over the union: an overlap counts once, and `margin` is from the union's boundary. `exclude_tag`
        also takes away zones that match `tag`. If no zone matches, there are no points.
      operationId: sample_tag
      parameters:
      - name: precision
        in: query
        required: false
        description: '`f32` gives shorter numbers that are inside whether read as floats or as doubles.'
        schema:
          $ref: '#/components/schemas/Precision'
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: exclude
        in: query
        required: false
        description: Keeps out of these zones. Their `height` counts only on a mesh.
        schema:
          type: array
          items:
            type: string
      - name: exclude_tag
        in: query
        required: false
        description: Keeps out of the world's other zones with any of these tags.
        schema:
          type: array
          items:
            type: string
      - name: margin
        in: query
        required: false
        description: 'How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.'
        schema:
          type: number
          format: double
      - name: within
        in: query
        required: false
        description: Keeps inside each of these zones too, such as a territory within the ground of a level.
        schema:
          type: array
          items:
            type: string
      - name: link_tag
        in: query
        required: false
        description: Takes the links with any of these tags. It may repeat.
        schema:
          type: array
          items:
            type: string
      - name: links
        in: query
        required: false
        description: Takes every link of the world.
        schema:
          type: boolean
      - name: dims
        in: query
        required: false
        description: 'The numbers in a packed point: 2 (the default) for the plane''s axes, or 3 for x, y and z.'
        schema:
          type: integer
          format: int32
          maximum: 3
          minimum: 2
      - name: format
        in: query
        required: false
        description: |-
          `binary` is packed little-endian numbers. `/sample` answers in `json` only. With `dims=3`, a height that is
          not known is 0. `csv` and `binary` put `complete` and a new seed in the headers `Zonekeeper-Complete` and
          `Zonekeeper-Seed`. A streamed reply that fails ends without its last chunk.
        schema:
          $ref: '#/components/schemas/SampleFormat'
      - name: height
        in: query
        required: false
        description: '`uniform` spreads heights over the zone''s `height`, which needs both ends. The default is `ground`.'
        schema:
          $ref: '#/components/schemas/SampleRequestHeight'
      - name: min_distance
        in: query
        required: false
        description: Keeps each point at least this far from the earlier ones.
        schema:
          type: number
          format: double
      - name: n
        in: query
        required: false
        description: How many points. The default is 1.
        example: 3
        schema:
          type: integer
          minimum: 0
      - name: near_x
        in: query
        required: false
        description: With `near_y` or `near_z`, the point that `radius` is measured from, in world axes.
        schema:
          type: number
          format: double
      - name: near_y
        in: query
        required: false
        schema:
          type: number
          format: double
      - name: near_z
        in: query
        required: false
        schema:
          type: number
          format: double
      - name: radius
        in: query
        required: false
        description: Keeps points within this distance of `near`.
        schema:
          type: number
          format: double
      - name: seed
        in: query
        required: false
        description: The same seed gives the same points, and a smaller `n` gives the first of them. The default is a new one.
        schema:
          type: string
      - name: weight
        in: query
        required: false
        description: '`weights` for a query string: a tag and its weight, such as `town:5`. It may repeat.'
        schema:
          type: array
          items:
            type: string
      - name: tag
        in: query
        required: false
        description: 'For `/sample` only: the zones with any of these tags. The default is all of the world''s zones.'
        example:
        - water
        schema:
          type: array
          items:
            type: string
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: The points.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaggedSample'
              example:
                seed: ducks
                complete: true
                points:
                - x: 1.25
                  y: 7.5
                  zone: pond
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          description: '`zone_not_found`: `exclude` names no zone.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
    post:
      tags:
      - queries
      summary: Random points in the zones with a tag, with weights or things to avoid
      operationId: sample_tag_by_post
      parameters:
      - name: tag
        in: query
        required: false
        schema:
          type: array
          items:
            type: string
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SampleRequest'
            example:
              tag:
              - water
              n: 3
              avoid:
              - point:
                - 2
                - 2
                radius: 3
        required: true
      responses:
        '200':
          description: The points.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaggedSample'
              example:
                seed: ducks
                complete: true
                points:
                - x: 1.25
                  y: 7.5
                  zone: pond
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          description: '`zone_not_found`: `exclude` names no zone.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '422':
          description: '`outside_zone` or `needs_height`: a point of `reachable_from`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
  /transitions:
    post:
      tags:
      - tracking
      summary: Find who entered, left or crossed which zones
      description: |-
        The server keeps nothing between calls: send each mover's `zones` back with its next move. All the moves are
        answered from one snapshot. With `tag`, a mover leaves any zone that has none of the tags.

        With `format=binary`, the body is each move's `from` and `to`; then a `u32` for each move, which counts its `zones`
        (0xFFFFFFFF if they are absent); then a `u32` for each of those, an index into `ids`; then the JSON `{"ids": […]}`.
        The reply has the same form, with no points, and four lists for each move: `zones`, `entered`, `left` and `crossed`.
      operationId: track_moves
      parameters:
      - name: dims
        in: query
        required: false
        description: 'The numbers in a packed point: 2 (the default) for the plane''s axes, or 3 for x, y and z.'
        schema:
          type: integer
          format: int32
          maximum: 3
          minimum: 2
      - name: format
        in: query
        required: false
        description: With `binary`, the body and the reply are packed little-endian numbers.
        schema:
          $ref: '#/components/schemas/BatchFormat'
      - name: precision
        in: query
        required: false
        description: The size of a packed number. The default is `f64`.
        schema:
          $ref: '#/components/schemas/Precision'
      - name: plane
        in: query
        required: false
        description: With `dims=2`, the axes that the numbers are meant as. A world of another plane refuses them.
        schema:
          $ref: '#/components/schemas/Plane'
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: tag
        in: query
        required: false
        description: Only zones with any of these tags. It may repeat.
        schema:
          type: array
          items:
            type: string
      - name: exit_margin
        in: query
        required: false
        description: A mover stays in a zone until it is more than this far outside, across the plane or in height. Default 0.
        schema:
          type: number
          format: double
          minimum: 0
      - name: n
        in: query
        required: false
        description: How many moves a packed body has.
        schema:
          type: integer
          minimum: 0
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TransitionsRequest'
            example:
              exit_margin: 0.5
              moves:
              - id: cat
                from:
                - 1
                - 1
                to:
                - 20
                - 1
                zones:
                - pond
          application/octet-stream:
            schema:
              type: string
              format: binary
        required: true
      responses:
        '200':
          description: What each move changed.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TransitionsReply'
              example:
                results:
                - id: cat
                  zones:
                  - meadow
                  entered:
                  - meadow
                  left:
                  - pond
                  crossed:
                  - bridge
            application/octet-stream:
              schema:
                type: string
                format: binary
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '503':
          $ref: '#/components/responses/Unavailable'
  /wander:
    post:
      tags:
      - movement
      summary: A walk for each of many movers, across zones
      description: Each query names its `zone`. One that does not exist, or has no room, fails only its own queries.
      operationId: wander_across_zones
      parameters:
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WanderBatch'
            example:
              radius: 3
              queries:
              - zone: pond
                point:
                - 1
                - 5
        required: true
      responses:
        '200':
          description: One result for each query.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Walks'
              example:
                seed: cats
                results:
                - points:
                  - x: 1.0
                    y: 5.0
                  - x: 1.0
                    y: 7.5
                  length: 2.5
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          description: '`zone_not_found`: a zone in `exclude` or `avoid`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '503':
          $ref: '#/components/responses/Unavailable'
  /worlds:
    get:
      tags:
      - worlds
      summary: List the worlds
      description: A world exists while it has a zone, is a copy, or has a time to expire.
      operationId: list_worlds
      responses:
        '200':
          description: Every world, by name.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WorldList'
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
  /worlds/{name}:
    get:
      tags:
      - worlds
      summary: Read a world
      operationId: get_world
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: default
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: Its summary.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WorldSummary'
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          description: '`world_not_found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
    put:
      tags:
      - worlds
      summary: Copy a world, or set its time
      description: |-
        With `copy_of`, it makes a new world with the zones that the other has now. They share memory, and later writes to
        either leave the other alone. On a world that was made from that `copy_of`, only the time starts again, so one call
        both starts a match and serves as its heartbeat. With `ttl` alone, it sets the time of a world that exists.
      operationId: put_world
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: match-42
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WorldRequest'
            example:
              copy_of: default
              ttl: 120
        required: true
      responses:
        '200':
          description: The world was there already.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WorldSummary'
          headers:
            Zonekeeper-Revision:
              $ref: '#/components/headers/Revision'
        '201':
          description: Copied.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/WorldSummary'
          headers:
            Zonekeeper-Revision:
              $ref: '#/components/headers/Revision'
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          description: '`world_not_found`: there is no world to copy, or none to set the time of.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          $ref: '#/components/responses/Timeout'
        '409':
          description: '`world_exists`: a world of this name was not made from `copy_of`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: '`revision_mismatch`: `If-Match` does not apply here.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '503':
          $ref: '#/components/responses/Unavailable'
    delete:
      tags:
      - worlds
      summary: Delete a world
      description: Its copies stay as they are. On a world that has expired, it frees the name for other writes.
      operationId: delete_world
      parameters:
      - name: name
        in: path
        required: true
        schema:
          type: string
        example: match-42
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '204':
          description: Deleted, with all of its zones.
          headers:
            Zonekeeper-Revision:
              $ref: '#/components/headers/Revision'
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          description: '`world_not_found`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: '`revision_mismatch`: `If-Match` does not apply here.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
  /zones:
    get:
      tags:
      - zones
      summary: List zones
      description: |-
        They come in order of world and then of id. A page that would be very large ends before `limit`, so go on until `next`
        is absent.
      operationId: list_zones
      parameters:
      - name: tag
        in: query
        required: false
        description: Only zones with any of these tags. It may repeat.
        schema:
          type: array
          items:
            type: string
      - name: world
        in: query
        required: false
        description: The default is `default`; `*` is every world.
        schema:
          type: string
        example: example
      - name: rings
        in: query
        required: false
        description: Adds each zone's outline to its summary.
        schema:
          type: boolean
      - name: after
        in: query
        required: false
        description: The `next` of the page before.
        schema:
          type: string
      - name: limit
        in: query
        required: false
        description: The most zones on the page. The default is 1,000.
        example: 100
        schema:
          type: integer
          minimum: 1
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: A page of summaries.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ZonePage'
              example:
                zones:
                - id: pond
                  name: ''
                  world: default
                  plane: xy
                  tags:
                  - water
                  priority: 0
                  properties: {}
                  area: 96.0
                  bounds:
                    min:
                      x: 0.0
                      y: 0.0
                    max:
                      x: 10.0
                      y: 10.0
                  vertex_count: 8
                  triangle_count: 8
                  revision: 1
                  warnings: []
                next: pond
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
    post:
      tags:
      - zones
      summary: Create zones
      description: The body is one definition, or `{"zones":[…]}`, which creates all of them or none.
      operationId: create_zones
      parameters:
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewZones'
            example:
              id: pond
              polygon:
              - - 0
                - 0
              - - 10
                - 0
              - - 10
                - 10
              - - 0
                - 10
              holes:
              - - - 4
                  - 4
                - - 6
                  - 4
                - - 6
                  - 6
                - - 4
                  - 6
              tags:
              - water
        required: true
      responses:
        '201':
          description: Created.
          headers:
            ETag:
              schema:
                type: string
              description: For one zone, its revision and a checksum.
            Location:
              schema:
                type: string
              description: For one zone, where it is.
            Zonekeeper-Revision:
              $ref: '#/components/headers/Revision'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Created'
              example:
                id: pond
                name: ''
                world: default
                plane: xy
                tags:
                - water
                priority: 0
                properties: {}
                area: 96.0
                bounds:
                  min:
                    x: 0.0
                    y: 0.0
                  max:
                    x: 10.0
                    y: 10.0
                vertex_count: 8
                triangle_count: 8
                revision: 1
                warnings: []
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          description: '`zone_not_found`: a step of `compose` names no zone.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          $ref: '#/components/responses/Timeout'
        '409':
          description: '`zone_exists`, or `plane_mismatch`: the world''s zones are in another plane.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: '`revision_mismatch`: `If-Match` does not apply here.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '422':
          description: '`invalid_geometry`: a ring has too few points, or the shape has no area.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
    delete:
      tags:
      - zones
      summary: Delete a world, or the zones with a tag
      description: It needs `world` or `tag` spelled out. With no `tag`, the whole of the world is deleted.
      operationId: delete_zones
      parameters:
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: tag
        in: query
        required: false
        description: Only zones with any of these tags. It may repeat.
        schema:
          type: array
          items:
            type: string
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: How many zones were deleted.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Deleted'
          headers:
            Zonekeeper-Revision:
              $ref: '#/components/headers/Revision'
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '412':
          description: '`revision_mismatch`: `If-Match` does not apply here.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
    patch:
      tags:
      - zones
      summary: Change part of many zones
      description: All of them change, in one revision, or none does. Use it for zones that move every tick.
      operationId: patch_zones
      parameters:
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchList'
            example:
              zones:
              - id: pond
                transform:
                  position:
                  - 0.25
                  - 0
        required: true
      responses:
        '200':
          description: Changed.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Patched'
          headers:
            Zonekeeper-Revision:
              $ref: '#/components/headers/Revision'
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          description: '`zone_not_found`: a patch names a zone that the world does not have.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '408':
          $ref: '#/components/responses/Timeout'
        '409':
          description: '`plane_mismatch`: the world''s other zones are in another plane.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: '`revision_mismatch`: `If-Match` does not apply here.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '422':
          description: '`invalid_geometry`: a ring has too few points, or the shape has no area.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
  /zones/{id}:
    get:
      tags:
      - zones
      summary: Read a zone
      operationId: get_zone
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: rings
        in: query
        required: false
        description: Adds each zone's outline to its summary.
        schema:
          type: boolean
      - name: If-Match
        in: header
        description: Answer only if the zone has this `ETag`.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: An `ETag` that the caller has.
        required: false
        schema:
          type: string
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: The summary, with `definition`.
          headers:
            ETag:
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Summary'
              example:
                id: pond
                name: ''
                world: default
                plane: xy
                tags:
                - water
                priority: 0
                properties: {}
                area: 96.0
                bounds:
                  min:
                    x: 0.0
                    y: 0.0
                  max:
                    x: 10.0
                    y: 10.0
                vertex_count: 8
                triangle_count: 8
                revision: 1
                warnings: []
                definition:
                  id: pond
                  polygon:
                  - - 0
                    - 0
                  - - 10
                    - 0
                  - - 10
                    - 10
                  - - 0
                    - 10
                  holes:
                  - - - 4
                      - 4
                    - - 6
                      - 4
                    - - 6
                      - 6
                    - - 4
                      - 6
                  tags:
                  - water
        '304':
          description: The zone has the `ETag` in `If-None-Match`.
          headers:
            ETag:
              schema:
                type: string
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '412':
          description: '`revision_mismatch`: the zone does not have the `ETag` in `If-Match`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
    put:
      tags:
      - zones
      summary: Create or replace a zone
      description: Writing the definition that is already there changes no revision.
      operationId: put_zone
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: If-Match
        in: header
        description: Write only if the zone has this `ETag`.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: '`*` writes only if the zone is new.'
        required: false
        schema:
          type: string
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Definition'
            example:
              id: pond
              polygon:
              - - 0
                - 0
              - - 10
                - 0
              - - 10
                - 10
              - - 0
                - 10
              holes:
              - - - 4
                  - 4
                - - 6
                  - 4
                - - 6
                  - 6
                - - 4
                  - 6
              tags:
              - water
        required: true
      responses:
        '200':
          description: Replaced.
          headers:
            ETag:
              schema:
                type: string
            Zonekeeper-Revision:
              $ref: '#/components/headers/Revision'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Summary'
              example:
                id: pond
                name: ''
                world: default
                plane: xy
                tags:
                - water
                priority: 0
                properties: {}
                area: 96.0
                bounds:
                  min:
                    x: 0.0
                    y: 0.0
                  max:
                    x: 10.0
                    y: 10.0
                vertex_count: 8
                triangle_count: 8
                revision: 1
                warnings: []
        '201':
          description: Created.
          headers:
            ETag:
              schema:
                type: string
            Location:
              schema:
                type: string
            Zonekeeper-Revision:
              $ref: '#/components/headers/Revision'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Summary'
              example:
                id: pond
                name: ''
                world: default
                plane: xy
                tags:
                - water
                priority: 0
                properties: {}
                area: 96.0
                bounds:
                  min:
                    x: 0.0
                    y: 0.0
                  max:
                    x: 10.0
                    y: 10.0
                vertex_count: 8
                triangle_count: 8
                revision: 1
                warnings: []
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/Timeout'
        '409':
          description: '`plane_mismatch`: the world''s other zones are in another plane.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: '`revision_mismatch`: the zone is not as the request''s headers require.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '422':
          description: '`invalid_geometry`: a ring has too few points, or the shape has no area.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
    delete:
      tags:
      - zones
      summary: Delete a zone
      operationId: delete_zone
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: If-Match
        in: header
        description: Delete only if the zone has this `ETag`.
        required: false
        schema:
          type: string
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '204':
          description: Deleted.
          headers:
            Zonekeeper-Revision:
              $ref: '#/components/headers/Revision'
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '412':
          description: '`revision_mismatch`: the zone is not as the request''s headers require.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
    patch:
      tags:
      - zones
      summary: Change part of a zone
      description: |-
        The body is a JSON merge patch of the definition: `null` removes a field, and objects merge member by member.
        A shape of another kind replaces the old one. Patches that race are applied one after the other. One to a large zone
        that other writes keep changing may get a 503. A patch cannot change `id` or `world`.
      operationId: patch_zone
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: If-Match
        in: header
        description: Write only if the zone has this `ETag`.
        required: false
        schema:
          type: string
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Definition'
            example:
              transform:
                position:
                  x: 0.25
                  y: -0.25
        required: true
      responses:
        '200':
          description: Changed.
          headers:
            ETag:
              schema:
                type: string
            Zonekeeper-Revision:
              $ref: '#/components/headers/Revision'
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Summary'
              example:
                id: pond
                name: ''
                world: default
                plane: xy
                tags:
                - water
                priority: 0
                properties: {}
                area: 96.0
                bounds:
                  min:
                    x: 0.0
                    y: 0.0
                  max:
                    x: 10.0
                    y: 10.0
                vertex_count: 8
                triangle_count: 8
                revision: 1
                warnings: []
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/Timeout'
        '409':
          description: '`plane_mismatch`: the world''s other zones are in another plane.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '412':
          description: '`revision_mismatch`: the zone is not as the request''s headers require.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '422':
          description: '`invalid_geometry`: a ring has too few points, or the shape has no area.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
  /zones/{id}/contains:
    get:
      tags:
      - queries
      summary: Test one point
      description: The answer is exact, with no tolerance, for the rings that `/mesh` returns with the same exclusions and margin.
      operationId: test_point
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: x
        in: query
        required: false
        description: The two axes of the world's plane are required. The third is the height.
        example: 1.5
        schema:
          type: number
          format: double
      - name: y
        in: query
        required: false
        example: 2
        schema:
          type: number
          format: double
      - name: z
        in: query
        required: false
        schema:
          type: number
          format: double
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: exclude
        in: query
        required: false
        description: Keeps out of these zones. Their `height` counts only on a mesh.
        schema:
          type: array
          items:
            type: string
      - name: exclude_tag
        in: query
        required: false
        description: Keeps out of the world's other zones with any of these tags.
        schema:
          type: array
          items:
            type: string
      - name: margin
        in: query
        required: false
        description: 'How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.'
        schema:
          type: number
          format: double
      - name: within
        in: query
        required: false
        description: Keeps inside each of these zones too, such as a territory within the ground of a level.
        schema:
          type: array
          items:
            type: string
      - name: method
        in: query
        required: false
        description: '`angle` sums the angles that the edges span as seen from the point. It gives the same answer, more slowly.'
        schema:
          $ref: '#/components/schemas/ContainsMethod'
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: Where the point lies.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Containment'
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
    post:
      tags:
      - queries
      summary: Test many points
      description: 'With `format=binary`, the body is the points, and the reply is one byte for each: 1 or 0.'
      operationId: test_points
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: dims
        in: query
        required: false
        description: 'The numbers in a packed point: 2 (the default) for the plane''s axes, or 3 for x, y and z.'
        schema:
          type: integer
          format: int32
          maximum: 3
          minimum: 2
      - name: format
        in: query
        required: false
        description: With `binary`, the body and the reply are packed little-endian numbers.
        schema:
          $ref: '#/components/schemas/BatchFormat'
      - name: precision
        in: query
        required: false
        description: The size of a packed number. The default is `f64`.
        schema:
          $ref: '#/components/schemas/Precision'
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: exclude
        in: query
        required: false
        description: Keeps out of these zones. Their `height` counts only on a mesh.
        schema:
          type: array
          items:
            type: string
      - name: exclude_tag
        in: query
        required: false
        description: Keeps out of the world's other zones with any of these tags.
        schema:
          type: array
          items:
            type: string
      - name: margin
        in: query
        required: false
        description: 'How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.'
        schema:
          type: number
          format: double
      - name: within
        in: query
        required: false
        description: Keeps inside each of these zones too, such as a territory within the ground of a level.
        schema:
          type: array
          items:
            type: string
      - name: method
        in: query
        required: false
        description: '`angle` is for single points only.'
        schema:
          $ref: '#/components/schemas/ContainsMethod'
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ContainsRequest'
            example:
              points:
              - - 1
                - 1
              - x: 5
                y: 5
          application/octet-stream:
            schema:
              type: string
              format: binary
        required: true
      responses:
        '200':
          description: Whether each point is inside or on the boundary.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ContainsReply'
            application/octet-stream:
              schema:
                type: string
                format: binary
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '503':
          $ref: '#/components/responses/Unavailable'
  /zones/{id}/mesh:
    get:
      tags:
      - zones
      summary: Read a zone's outline and triangles
      description: They are in world coordinates. With exclusions or a margin, they are those of the allowed area that movement uses.
      operationId: get_mesh
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: exclude
        in: query
        required: false
        description: Keeps out of these zones. Their `height` counts only on a mesh.
        schema:
          type: array
          items:
            type: string
      - name: exclude_tag
        in: query
        required: false
        description: Keeps out of the world's other zones with any of these tags.
        schema:
          type: array
          items:
            type: string
      - name: margin
        in: query
        required: false
        description: 'How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.'
        schema:
          type: number
          format: double
      - name: within
        in: query
        required: false
        description: Keeps inside each of these zones too, such as a territory within the ground of a level.
        schema:
          type: array
          items:
            type: string
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: The mesh.
          headers:
            ETag:
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Mesh'
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
  /zones/{id}/nearest:
    get:
      tags:
      - movement
      summary: The nearest allowed point
      description: |-
        It is the given point if that is allowed, and it always passes `contains`. A point above or below the zone's
        `height` is not `inside`, and that gap counts in `distance`. With `height=keep`, or where no vertex has a height, it
        keeps its own height, clamped to that range. With no height, on a mesh, it takes the top floor.
      operationId: find_nearest
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: x
        in: query
        required: false
        description: The two axes of the world's plane are required. The third is the height.
        example: 1.5
        schema:
          type: number
          format: double
      - name: y
        in: query
        required: false
        example: 2
        schema:
          type: number
          format: double
      - name: z
        in: query
        required: false
        schema:
          type: number
          format: double
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: exclude
        in: query
        required: false
        description: Keeps out of these zones. Their `height` counts only on a mesh.
        schema:
          type: array
          items:
            type: string
      - name: exclude_tag
        in: query
        required: false
        description: Keeps out of the world's other zones with any of these tags.
        schema:
          type: array
          items:
            type: string
      - name: margin
        in: query
        required: false
        description: 'How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.'
        schema:
          type: number
          format: double
      - name: within
        in: query
        required: false
        description: Keeps inside each of these zones too, such as a territory within the ground of a level.
        schema:
          type: array
          items:
            type: string
      - name: precision
        in: query
        required: false
        description: '`f32` gives shorter numbers that are inside whether read as floats or as doubles.'
        schema:
          $ref: '#/components/schemas/Precision'
      - name: height
        in: query
        required: false
        description: |-
          `keep` is for a flyer or a swimmer, which stays at its own height within the zone's range.
          With `uniform`, `wander` heads for a random height in that range. A start with no height sets out from the
          ground, and a goal with none is at the start's height.
        schema:
          $ref: '#/components/schemas/HeightMode'
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: The point.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NearestPoint'
              example:
                point:
                  x: 10.0
                  y: 3.0
                distance: 2.0
                inside: false
                boundary_distance: 2.0
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          description: '`no_room`: there is no allowed area.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
    post:
      tags:
      - movement
      summary: The nearest allowed point to each of many
      operationId: find_nearest_in_batch
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NearestBatch'
            example:
              margin: 0.5
              queries:
              - point:
                - 12
                - 3
        required: true
      responses:
        '200':
          description: One result for each query.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NearestPoints'
              example:
                results:
                - point:
                    x: 9.5
                    y: 3.0
                  distance: 2.5
                  inside: false
                  boundary_distance: 2.5
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '422':
          description: '`no_room`: there is no allowed area.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
  /zones/{id}/path:
    get:
      tags:
      - movement
      summary: The shortest path that stays inside
      description: With `links` or `costs` it is the cheapest. Both ends are first moved to the nearest allowed point. Parts that touch at one point are islands.
      operationId: find_path
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: from_x
        in: query
        required: false
        description: With `from_y` or `from_z`, the start, in world axes.
        example: 1
        schema:
          type: number
          format: double
      - name: from_y
        in: query
        required: false
        example: 5
        schema:
          type: number
          format: double
      - name: from_z
        in: query
        required: false
        schema:
          type: number
          format: double
      - name: to_x
        in: query
        required: false
        description: With `to_y` or `to_z`, the goal, in world axes.
        example: 9
        schema:
          type: number
          format: double
      - name: to_y
        in: query
        required: false
        example: 5
        schema:
          type: number
          format: double
      - name: to_z
        in: query
        required: false
        schema:
          type: number
          format: double
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: exclude
        in: query
        required: false
        description: Keeps out of these zones. Their `height` counts only on a mesh.
        schema:
          type: array
          items:
            type: string
      - name: exclude_tag
        in: query
        required: false
        description: Keeps out of the world's other zones with any of these tags.
        schema:
          type: array
          items:
            type: string
      - name: margin
        in: query
        required: false
        description: 'How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.'
        schema:
          type: number
          format: double
      - name: within
        in: query
        required: false
        description: Keeps inside each of these zones too, such as a territory within the ground of a level.
        schema:
          type: array
          items:
            type: string
      - name: precision
        in: query
        required: false
        description: '`f32` gives shorter numbers that are inside whether read as floats or as doubles.'
        schema:
          $ref: '#/components/schemas/Precision'
      - name: height
        in: query
        required: false
        description: |-
          `keep` is for a flyer or a swimmer, which stays at its own height within the zone's range.
          With `uniform`, `wander` heads for a random height in that range. A start with no height sets out from the
          ground, and a goal with none is at the start's height.
        schema:
          $ref: '#/components/schemas/HeightMode'
      - name: snap
        in: query
        required: false
        description: How far outside the zone a start, or a path's goal, may be. The default is 0.001.
        schema:
          type: number
          format: double
      - name: link_tag
        in: query
        required: false
        description: Takes the links with any of these tags. It may repeat.
        schema:
          type: array
          items:
            type: string
      - name: links
        in: query
        required: false
        description: Takes every link of the world.
        schema:
          type: boolean
      - name: max_length
        in: query
        required: false
        description: |-
          For `path`, a longer way counts as none. For `wander`, the target is uniform over all that is so near on
          foot. It is a length in the plane, in which a link counts from end to end. If the cheapest way is too long,
          the answer is a dearer one that is short enough, though not always the cheapest of those.
        schema:
          type: number
          format: double
      - name: cost
        in: query
        required: false
        description: '`costs` for a query string: a tag and its cost, such as `swamp:5`. It may repeat.'
        schema:
          type: array
          items:
            type: string
      - name: partial
        in: query
        required: false
        description: |-
          For `path` only: leads to the closest point that can be reached, if the goal cannot. It is cut at
          `max_length`.
        schema:
          type: boolean
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: The path.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FoundPath'
              example:
                found: true
                points:
                - x: 1.0
                  y: 1.0
                - x: 4.0
                  y: 1.0
                length: 3.0
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          description: '`outside_zone`, `needs_height`, or `no_room`: there is no allowed area.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
    post:
      tags:
      - movement
      summary: The shortest path for each of many movers
      operationId: find_paths
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoveBatch'
            example:
              margin: 0.5
              queries:
              - from:
                - 1
                - 5
                to:
                - 9
                - 5
        required: true
      responses:
        '200':
          description: One result for each query.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FoundPaths'
              example:
                results:
                - found: true
                  points:
                  - x: 1.0
                    y: 5.0
                  - x: 9.0
                    y: 5.0
                  length: 8.0
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '422':
          description: '`no_room`: there is no allowed area.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
  /zones/{id}/raycast:
    get:
      tags:
      - movement
      summary: How far a straight step gets
      description: |-
        The start is first moved to the nearest allowed point. The goal may be anywhere.

        Floating-point numbers can seldom lie exactly on a slanted wall, so there is one tolerance: a step within about a
        degree of parallel to a wall still slides if it crosses the wall by no more than a rounding error of `precision`. A
        step at exactly `margin` from a wall slides too.
      operationId: cast_ray
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: from_x
        in: query
        required: false
        description: With `from_y` or `from_z`, the start, in world axes.
        example: 1
        schema:
          type: number
          format: double
      - name: from_y
        in: query
        required: false
        example: 5
        schema:
          type: number
          format: double
      - name: from_z
        in: query
        required: false
        schema:
          type: number
          format: double
      - name: to_x
        in: query
        required: false
        description: With `to_y` or `to_z`, the goal, in world axes.
        example: 9
        schema:
          type: number
          format: double
      - name: to_y
        in: query
        required: false
        example: 5
        schema:
          type: number
          format: double
      - name: to_z
        in: query
        required: false
        schema:
          type: number
          format: double
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: exclude
        in: query
        required: false
        description: Keeps out of these zones. Their `height` counts only on a mesh.
        schema:
          type: array
          items:
            type: string
      - name: exclude_tag
        in: query
        required: false
        description: Keeps out of the world's other zones with any of these tags.
        schema:
          type: array
          items:
            type: string
      - name: margin
        in: query
        required: false
        description: 'How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.'
        schema:
          type: number
          format: double
      - name: within
        in: query
        required: false
        description: Keeps inside each of these zones too, such as a territory within the ground of a level.
        schema:
          type: array
          items:
            type: string
      - name: precision
        in: query
        required: false
        description: '`f32` gives shorter numbers that are inside whether read as floats or as doubles.'
        schema:
          $ref: '#/components/schemas/Precision'
      - name: height
        in: query
        required: false
        description: |-
          `keep` is for a flyer or a swimmer, which stays at its own height within the zone's range.
          With `uniform`, `wander` heads for a random height in that range. A start with no height sets out from the
          ground, and a goal with none is at the start's height.
        schema:
          $ref: '#/components/schemas/HeightMode'
      - name: snap
        in: query
        required: false
        description: How far outside the zone a start, or a path's goal, may be. The default is 0.001.
        schema:
          type: number
          format: double
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: The step.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Step'
              example:
                hit: true
                point:
                  x: 4.0
                  y: 5.0
                normal:
                  x: -1.0
                  y: 0.0
                fraction: 0.375
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          description: '`outside_zone`, `needs_height`, or `no_room`: there is no allowed area.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
    post:
      tags:
      - movement
      summary: How far each of many steps gets
      operationId: cast_rays
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoveBatch'
            example:
              margin: 0.5
              queries:
              - from:
                - 1
                - 5
                to:
                - 9
                - 5
        required: true
      responses:
        '200':
          description: One result for each query.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Steps'
              example:
                results:
                - hit: false
                  point:
                    x: 9.0
                    y: 5.0
                  fraction: 1.0
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '422':
          description: '`no_room`: there is no allowed area.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
  /zones/{id}/sample:
    get:
      tags:
      - queries
      summary: Random points in a zone
      description: |-
        They are uniform over what the constraints leave, and every one passes `contains`. If the room runs out before `n`,
        `complete` is false. Where curved constraints meet exactly, the search may miss a ten-millionth of the allowed area.
        With `precision=f32`, only points that floats can express count as room, so a small zone far from the origin may
        have none.
      operationId: sample_zone
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: precision
        in: query
        required: false
        description: '`f32` gives shorter numbers that are inside whether read as floats or as doubles.'
        schema:
          $ref: '#/components/schemas/Precision'
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: exclude
        in: query
        required: false
        description: Keeps out of these zones. Their `height` counts only on a mesh.
        schema:
          type: array
          items:
            type: string
      - name: exclude_tag
        in: query
        required: false
        description: Keeps out of the world's other zones with any of these tags.
        schema:
          type: array
          items:
            type: string
      - name: margin
        in: query
        required: false
        description: 'How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.'
        schema:
          type: number
          format: double
      - name: within
        in: query
        required: false
        description: Keeps inside each of these zones too, such as a territory within the ground of a level.
        schema:
          type: array
          items:
            type: string
      - name: link_tag
        in: query
        required: false
        description: Takes the links with any of these tags. It may repeat.
        schema:
          type: array
          items:
            type: string
      - name: links
        in: query
        required: false
        description: Takes every link of the world.
        schema:
          type: boolean
      - name: dims
        in: query
        required: false
        description: 'The numbers in a packed point: 2 (the default) for the plane''s axes, or 3 for x, y and z.'
        schema:
          type: integer
          format: int32
          maximum: 3
          minimum: 2
      - name: format
        in: query
        required: false
        description: |-
          `binary` is packed little-endian numbers. `/sample` answers in `json` only. With `dims=3`, a height that is
          not known is 0. `csv` and `binary` put `complete` and a new seed in the headers `Zonekeeper-Complete` and
          `Zonekeeper-Seed`. A streamed reply that fails ends without its last chunk.
        schema:
          $ref: '#/components/schemas/SampleFormat'
      - name: height
        in: query
        required: false
        description: '`uniform` spreads heights over the zone''s `height`, which needs both ends. The default is `ground`.'
        schema:
          $ref: '#/components/schemas/SampleRequestHeight'
      - name: min_distance
        in: query
        required: false
        description: Keeps each point at least this far from the earlier ones.
        schema:
          type: number
          format: double
      - name: n
        in: query
        required: false
        description: How many points. The default is 1.
        example: 3
        schema:
          type: integer
          minimum: 0
      - name: near_x
        in: query
        required: false
        description: With `near_y` or `near_z`, the point that `radius` is measured from, in world axes.
        schema:
          type: number
          format: double
      - name: near_y
        in: query
        required: false
        schema:
          type: number
          format: double
      - name: near_z
        in: query
        required: false
        schema:
          type: number
          format: double
      - name: radius
        in: query
        required: false
        description: Keeps points within this distance of `near`.
        schema:
          type: number
          format: double
      - name: seed
        in: query
        required: false
        description: The same seed gives the same points, and a smaller `n` gives the first of them. The default is a new one.
        schema:
          type: string
      - name: weight
        in: query
        required: false
        description: '`weights` for a query string: a tag and its weight, such as `town:5`. It may repeat.'
        schema:
          type: array
          items:
            type: string
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: The points.
          headers:
            Zonekeeper-Complete:
              schema:
                type: boolean
              description: With `csv` and `binary`, whether there are `n` points.
            Zonekeeper-Seed:
              schema:
                type: string
              description: With `csv` and `binary`, the new seed, if the request gave none.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sample'
              example:
                seed: ducks
                complete: true
                points:
                - x: 1.25
                  y: 7.5
            text/csv:
              schema:
                type: string
              example: |
                x,y
                1.25,7.5
            application/octet-stream:
              schema:
                type: string
                format: binary
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '413':
          $ref: '#/components/responses/TooLarge'
        '503':
          $ref: '#/components/responses/Unavailable'
    post:
      tags:
      - queries
      summary: Random points in a zone, with weights or things to avoid
      operationId: sample_zone_by_post
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SampleRequest'
            example:
              n: 3
              margin: 0.5
              min_distance: 1
              avoid:
              - point:
                - 2
                - 2
                radius: 3
        required: true
      responses:
        '200':
          description: The points.
          headers:
            Zonekeeper-Complete:
              schema:
                type: boolean
              description: With `csv` and `binary`, whether there are `n` points.
            Zonekeeper-Seed:
              schema:
                type: string
              description: With `csv` and `binary`, the new seed, if the request gave none.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sample'
              example:
                seed: ducks
                complete: true
                points:
                - x: 1.25
                  y: 7.5
            text/csv:
              schema:
                type: string
              example: |
                x,y
                1.25,7.5
            application/octet-stream:
              schema:
                type: string
                format: binary
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '422':
          description: '`outside_zone` or `needs_height`: a point of `reachable_from`.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
  /zones/{id}/wander:
    get:
      tags:
      - movement
      summary: A walk to a random target
      description: The target is uniform over the mover's own island, within `radius` if that is given, and the path is the shortest.
      operationId: wander_once
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: x
        in: query
        required: false
        description: The two axes of the world's plane are required. The third is the height.
        example: 1.5
        schema:
          type: number
          format: double
      - name: y
        in: query
        required: false
        example: 2
        schema:
          type: number
          format: double
      - name: z
        in: query
        required: false
        schema:
          type: number
          format: double
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - name: exclude
        in: query
        required: false
        description: Keeps out of these zones. Their `height` counts only on a mesh.
        schema:
          type: array
          items:
            type: string
      - name: exclude_tag
        in: query
        required: false
        description: Keeps out of the world's other zones with any of these tags.
        schema:
          type: array
          items:
            type: string
      - name: margin
        in: query
        required: false
        description: 'How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.'
        schema:
          type: number
          format: double
      - name: within
        in: query
        required: false
        description: Keeps inside each of these zones too, such as a territory within the ground of a level.
        schema:
          type: array
          items:
            type: string
      - name: precision
        in: query
        required: false
        description: '`f32` gives shorter numbers that are inside whether read as floats or as doubles.'
        schema:
          $ref: '#/components/schemas/Precision'
      - name: height
        in: query
        required: false
        description: |-
          `keep` is for a flyer or a swimmer, which stays at its own height within the zone's range.
          With `uniform`, `wander` heads for a random height in that range. A start with no height sets out from the
          ground, and a goal with none is at the start's height.
        schema:
          $ref: '#/components/schemas/HeightMode'
      - name: snap
        in: query
        required: false
        description: How far outside the zone a start, or a path's goal, may be. The default is 0.001.
        schema:
          type: number
          format: double
      - name: link_tag
        in: query
        required: false
        description: Takes the links with any of these tags. It may repeat.
        schema:
          type: array
          items:
            type: string
      - name: links
        in: query
        required: false
        description: Takes every link of the world.
        schema:
          type: boolean
      - name: max_length
        in: query
        required: false
        description: |-
          For `path`, a longer way counts as none. For `wander`, the target is uniform over all that is so near on
          foot. It is a length in the plane, in which a link counts from end to end. If the cheapest way is too long,
          the answer is a dearer one that is short enough, though not always the cheapest of those.
        schema:
          type: number
          format: double
      - name: radius
        in: query
        required: false
        description: Keeps the target within this distance of the start, in a straight line.
        schema:
          type: number
          format: double
      - name: seed
        in: query
        required: false
        description: The same seed gives the same walks. The default is a new one.
        schema:
          type: string
      - $ref: '#/components/parameters/MinRevision'
      responses:
        '200':
          description: The walk.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Walk'
              example:
                seed: cat
                points:
                - x: 1.0
                  y: 5.0
                - x: 1.0
                  y: 7.5
                length: 2.5
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '413':
          $ref: '#/components/responses/TooLarge'
        '422':
          description: '`outside_zone`, `needs_height`, or `no_room`: there is no allowed area.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
    post:
      tags:
      - movement
      summary: A walk for each of many movers
      description: Each query draws from the seed and its own index. The first draws as a `GET` does.
      operationId: wander_in_batch
      parameters:
      - name: id
        in: path
        required: true
        schema:
          type: string
        example: pond
      - name: world
        in: query
        required: false
        description: The default is `default`.
        schema:
          type: string
        example: example
      - $ref: '#/components/parameters/MinRevision'
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WanderBatch'
            example:
              radius: 3
              queries:
              - point:
                - 1
                - 5
              - point:
                - 9
                - 2
        required: true
      responses:
        '200':
          description: One result for each query.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Walks'
              example:
                seed: cats
                results:
                - points:
                  - x: 1.0
                    y: 5.0
                  - x: 1.0
                    y: 7.5
                  length: 2.5
                - error: outside_zone
        '400':
          $ref: '#/components/responses/InvalidRequest'
        '401':
          $ref: '#/components/responses/Unauthorized'
        '403':
          $ref: '#/components/responses/Forbidden'
        '404':
          $ref: '#/components/responses/NotFound'
        '408':
          $ref: '#/components/responses/Timeout'
        '413':
          $ref: '#/components/responses/TooLarge'
        '415':
          $ref: '#/components/responses/UnsupportedEncoding'
        '422':
          description: '`no_room`: there is no allowed area.'
          content:
            application/problem+json:
              schema:
                $ref: '#/components/schemas/Problem'
        '503':
          $ref: '#/components/responses/Unavailable'
components:
  schemas:
    Avoid:
      type: object
      description: 'Something to keep out of: a disc, with `point` and `radius`, or a `zone`.'
      properties:
        point:
          $ref: '#/components/schemas/Position'
        radius:
          type: number
          format: double
          description: '`margin` is not added to it.'
          minimum: 0
        zone:
          type: string
          description: The id of a zone, which counts as in `exclude`.
    BatchEntry:
      type: object
      required:
      - url
      properties:
        body:
          description: With it, the request is a `POST`.
          oneOf:
          - $ref: '#/components/schemas/JsonObject'
          - type: 'null'
        method:
          type: string
          description: By default `GET`, or with a body `POST`.
        url:
          type: string
          description: A path with its query string.
    BatchFormat:
      type: string
      enum:
      - json
      - binary
    BatchReply:
      type: object
      required:
      - results
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/BatchResult'
          description: One for each request, in order.
    BatchRequest:
      type: object
      required:
      - requests
      properties:
        requests:
          type: array
          items:
            $ref: '#/components/schemas/BatchEntry'
        world:
          type:
          - string
          - 'null'
          description: As the parameter.
    BatchResult:
      type: object
      required:
      - status
      - body
      properties:
        body:
          $ref: '#/components/schemas/JsonObject'
          description: 'What the request would be answered alone: its reply, or its problem.'
        status:
          type: integer
          format: int32
          minimum: 0
    Changes:
      type: object
      description: What has changed in a world since a cursor.
      required:
      - cursor
      - revision
      - staleness
      - reset
      - put
      - revisions
      - deleted
      properties:
        cursor:
          type: string
          description: The `after` of the next request. It is opaque.
        deleted:
          type: array
          items:
            $ref: '#/components/schemas/ZoneId'
          description: The ids of the zones that are gone. One may have been made and deleted since the cursor.
        put:
          type: array
          items:
            $ref: '#/components/schemas/Definition'
          description: The definitions of the zones that are new or changed, in order of id.
        reset:
          type: boolean
          description: 'If true, `put` is the whole world: drop every zone that it does not have.'
        revision:
          type: integer
          format: int64
          description: The store's revision that this reply brings a follower up to.
          minimum: 0
        revisions:
          type: array
          items:
            type: integer
            format: int64
            minimum: 0
          description: The `revision` of each zone in `put`.
        staleness:
          type: number
          format: double
          description: The seconds since this replica last knew that it had the latest revision. 0 with only one server.
      examples:
      - cursor: 7-5c1d0e93a2b4f678
        revision: 5
        staleness: 0
        reset: false
        put:
        - id: pond
          world: default
          circle:
            center:
            - 15
            - 20
            radius: 5
        revisions:
        - 4
        deleted:
        - barn
    Circle:
      type: object
      description: A regular polygon inscribed in a circle.
      properties:
        center:
          oneOf:
          - $ref: '#/components/schemas/Position'
            description: The default is the origin.
          - type: 'null'
        radius:
          type:
          - number
          - 'null'
          format: double
        segments:
          type:
          - integer
          - 'null'
          format: int32
          description: From 3 to 4,096. The default is 128.
          minimum: 0
    ComposeStep:
      type: object
      description: One step of a composed zone. It has exactly one field, whose value stands for the union of the zones that it names.
      properties:
        add:
          oneOf:
          - $ref: '#/components/schemas/Names'
            description: Adds these zones.
          - type: 'null'
        add_tag:
          oneOf:
          - $ref: '#/components/schemas/Names'
            description: Adds the zones with any of these tags.
          - type: 'null'
        intersect:
          oneOf:
          - $ref: '#/components/schemas/Names'
            description: Keeps only what is also in one of these zones.
          - type: 'null'
        intersect_tag:
          oneOf:
          - $ref: '#/components/schemas/Names'
            description: Keeps only what is also in a zone with any of these tags.
          - type: 'null'
        subtract:
          oneOf:
          - $ref: '#/components/schemas/Names'
            description: Takes these zones away.
          - type: 'null'
        subtract_tag:
          oneOf:
          - $ref: '#/components/schemas/Names'
            description: Takes away the zones with any of these tags.
          - type: 'null'
    Containment:
      type: object
      required:
      - inside
      - location
      properties:
        angle:
          type: number
          format: double
          description: 'With `method=angle`, the size of the sum in degrees: 360 inside, 0 outside. Absent on the boundary.'
        inside:
          type: boolean
          description: True on the boundary too.
        location:
          $ref: '#/components/schemas/Location'
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
      examples:
      - inside: true
        location: interior
    ContainsMethod:
      type: string
      enum:
      - grid
      - angle
    ContainsReply:
      type: object
      required:
      - inside
      properties:
        inside:
          type: array
          items:
            type: boolean
          description: One answer for each point, in order.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
      examples:
      - inside:
        - true
        - false
    ContainsRequest:
      type: object
      properties:
        world:
          type:
          - string
          - 'null'
          description: The default is `default`.
        exclude:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps out of these zones. Their `height` counts only on a mesh.
        exclude_tag:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps out of the world's other zones with any of these tags.
        margin:
          type:
          - number
          - 'null'
          format: double
          description: 'How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.'
        within:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps inside each of these zones too, such as a territory within the ground of a level.
        points:
          type: array
          items:
            $ref: '#/components/schemas/Position'
      required:
      - points
    Cost:
      type: object
      description: A `tag` or a `zone`, and what a unit of length costs in it.
      required:
      - cost
      properties:
        cost:
          type: number
          format: double
          description: Above 0. Other ground costs 1.
          exclusiveMinimum: 0
        tag:
          type:
          - string
          - 'null'
          description: The zones with this tag.
        zone:
          type:
          - string
          - 'null'
          description: The zone with this id.
    Created:
      oneOf:
      - $ref: '#/components/schemas/Summary'
      - $ref: '#/components/schemas/SummaryList'
      description: The summary; for `{"zones":[…]}`, the summaries in the same order.
    Definition:
      type: object
      description: |-
        What a zone is. It needs exactly one shape: `polygon`, `paths`, `geometry`, `wkt`, `rect`, `circle`, `tiles`,
        `mesh`, `compose` or `link`. `null`, `""` and `[]` mean absent.
      properties:
        circle:
          oneOf:
          - $ref: '#/components/schemas/Circle'
          - type: 'null'
        compose:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/ComposeStep'
          description: Steps that make this zone from others, in order. It follows their changes, and no tag selects it.
        fill:
          oneOf:
          - $ref: '#/components/schemas/FillRule'
          - type: 'null'
        geometry:
          description: A GeoJSON Polygon, MultiPolygon or collection of them. Collections may nest 8 deep, here and in `wkt`.
          oneOf:
          - $ref: '#/components/schemas/JsonObject'
          - type: 'null'
        height:
          oneOf:
          - $ref: '#/components/schemas/HeightRange'
          - type: 'null'
        holes:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Ring'
        id:
          oneOf:
          - $ref: '#/components/schemas/ZoneId'
            description: If absent, it is made from `name`, or generated. Each run of characters that an id cannot have becomes `-`.
          - type: 'null'
        link:
          oneOf:
          - $ref: '#/components/schemas/Link'
          - type: 'null'
        mesh:
          oneOf:
          - $ref: '#/components/schemas/TriangleMesh'
          - type: 'null'
        name:
          type:
          - string
          - 'null'
          description: Free text, up to 1 KiB.
        paths:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Ring'
          description: Rings that are combined by `fill`. The default is `evenodd`.
        plane:
          oneOf:
          - $ref: '#/components/schemas/Plane'
          - type: 'null'
        points:
          oneOf:
          - $ref: '#/components/schemas/Ring'
            description: Another name for `polygon`.
          - type: 'null'
        polygon:
          oneOf:
          - $ref: '#/components/schemas/Ring'
            description: |-
              What this ring winds around, less what any hole winds around. It and each hole need 3 distinct points. In
              `paths`, `geometry` and `wkt`, which tools generate, a ring with fewer is left out with a warning.
          - type: 'null'
        priority:
          type:
          - integer
          - 'null'
          format: int64
          description: Where zones overlap, the highest comes first. The default is 0.
        properties:
          description: Any JSON object, returned as given. It may nest 56 deep.
          oneOf:
          - $ref: '#/components/schemas/JsonObject'
          - type: 'null'
        rect:
          oneOf:
          - $ref: '#/components/schemas/Rect'
          - type: 'null'
        source:
          type:
          - string
          - 'null'
          description: The file that the zone came from.
        source_object:
          type:
          - string
          - 'null'
          description: 'The object in that file: the editor''s id or node path.'
        tags:
          type:
          - array
          - 'null'
          items:
            type: string
        tiles:
          oneOf:
          - $ref: '#/components/schemas/Tiles'
          - type: 'null'
        transform:
          oneOf:
          - $ref: '#/components/schemas/Transform'
          - type: 'null'
        vertices:
          oneOf:
          - $ref: '#/components/schemas/Ring'
            description: Another name for `polygon`.
          - type: 'null'
        weld:
          type:
          - number
          - 'null'
          format: double
          description: |-
            Closes gaps up to this width: between the triangles of a `mesh`, or the parts that `compose` adds. It acts only
            around a part as that is added, so a thin wall that an earlier step subtracted stays. In a mesh it is never less
            than about 0.001, and triangles that overlap are one floor if their heights differ by no more.
        wkt:
          type:
          - string
          - 'null'
          description: |-
            A POLYGON, MULTIPOLYGON or GEOMETRYCOLLECTION of them, in well-known text. `Z` gives heights; `M` and `SRID=…;`
            are ignored.
        world:
          oneOf:
          - $ref: '#/components/schemas/WorldName'
            description: It must agree with the `world` parameter, if both are given.
          - type: 'null'
    DefinitionList:
      type: object
      required:
      - zones
      properties:
        world:
          $ref: '#/components/schemas/WorldName'
        zones:
          type: array
          items:
            $ref: '#/components/schemas/Definition'
    Deleted:
      type: object
      required:
      - deleted
      properties:
        deleted:
          type: integer
          minimum: 0
      examples:
      - deleted: 3
    EditRequest:
      type: object
      description: It needs at least one of the two.
      properties:
        from:
          oneOf:
          - $ref: '#/components/schemas/Definition'
            description: The zone's definition as the caller last saw it. Absent, the zone is new.
          - type: 'null'
        to:
          oneOf:
          - $ref: '#/components/schemas/Definition'
            description: Its whole definition afterwards. Absent, the zone is deleted.
          - type: 'null'
    Edited:
      type: object
      required:
      - changed
      properties:
        changed:
          type: boolean
          description: False if all was as `to` has it already.
      examples:
      - changed: true
    ErrorCode:
      type: string
      enum:
      - invalid_request
      - unauthorized
      - forbidden
      - zone_not_found
      - world_not_found
      - not_found
      - method_not_allowed
      - timeout
      - zone_exists
      - world_exists
      - plane_mismatch
      - revision_mismatch
      - too_large
      - unsupported_encoding
      - invalid_geometry
      - invalid_file
      - outside_zone
      - needs_height
      - no_room
      - internal
      - overloaded
      - store_unavailable
      - not_ready
    ExportFormat:
      type: string
      enum:
      - zones
      - geojson
    FailedQuery:
      type: object
      required:
      - error
      properties:
        error:
          type: string
          description: '`outside_zone`, `no_room`, `needs_height`, or `zone_not_found` for a zone that the query names.'
    FillRule:
      type: string
      description: 'Which points several rings enclose: those that they wind around an odd number of times, or any number but zero.'
      enum:
      - evenodd
      - nonzero
    Format:
      type: string
      enum:
      - zones
      - geojson
      - wkt
      - tiled
      - unity
      - godot
      - ldtk
      - csv
      - obj
    FoundPath:
      type: object
      properties:
        cost:
          type: number
          format: double
          description: Of the whole way. Present only if the request has links or costs.
        length:
          type: number
          format: double
          description: Measured in the plane, links included.
        links:
          type: array
          items:
            $ref: '#/components/schemas/TakenLink'
          description: The links that it takes, in order. Present only if the request has links.
        points:
          type: array
          items:
            $ref: '#/components/schemas/WorldPoint'
          description: |-
            The start, each bend or change of slope, and the end. With `precision=f32`, a bend at a vertex that a float
            cannot hold is moved a few rounding steps clear of it, so the way stays inside, except in a gap narrower than
            one such step.
        start_moved:
          type: number
          format: double
          description: How far the start was moved to reach the allowed area. Present only if that is more than `snap`.
        found:
          type: boolean
          description: False if the goal cannot be reached. `points` is then empty, unless `partial` was asked for.
        goal_moved:
          type: number
          format: double
          description: How far the goal was moved to reach the allowed area. Present only if that is more than `snap`.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
      required:
      - points
      - length
      - found
    FoundPaths:
      type: object
      required:
      - results
      properties:
        results:
          type: array
          items:
            oneOf:
            - $ref: '#/components/schemas/FoundPath'
            - $ref: '#/components/schemas/FailedQuery'
            description: 'The result of one query of a batch: what its `GET` would answer, or why that would fail.'
          description: One for each query, in order.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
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
    HeightMode:
      type: string
      enum:
      - ground
      - keep
      - uniform
    HeightRange:
      type: object
      description: |-
        The heights, inclusive, between which the zone holds a point that gives one. The points that queries return are
        clamped to them. A vertex with no height lies on the plane that best fits those with one.
      properties:
        max:
          type:
          - number
          - 'null'
          format: double
        min:
          type:
          - number
          - 'null'
          format: double
        relative:
          type:
          - boolean
          - 'null'
          description: Measures them from the zone's own ground at that point, or from any one of its floors.
    Heights:
      type: object
      description: A range of heights in the world. An end that is absent is open.
      properties:
        max:
          type: number
          format: double
        min:
          type: number
          format: double
    ImportChange:
      type: object
      required:
      - world
      - id
      - change
      properties:
        change:
          type: string
          description: '`created`, `changed` or `deleted`.'
        id:
          $ref: '#/components/schemas/ZoneId'
        replaces:
          type: integer
          format: int64
          description: The revision of the zone that was there, if one was.
          minimum: 0
        world:
          $ref: '#/components/schemas/WorldName'
    Imported:
      type: object
      required:
      - zones
      - deleted
      - overwritten
      - skipped
      - tile_layers
      - warnings
      - candidates
      - created
      - changed
      - copies
      - changes
      - format
      properties:
        candidates:
          type: array
          items:
            type: string
          description: The marks in the file that `solid` and `not_solid` could name, the likeliest first.
        changed:
          type: integer
          description: How many of `zones` differ from what was stored.
          minimum: 0
        changes:
          type: array
          items:
            $ref: '#/components/schemas/ImportChange'
          description: Each zone that is new, differs or is deleted, with its world.
        copies:
          type: integer
          description: How many copies of worlds an export has brought back.
          minimum: 0
        created:
          type: integer
          description: How many of `zones` are new.
          minimum: 0
        deleted:
          type: array
          items:
            $ref: '#/components/schemas/ZoneId'
          description: The zones that an earlier version of the file had.
        earlier_options:
          $ref: '#/components/schemas/RecordedOptions'
          description: The options that the file was last imported with, if it was.
        format:
          type: string
          description: The format that the file was read as.
        overwritten:
          type: array
          items:
            $ref: '#/components/schemas/ZoneId'
          description: The zones that it replaces, and that something else had changed.
        plan:
          type: string
          description: Only from a dry run. Send it as `plan` to import exactly this, or nothing.
        skipped:
          type: array
          items:
            $ref: '#/components/schemas/Skipped'
        tile_layers:
          type: array
          items:
            $ref: '#/components/schemas/TileLayer'
          description: Every tile layer of the file, imported or not.
        warnings:
          type: array
          items:
            type: string
          description: Where the zones are not exactly what the game has.
        zones:
          type: array
          items:
            $ref: '#/components/schemas/Summary'
          description: Every zone of the file, in its order.
    JsonObject:
      type: object
      additionalProperties: true
    Link:
      type: object
      description: A ladder, a door or a teleporter, which paths and walks take if they ask for `links`. It is no place.
      properties:
        cost:
          type:
          - number
          - 'null'
          format: double
          description: Above 0. The default is the distance between its ends.
        from:
          oneOf:
          - $ref: '#/components/schemas/Position'
          - type: 'null'
        one_way:
          type:
          - boolean
          - 'null'
          description: Whether it leads only from `from` to `to`.
        radius:
          type:
          - number
          - 'null'
          format: double
          description: |-
            An end joins an allowed area that is within this, and the mover's `margin`, of it. The default is 0. It joins at
            the nearest allowed point in sight, which on a mesh may also be a `step` above or below.
        to:
          oneOf:
          - $ref: '#/components/schemas/Position'
          - type: 'null'
    LinkSummary:
      type: object
      description: A link, in world coordinates.
      required:
      - from
      - to
      - one_way
      - cost
      - radius
      properties:
        cost:
          type: number
          format: double
        from:
          $ref: '#/components/schemas/WorldPoint'
        one_way:
          type: boolean
        radius:
          type: number
          format: double
        to:
          $ref: '#/components/schemas/WorldPoint'
    LocateReply:
      type: object
      required:
      - results
      properties:
        details:
          type: array
          items:
            $ref: '#/components/schemas/Summary'
          description: 'With `details=true`: each zone named, once.'
        results:
          type: array
          items:
            $ref: '#/components/schemas/ZoneIds'
          description: One for each point or shape, in order.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
    LocateRequest:
      type: object
      properties:
        world:
          type:
          - string
          - 'null'
          description: The default is `default`.
        tag:
          type: array
          items:
            type: string
          description: Only zones with any of these tags. It may repeat.
        details:
          type:
          - boolean
          - 'null'
          description: 'Adds `details`: the summary of each zone named, once.'
        limit:
          type:
          - integer
          - 'null'
          description: |-
            The most zones to name for each point or shape. 1 gives a shared boundary one owner, and is the default of
            `/nearby`.
          minimum: 1
        points:
          type: array
          items:
            $ref: '#/components/schemas/Position'
      required:
      - points
    Located:
      type: object
      required:
      - zones
      properties:
        details:
          type: array
          items:
            $ref: '#/components/schemas/Summary'
          description: 'With `details=true`: each zone named, once.'
        zones:
          type: array
          items:
            type: string
          description: Ids, by priority (highest first), then by area (smallest first), then by id.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
    Location:
      type: string
      enum:
      - interior
      - boundary
      - exterior
    Mesh:
      type: object
      required:
      - rings
      - vertices
      - triangles
      properties:
        rings:
          type: array
          items:
            $ref: '#/components/schemas/WorldRing'
          description: The repaired outline, or for floors that as seen from above. Each ring has the interior on its left, in the plane's axes.
        triangles:
          type: array
          items:
            type: integer
            format: int32
            minimum: 0
          description: Three indices into `vertices` for each triangle, counter-clockwise in the plane's axes.
        vertices:
          type: array
          items:
            $ref: '#/components/schemas/WorldPoint'
          description: The points of all rings, in order. For floors, the corners of the triangles of all of them.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
      examples:
      - rings:
        - hole: false
          points:
          - x: 0
            y: 0
          - x: 4
            y: 0
          - x: 0
            y: 4
        vertices:
        - x: 0
          y: 0
        - x: 4
          y: 0
        - x: 0
          y: 4
        triangles:
        - 0
        - 1
        - 2
    MoveBatch:
      description: All but `queries`, `avoid` and `costs` may also be given in the query string.
      type: object
      properties:
        world:
          type:
          - string
          - 'null'
          description: The default is `default`.
        exclude:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps out of these zones. Their `height` counts only on a mesh.
        exclude_tag:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps out of the world's other zones with any of these tags.
        margin:
          type:
          - number
          - 'null'
          format: double
          description: 'How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.'
        within:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps inside each of these zones too, such as a territory within the ground of a level.
        precision:
          oneOf:
          - $ref: '#/components/schemas/Precision'
            description: The `precision` parameter.
          - type: 'null'
          description: '`f32` gives shorter numbers that are inside whether read as floats or as doubles.'
        avoid:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Avoid'
          description: Keeps out of these, for this request alone. Nothing is rebuilt, so they may change every tick.
        height:
          oneOf:
          - $ref: '#/components/schemas/HeightMode'
            description: Where the heights of returned points come from.
          - type: 'null'
          description: |-
            `keep` is for a flyer or a swimmer, which stays at its own height within the zone's range.
            With `uniform`, `wander` heads for a random height in that range. A start with no height sets out from the
            ground, and a goal with none is at the start's height.
        snap:
          type:
          - number
          - 'null'
          format: double
          description: How far outside the zone a start, or a path's goal, may be. The default is 0.001.
        link_tag:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Takes the links with any of these tags. It may repeat.
        links:
          type:
          - boolean
          - 'null'
          description: Takes every link of the world.
        max_length:
          type:
          - number
          - 'null'
          format: double
          description: |-
            For `path`, a longer way counts as none. For `wander`, the target is uniform over all that is so near on
            foot. It is a length in the plane, in which a link counts from end to end. If the cheapest way is too long,
            the answer is a dearer one that is short enough, though not always the cheapest of those.
        cost:
          type:
          - array
          - 'null'
          items:
            type: string
          description: '`costs` for a query string: a tag and its cost, such as `swamp:5`. It may repeat.'
        costs:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Cost'
          description: |-
            For `path` only: a unit of length costs that of the first entry with a zone that holds it, or else 1. A cost
            is at most 1e15. A path keeps off the dearer side of a border by 1e-10 of the area's largest coordinate, or
            1e-6 of it with `precision=f32` or on a mesh, so each border that it crosses may add the cost of some ten
            times that much dearer ground.
        partial:
          type:
          - boolean
          - 'null'
          description: |-
            For `path` only: leads to the closest point that can be reached, if the goal cannot. It is cut at
            `max_length`.
        queries:
          type: array
          items:
            $ref: '#/components/schemas/MoveQuery'
      required:
      - queries
    MoveQuery:
      type: object
      description: One query about a move.
      required:
      - from
      - to
      properties:
        from:
          $ref: '#/components/schemas/Position'
        to:
          $ref: '#/components/schemas/Position'
        zone:
          type: string
          description: The zone to move in. The routes that have no zone in their path need it.
    MoveRequest:
      type: object
      required:
      - to
      properties:
        from:
          oneOf:
          - $ref: '#/components/schemas/Position'
            description: Where the step began. Leave it out for a teleport, which crosses nothing.
          - type: 'null'
        id:
          type:
          - string
          - number
          description: The caller's name for the mover, echoed as it was sent.
        to:
          $ref: '#/components/schemas/Position'
        zones:
          type:
          - array
          - 'null'
          items:
            type: string
          description: 'The last reply''s `zones`, even if empty. Absent: the zones that hold `from`, or none if that is absent too.'
    Names:
      oneOf:
      - type: string
      - type: array
        items:
          type: string
      description: One id or tag, or a list of them.
    NearbyList:
      type: object
      required:
      - zones
      properties:
        zones:
          type: array
          items:
            $ref: '#/components/schemas/NearbyZone'
            description: A zone, and its closest point.
          description: Nearest first, and those equally near in `/locate`'s order.
    NearbyReply:
      type: object
      required:
      - results
      properties:
        details:
          type: array
          items:
            $ref: '#/components/schemas/Summary'
          description: 'With `details=true`: each zone named, once.'
        results:
          type: array
          items:
            $ref: '#/components/schemas/NearbyList'
          description: One for each point, in order.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
    NearbyRequest:
      type: object
      properties:
        world:
          type:
          - string
          - 'null'
          description: The default is `default`.
        tag:
          type: array
          items:
            type: string
          description: Only zones with any of these tags. It may repeat.
        details:
          type:
          - boolean
          - 'null'
          description: 'Adds `details`: the summary of each zone named, once.'
        limit:
          type:
          - integer
          - 'null'
          description: |-
            The most zones to name for each point or shape. 1 gives a shared boundary one owner, and is the default of
            `/nearby`.
          minimum: 1
        radius:
          type:
          - number
          - 'null'
          format: double
          description: Only zones whose `distance` is at most this.
          minimum: 0
        points:
          type: array
          items:
            $ref: '#/components/schemas/Position'
      required:
      - points
    NearbyZone:
      type: object
      required:
      - id
      - distance
      - point
      properties:
        distance:
          type: number
          description: 0 inside. The gap to the zone's `height` counts too.
        id:
          type: string
        point:
          $ref: '#/components/schemas/WorldPoint'
    NearbyZones:
      type: object
      required:
      - zones
      properties:
        details:
          type: array
          items:
            $ref: '#/components/schemas/Summary'
          description: 'With `details=true`: each zone named, once.'
        zones:
          type: array
          items:
            $ref: '#/components/schemas/NearbyZone'
            description: A zone, and its closest point.
          description: Nearest first, and those equally near in `/locate`'s order.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
    NearestBatch:
      description: All but `queries` and `avoid` may also be given in the query string.
      type: object
      properties:
        world:
          type:
          - string
          - 'null'
          description: The default is `default`.
        exclude:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps out of these zones. Their `height` counts only on a mesh.
        exclude_tag:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps out of the world's other zones with any of these tags.
        margin:
          type:
          - number
          - 'null'
          format: double
          description: 'How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.'
        within:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps inside each of these zones too, such as a territory within the ground of a level.
        precision:
          oneOf:
          - $ref: '#/components/schemas/Precision'
            description: The `precision` parameter.
          - type: 'null'
          description: '`f32` gives shorter numbers that are inside whether read as floats or as doubles.'
        avoid:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Avoid'
          description: Keeps out of these, for this request alone. Nothing is rebuilt, so they may change every tick.
        height:
          oneOf:
          - $ref: '#/components/schemas/HeightMode'
            description: Where the heights of returned points come from.
          - type: 'null'
          description: |-
            `keep` is for a flyer or a swimmer, which stays at its own height within the zone's range.
            With `uniform`, `wander` heads for a random height in that range. A start with no height sets out from the
            ground, and a goal with none is at the start's height.
        queries:
          type: array
          items:
            $ref: '#/components/schemas/PointQuery'
      required:
      - queries
    NearestPoint:
      type: object
      required:
      - point
      - distance
      - inside
      - boundary_distance
      properties:
        boundary_distance:
          type: number
          format: double
          description: From the given point to the allowed area's boundary, in the plane. It is never negative.
        distance:
          type: number
          format: double
          description: 'From the given point to the allowed area: 0 inside it.'
        inside:
          type: boolean
          description: Whether the given point is in the allowed area.
        point:
          $ref: '#/components/schemas/WorldPoint'
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
    NearestPoints:
      type: object
      required:
      - results
      properties:
        results:
          type: array
          items:
            oneOf:
            - $ref: '#/components/schemas/NearestPoint'
            - $ref: '#/components/schemas/FailedQuery'
            description: 'The result of one query of a batch: what its `GET` would answer, or why that would fail.'
          description: One for each query, in order.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
    NewZones:
      anyOf:
      - $ref: '#/components/schemas/Definition'
      - $ref: '#/components/schemas/DefinitionList'
    OverlapCircle:
      type: object
      description: All that is within `radius` of `center`.
      required:
      - center
      - radius
      properties:
        center:
          $ref: '#/components/schemas/Position'
        radius:
          type: number
          format: double
          minimum: 0
    OverlapHeight:
      type: object
      description: Leaves out the zones whose own `height` does not reach this range. Both ends are inclusive, and either may be absent.
      properties:
        max:
          type:
          - number
          - 'null'
          format: double
        min:
          type:
          - number
          - 'null'
          format: double
    OverlapRect:
      type: object
      description: A rectangle along the plane's axes.
      required:
      - min
      - max
      properties:
        max:
          $ref: '#/components/schemas/Position'
        min:
          $ref: '#/components/schemas/Position'
    OverlapRequest:
      type: object
      properties:
        world:
          type:
          - string
          - 'null'
          description: The default is `default`.
        tag:
          type: array
          items:
            type: string
          description: Only zones with any of these tags. It may repeat.
        details:
          type:
          - boolean
          - 'null'
          description: 'Adds `details`: the summary of each zone named, once.'
        limit:
          type:
          - integer
          - 'null'
          description: |-
            The most zones to name for each point or shape. 1 gives a shared boundary one owner, and is the default of
            `/nearby`.
          minimum: 1
        shapes:
          type: array
          items:
            $ref: '#/components/schemas/OverlapShape'
      required:
      - shapes
    OverlapSector:
      type: object
      description: |-
        A slice of a circle. Its straight sides have to be rounded, so to make sure that touching counts, they are widened
        by under 1e-14 of `radius` plus the centre's largest coordinate.
      required:
      - center
      - radius
      - direction
      - angle
      properties:
        angle:
          type: number
          format: double
          description: The whole opening, in degrees.
          maximum: 360
          minimum: 0
        center:
          $ref: '#/components/schemas/Position'
        direction:
          type: number
          format: double
          description: 'Where its middle points, in degrees: from x toward y, from z toward x, or from y toward z.'
        radius:
          type: number
          format: double
          minimum: 0
    OverlapSegment:
      type: object
      description: All that is within `radius` of the straight line between two points.
      required:
      - from
      - to
      properties:
        from:
          $ref: '#/components/schemas/Position'
        radius:
          type:
          - number
          - 'null'
          format: double
          description: The default is 0.
          minimum: 0
        to:
          $ref: '#/components/schemas/Position'
    OverlapShape:
      type: object
      description: Exactly one of `circle`, `sector`, `segment`, `rect` and `polygon`. Curves are true curves, and touching counts.
      properties:
        circle:
          oneOf:
          - $ref: '#/components/schemas/OverlapCircle'
          - type: 'null'
        height:
          oneOf:
          - $ref: '#/components/schemas/OverlapHeight'
          - type: 'null'
        polygon:
          oneOf:
          - $ref: '#/components/schemas/Ring'
          - type: 'null'
        rect:
          oneOf:
          - $ref: '#/components/schemas/OverlapRect'
          - type: 'null'
        sector:
          oneOf:
          - $ref: '#/components/schemas/OverlapSector'
          - type: 'null'
        segment:
          oneOf:
          - $ref: '#/components/schemas/OverlapSegment'
          - type: 'null'
    PatchList:
      type: object
      description: Patches to several zones, which are made together or not at all.
      required:
      - zones
      properties:
        world:
          oneOf:
          - $ref: '#/components/schemas/WorldName'
            description: It must agree with the `world` parameter, if both are given.
          - type: 'null'
        zones:
          type: array
          items:
            $ref: '#/components/schemas/Definition'
          description: Each is a merge patch, with the `id` of the zone that it changes.
    Patched:
      type: object
      required:
      - changed
      properties:
        changed:
          type: integer
          description: How many zones now differ from what they were.
          minimum: 0
      examples:
      - changed: 1
    Plane:
      type: string
      description: The two axes that a zone is drawn in. The third is height. Games where y is up use `xz`.
      enum:
      - xy
      - xz
      - yz
    PointList:
      type: object
      required:
      - points
      properties:
        points:
          type: array
          items:
            $ref: '#/components/schemas/Position'
    PointQuery:
      type: object
      description: One query about one point.
      required:
      - point
      properties:
        point:
          $ref: '#/components/schemas/Position'
        zone:
          type: string
          description: The zone to move in. The routes that have no zone in their path need it.
    Position:
      anyOf:
      - type: array
        items:
          type: number
        maxItems: 3
        minItems: 2
      - $ref: '#/components/schemas/WorldPoint'
      - $ref: '#/components/schemas/TaggedPoint'
      - type: string
      description: A point. Two bare numbers are in the plane's axes; three, or named ones, are world axes. Other keys of an object are ignored. Text is Godot's `(1.5, 2)`.
    Precision:
      type: string
      enum:
      - f64
      - f32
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
          $ref: '#/components/schemas/ErrorCode'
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
    RecordedOptions:
      type: object
      description: The options that a file was last imported with.
      properties:
        not_solid:
          type: array
          items:
            type: string
          default: []
        plane:
          $ref: '#/components/schemas/Plane'
          default: null
        point_radius:
          type: number
          format: double
          default: null
        prefix:
          type: string
          description: Absent if it is not known, as for an import that a store of format 1 or 2 holds.
          default: null
        solid:
          type: array
          items:
            type: string
          default: []
        tags:
          type: array
          items:
            type: string
          default: []
        tile_layers:
          type: array
          items:
            type: string
          default: []
        walkable:
          type: boolean
          default: false
    Rect:
      type: object
      description: A rectangle along the plane's axes.
      properties:
        max:
          oneOf:
          - $ref: '#/components/schemas/Position'
          - type: 'null'
        min:
          oneOf:
          - $ref: '#/components/schemas/Position'
          - type: 'null'
    Ring:
      anyOf:
      - type: array
        items:
          $ref: '#/components/schemas/Position'
      - $ref: '#/components/schemas/PointList'
      - type: string
      description: 'Points in order: open or closed, in either direction. Text is Godot''s `[(0, 0), (4, 0), (0, 3)]`.'
    Sample:
      type: object
      required:
      - seed
      - complete
      - points
      properties:
        seed:
          type: string
          description: The request's, or a new one. It gives these points again.
        complete:
          type: boolean
          description: False if the room ran out before `n` points.
        points:
          type: array
          items:
            $ref: '#/components/schemas/WorldPoint'
            description: The two axes of the plane, and the third when the height is known.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
    SampleFormat:
      type: string
      enum:
      - json
      - csv
      - binary
    SampleRequest:
      description: A `POST` may also give any of these but `avoid`, `reachable_from` and `weights` in its query string.
      type: object
      properties:
        precision:
          oneOf:
          - $ref: '#/components/schemas/Precision'
            description: The `precision` parameter.
          - type: 'null'
          description: '`f32` gives shorter numbers that are inside whether read as floats or as doubles.'
        world:
          type:
          - string
          - 'null'
          description: The default is `default`.
        exclude:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps out of these zones. Their `height` counts only on a mesh.
        exclude_tag:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps out of the world's other zones with any of these tags.
        margin:
          type:
          - number
          - 'null'
          format: double
          description: 'How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.'
        within:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps inside each of these zones too, such as a territory within the ground of a level.
        link_tag:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Takes the links with any of these tags. It may repeat.
        links:
          type:
          - boolean
          - 'null'
          description: Takes every link of the world.
        avoid:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Avoid'
          description: Keeps points out of these discs and zones. Nothing is built for them, so they may change every tick.
        dims:
          type:
          - integer
          - 'null'
          format: int32
          description: 'The numbers in a packed point: 2 (the default) for the plane''s axes, or 3 for x, y and z.'
          maximum: 3
          minimum: 2
        format:
          oneOf:
          - $ref: '#/components/schemas/SampleFormat'
          - type: 'null'
          description: |-
            `binary` is packed little-endian numbers. `/sample` answers in `json` only. With `dims=3`, a height that is
            not known is 0. `csv` and `binary` put `complete` and a new seed in the headers `Zonekeeper-Complete` and
            `Zonekeeper-Seed`. A streamed reply that fails ends without its last chunk.
        height:
          oneOf:
          - $ref: '#/components/schemas/SampleRequestHeight'
          - type: 'null'
          description: '`uniform` spreads heights over the zone''s `height`, which needs both ends. The default is `ground`.'
        min_distance:
          type:
          - number
          - 'null'
          format: double
          description: Keeps each point at least this far from the earlier ones.
        n:
          type:
          - integer
          - 'null'
          description: How many points. The default is 1.
          example: 3
          minimum: 0
        near:
          oneOf:
          - $ref: '#/components/schemas/Position'
            description: Keeps points within `radius` of this one.
          - type: 'null'
        near_x:
          type:
          - number
          - 'null'
          format: double
          description: With `near_y` or `near_z`, the point that `radius` is measured from, in world axes.
        near_y:
          type:
          - number
          - 'null'
          format: double
        near_z:
          type:
          - number
          - 'null'
          format: double
        radius:
          type:
          - number
          - 'null'
          format: double
          description: Keeps points within this distance of `near`.
        reachable_from:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Position'
          description: |-
            Keeps points on ground that a mover with this `margin` can walk to from one of these. Each is moved in as a
            path's start is, and walks on those of the zone and its `within` zones that hold it. `avoid` blocks no way.
        seed:
          oneOf:
          - $ref: '#/components/schemas/SeedText'
            description: The same seed gives the same points, and a smaller `n` gives the first of them. The default is a new one.
          - type: 'null'
        weight:
          type:
          - array
          - 'null'
          items:
            type: string
          description: '`weights` for a query string: a tag and its weight, such as `town:5`. It may repeat.'
        weights:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Weight'
          description: |-
            The density at a point is the weight of the first entry with a zone that holds it, or else 1. A weight is at
            most 1e15. `margin` is not kept from a zone whose weight is 0, and it is a 400 if the weight is 0
            everywhere. With `min_distance`, heavy zones fill first.
        tag:
          type:
          - array
          - 'null'
          items:
            type: string
          description: 'For `/sample` only: the zones with any of these tags. The default is all of the world''s zones.'
          example:
          - water
    SampleRequestHeight:
      type: string
      enum:
      - ground
      - uniform
    Scale:
      anyOf:
      - type: number
      - $ref: '#/components/schemas/Position'
      description: One number for every axis, or a point. As a transform's scale it may be negative, and absent axes are 1.
    SeedText:
      type:
      - string
      - number
      description: Any text, up to 1 KiB. A number counts as its digits.
    Skipped:
      type: object
      description: Something in a file that looks like a zone, and was not imported.
      required:
      - name
      - reason
      properties:
        decoration:
          type: boolean
          description: Present if it only draws something, as a layer of grass does.
        name:
          type: string
          description: Its name in the editor, or else its place in the file.
        reason:
          type: string
          description: Why it was skipped.
        source_object:
          type: string
          description: The editor's id or node path for the object.
    Step:
      type: object
      required:
      - hit
      - point
      - fraction
      properties:
        fraction:
          type: number
          format: double
          description: How much of the step was taken, from 0 to 1.
        hit:
          type: boolean
          description: Whether the boundary stopped it. Sliding along the boundary is no hit.
        normal:
          $ref: '#/components/schemas/WorldPoint'
          description: |-
            With a hit, the boundary's unit normal there, pointing inward. In a corner, it is the mean of the walls in the
            way.
        point:
          $ref: '#/components/schemas/WorldPoint'
          description: Where it ends.
        start_moved:
          type: number
          format: double
          description: How far the start was moved to reach the allowed area. Present only if that is more than `snap`.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
    Steps:
      type: object
      required:
      - results
      properties:
        results:
          type: array
          items:
            oneOf:
            - $ref: '#/components/schemas/Step'
            - $ref: '#/components/schemas/FailedQuery'
            description: 'The result of one query of a batch: what its `GET` would answer, or why that would fail.'
          description: One for each query, in order.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
    Summary:
      type: object
      description: A zone, without its shape.
      required:
      - id
      - name
      - world
      - plane
      - tags
      - priority
      - properties
      - area
      - bounds
      - vertex_count
      - triangle_count
      - revision
      - warnings
      properties:
        area:
          type: number
          format: double
          description: In the plane. For a mesh, that of all its floors.
        bounds:
          $ref: '#/components/schemas/WorldBounds'
        composed:
          type: boolean
          description: Present, and true, for a zone that is made from others.
        definition:
          $ref: '#/components/schemas/Definition'
          description: What was sent, in its canonical spelling, ready for `PUT`. Only `GET /zones/{id}` gives it, and an import with `definitions`.
        ground:
          $ref: '#/components/schemas/Heights'
          description: 'With `rings`: its lowest and highest ground, if its own vertices have heights.'
        height:
          $ref: '#/components/schemas/Heights'
          description: 'With `rings`: the heights that it holds, after the transform, if its `height` bounds them.'
        id:
          $ref: '#/components/schemas/ZoneId'
        link:
          $ref: '#/components/schemas/LinkSummary'
          description: Present for a link.
        name:
          type: string
          description: Empty if the zone has none.
        plane:
          $ref: '#/components/schemas/Plane'
        priority:
          type: integer
          format: int64
        properties:
          $ref: '#/components/schemas/JsonObject'
        revision:
          type: integer
          format: int64
          description: The store's revision at this zone's last change.
          minimum: 0
        rings:
          type: array
          items:
            $ref: '#/components/schemas/WorldRing'
          description: The outline, if `rings=true` asked for it.
        source:
          type: string
          description: The file that the zone came from.
        tags:
          type: array
          items:
            type: string
        triangle_count:
          type: integer
          minimum: 0
        vertex_count:
          type: integer
          description: After repair.
          minimum: 0
        warnings:
          type: array
          items:
            type: string
          description: |-
            What was repaired, and where. For a composed zone, the parts that are missing and the tags that match nothing.
            Past 20, the rest are counted.
        world:
          $ref: '#/components/schemas/WorldName'
    SummaryList:
      type: object
      required:
      - zones
      properties:
        zones:
          type: array
          items:
            $ref: '#/components/schemas/Summary'
    TaggedPoint:
      type: object
      properties:
        x:
          type: number
        y:
          type: number
        z:
          type: number
        zone:
          type: string
          description: The first, in the order of `/locate`.
      required:
      - zone
    TaggedSample:
      type: object
      required:
      - seed
      - complete
      - points
      properties:
        seed:
          type: string
          description: The request's, or a new one. It gives these points again.
        complete:
          type: boolean
          description: False if the room ran out before `n` points.
        points:
          type: array
          items:
            $ref: '#/components/schemas/TaggedPoint'
            description: The two axes of the plane, and the third when the height is known.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
    TakenLink:
      type: object
      description: A link that a [`Path`] takes.
      required:
      - id
      - at
      properties:
        at:
          type: integer
          description: It leads from `points[at]` to the next point.
          minimum: 0
        id:
          $ref: '#/components/schemas/ZoneId'
          description: The link's.
    TileLayer:
      type: object
      description: A layer of tiles in a level, whether or not it was imported.
      required:
      - name
      - source_object
      - tiles
      - solid
      - imported
      properties:
        imported:
          type: boolean
          description: Whether `tile_layer` asked for it, so that all of its tiles are a zone.
        name:
          type: string
          description: Its name in the editor, by which `tile_layer` asks for it.
        solid:
          type: boolean
          description: Whether some of its tiles block. Those are always imported as a zone.
        source_object:
          type: string
          description: The editor's id or node path for it. `tile_layer` takes this too, to tell layers of one name apart.
        tiles:
          type: integer
          description: How many of its cells hold a tile.
          minimum: 0
    Tiles:
      type: object
      description: A grid of tiles. The first row and column start at the origin. Tiles that touch only at a corner are not connected.
      properties:
        rows:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Rows of equal length. `.`, a space and `0` are empty, and any other character is a tile of the zone.
        size:
          oneOf:
          - $ref: '#/components/schemas/Scale'
            description: 'The size of a tile: a number, or a point. The default is 1.'
          - type: 'null'
    Trail:
      type: object
      required:
      - points
      - length
      properties:
        cost:
          type: number
          format: double
          description: Of the whole way. Present only if the request has links or costs.
        length:
          type: number
          format: double
          description: Measured in the plane, links included.
        links:
          type: array
          items:
            $ref: '#/components/schemas/TakenLink'
          description: The links that it takes, in order. Present only if the request has links.
        points:
          type: array
          items:
            $ref: '#/components/schemas/WorldPoint'
          description: |-
            The start, each bend or change of slope, and the end. With `precision=f32`, a bend at a vertex that a float
            cannot hold is moved a few rounding steps clear of it, so the way stays inside, except in a gap narrower than
            one such step.
        start_moved:
          type: number
          format: double
          description: How far the start was moved to reach the allowed area. Present only if that is more than `snap`.
    Transform:
      type: object
      description: 'From local to world coordinates, heights included: `position + rotate(scale * (point + offset))`.'
      properties:
        offset:
          oneOf:
          - $ref: '#/components/schemas/Position'
          - type: 'null'
        position:
          oneOf:
          - $ref: '#/components/schemas/Position'
          - type: 'null'
        rotation:
          type:
          - number
          - 'null'
          format: double
          description: 'Degrees about the height axis: x toward y, z toward x, or y toward z.'
        scale:
          oneOf:
          - $ref: '#/components/schemas/Scale'
          - type: 'null'
    Transition:
      type: object
      required:
      - zones
      - entered
      - left
      - crossed
      properties:
        crossed:
          type: array
          items:
            type: string
          description: Those whose interior the step passed through, and that it neither began nor ended in.
        entered:
          type: array
          items:
            type: string
          description: Those of them that it was not in.
        id:
          type:
          - string
          - number
          description: The caller's name for the mover, echoed as it was sent.
        left:
          type: array
          items:
            type: string
          description: Those that it was in and is not, including any that were deleted, moved or retagged.
        zones:
          type: array
          items:
            type: string
          description: The zones that the mover is now in, in `/locate`'s order. Send them with its next move.
    TransitionsReply:
      type: object
      required:
      - results
      properties:
        results:
          type: array
          items:
            $ref: '#/components/schemas/Transition'
          description: One for each move, in order.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
    TransitionsRequest:
      type: object
      properties:
        world:
          type:
          - string
          - 'null'
          description: The default is `default`.
        tag:
          type: array
          items:
            type: string
          description: Only zones with any of these tags. It may repeat.
        exit_margin:
          type:
          - number
          - 'null'
          format: double
          description: A mover stays in a zone until it is more than this far outside, across the plane or in height. Default 0.
          minimum: 0
        moves:
          type: array
          items:
            $ref: '#/components/schemas/MoveRequest'
      required:
      - moves
    TriangleMesh:
      type: object
      description: |-
        Ground with heights, which may lie over itself. Triangles join where they share an edge, or a part of one. At most
        1,000 may lie over one point. If no vertex has a height, the zone is an ordinary flat one.
      properties:
        indices:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
            minimum: 0
          description: Another name for `triangles`.
        step:
          type:
          - number
          - 'null'
          format: double
          description: The greatest difference in height across which triangles join. The default is 0.5.
        triangles:
          type:
          - array
          - 'null'
          items:
            type: integer
            format: int32
            minimum: 0
          description: Three indices into `vertices` for each triangle, which may wind either way.
        vertices:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Position'
        weld:
          type:
          - number
          - 'null'
          format: double
          description: The definition's own `weld` may be given here instead.
    Walk:
      type: object
      properties:
        cost:
          type: number
          format: double
          description: Of the whole way. Present only if the request has links or costs.
        length:
          type: number
          format: double
          description: Measured in the plane, links included.
        links:
          type: array
          items:
            $ref: '#/components/schemas/TakenLink'
          description: The links that it takes, in order. Present only if the request has links.
        points:
          type: array
          items:
            $ref: '#/components/schemas/WorldPoint'
          description: |-
            The start, each bend or change of slope, and the end. With `precision=f32`, a bend at a vertex that a float
            cannot hold is moved a few rounding steps clear of it, so the way stays inside, except in a gap narrower than
            one such step.
        start_moved:
          type: number
          format: double
          description: How far the start was moved to reach the allowed area. Present only if that is more than `snap`.
        seed:
          type: string
          description: The request's, or a new one. It gives this reply again.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
      required:
      - points
      - length
      - seed
    Walks:
      type: object
      properties:
        results:
          type: array
          items:
            oneOf:
            - $ref: '#/components/schemas/Trail'
            - $ref: '#/components/schemas/FailedQuery'
            description: 'The result of one query of a batch: what its `GET` would answer, or why that would fail.'
          description: One for each query, in order.
        seed:
          type: string
          description: The request's, or a new one. It gives this reply again.
        warnings:
          type: array
          items:
            type: string
          description: Present only if a tag or a world that the request names matches nothing.
      required:
      - results
      - seed
    WanderBatch:
      description: All but `queries` and `avoid` may also be given in the query string.
      type: object
      properties:
        world:
          type:
          - string
          - 'null'
          description: The default is `default`.
        exclude:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps out of these zones. Their `height` counts only on a mesh.
        exclude_tag:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps out of the world's other zones with any of these tags.
        margin:
          type:
          - number
          - 'null'
          format: double
          description: 'How far to keep from the boundary, from holes and from excluded zones: the radius of whoever stands there.'
        within:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Keeps inside each of these zones too, such as a territory within the ground of a level.
        precision:
          oneOf:
          - $ref: '#/components/schemas/Precision'
            description: The `precision` parameter.
          - type: 'null'
          description: '`f32` gives shorter numbers that are inside whether read as floats or as doubles.'
        avoid:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Avoid'
          description: Keeps out of these, for this request alone. Nothing is rebuilt, so they may change every tick.
        height:
          oneOf:
          - $ref: '#/components/schemas/HeightMode'
            description: Where the heights of returned points come from.
          - type: 'null'
          description: |-
            `keep` is for a flyer or a swimmer, which stays at its own height within the zone's range.
            With `uniform`, `wander` heads for a random height in that range. A start with no height sets out from the
            ground, and a goal with none is at the start's height.
        snap:
          type:
          - number
          - 'null'
          format: double
          description: How far outside the zone a start, or a path's goal, may be. The default is 0.001.
        link_tag:
          type:
          - array
          - 'null'
          items:
            type: string
          description: Takes the links with any of these tags. It may repeat.
        links:
          type:
          - boolean
          - 'null'
          description: Takes every link of the world.
        max_length:
          type:
          - number
          - 'null'
          format: double
          description: |-
            For `path`, a longer way counts as none. For `wander`, the target is uniform over all that is so near on
            foot. It is a length in the plane, in which a link counts from end to end. If the cheapest way is too long,
            the answer is a dearer one that is short enough, though not always the cheapest of those.
        radius:
          type:
          - number
          - 'null'
          format: double
          description: Keeps the target within this distance of the start, in a straight line.
        seed:
          type:
          - string
          - 'null'
          description: The same seed gives the same walks. The default is a new one.
        queries:
          type: array
          items:
            $ref: '#/components/schemas/PointQuery'
      required:
      - queries
    Weight:
      type: object
      description: A `tag` or a `zone`, and how dense points are in it.
      required:
      - weight
      properties:
        tag:
          type:
          - string
          - 'null'
          description: The zones with this tag.
        weight:
          type: number
          format: double
          description: The density, where that of unweighted ground is 1. 0 keeps points out.
          minimum: 0
        zone:
          type:
          - string
          - 'null'
          description: The zone with this id.
    WorldBounds:
      type: object
      description: A box in the two axes of the plane.
      required:
      - min
      - max
      properties:
        max:
          $ref: '#/components/schemas/WorldPoint'
        min:
          $ref: '#/components/schemas/WorldPoint'
    WorldList:
      type: object
      required:
      - worlds
      properties:
        worlds:
          type: array
          items:
            $ref: '#/components/schemas/WorldSummary'
      examples:
      - worlds:
        - name: default
          plane: xy
          zone_count: 1
          bounds:
            min:
              x: 0
              y: 0
            max:
              x: 10
              y: 10
    WorldName:
      type: string
      description: A map, a scene or a match. It is spelled like an id.
      example: default
    WorldPoint:
      type: object
      description: 'A point in world axes: the two of the zone''s plane, and the third when the height is known.'
      properties:
        x:
          type: number
          format: double
        y:
          type: number
          format: double
        z:
          type: number
          format: double
    WorldRequest:
      type: object
      description: It needs at least one of the two fields.
      properties:
        copy_of:
          oneOf:
          - $ref: '#/components/schemas/WorldName'
            description: The world whose zones a new world starts with.
          - type: 'null'
        ttl:
          type:
          - number
          - 'null'
          format: double
          description: 'In how many seconds the world is deleted. 0 means never. Absent: as before, or never for a new world.'
          maximum: 315360000
          minimum: 0
    WorldRing:
      type: object
      description: 'A ring of a zone''s outline, in world coordinates. It is open: the last point joins the first.'
      required:
      - hole
      - points
      properties:
        hole:
          type: boolean
        points:
          type: array
          items:
            $ref: '#/components/schemas/WorldPoint'
    WorldSummary:
      type: object
      required:
      - name
      - plane
      - zone_count
      - bounds
      properties:
        bounds:
          $ref: '#/components/schemas/WorldBounds'
          description: Around all of its zones. It is the origin alone if there are none.
        copy_of:
          $ref: '#/components/schemas/WorldName'
          description: The world that it was copied from, which may have changed or gone since.
        expires_at:
          type: string
          format: date-time
          description: When it will be deleted, by the store's clock.
        name:
          $ref: '#/components/schemas/WorldName'
        plane:
          $ref: '#/components/schemas/Plane'
        zone_count:
          type: integer
          minimum: 0
      examples:
      - name: match-42
        plane: xy
        zone_count: 1
        bounds:
          min:
            x: 0
            y: 0
          max:
            x: 10
            y: 10
        copy_of: default
        expires_at: 2030-01-31T12:02:00.000Z
    ZoneId:
      type: string
      description: 1 to 128 letters or digits of any script, or `_ - . :`, and not dots alone.
      example: pond
    ZoneIds:
      type: object
      required:
      - zones
      properties:
        zones:
          type: array
          items:
            type: string
          description: Ids, by priority (highest first), then by area (smallest first), then by id.
    ZonePage:
      type: object
      required:
      - zones
      properties:
        next:
          type: string
          description: 'The `after` of the next page: an id, or `world/id` with `world=*`. Absent on the last.'
        zones:
          type: array
          items:
            $ref: '#/components/schemas/Summary'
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
      description: '`zone_not_found`: the world has no such zone. For a write, `world_not_found`: it has expired.'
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
    UnsupportedEncoding:
      description: '`unsupported_encoding`: the body''s `Content-Encoding` is not `gzip`.'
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
