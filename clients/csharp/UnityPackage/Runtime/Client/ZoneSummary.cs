#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;

namespace Zonekeeper
{
    /// <summary>What the server says about a zone.</summary>
    public sealed class ZoneSummary
    {
        internal ZoneSummary(Json json)
        {
            Id = json["id"].Text;
            Name = json["name"].Text;
            World = json["world"].Text;
            Plane = json["plane"].Choice<ZonePlane>();
            Tags = json.Texts("tags");
            Priority = json["priority"].Integer;
            PropertiesJson = json["properties"].Raw;
            Area = json["area"].Number;
            Min = json["bounds"]["min"].Point;
            Max = json["bounds"]["max"].Point;
            VertexCount = (int)json["vertex_count"].Integer;
            TriangleCount = (int)json["triangle_count"].Integer;
            Revision = json["revision"].Integer;
            Warnings = json.Texts("warnings");
            IsComposed = json.Find("composed")?.Flag ?? false;
            Link = json.Find("link") is { } link ? (link["from"].Point, link["to"].Point) : null;
            DefinitionJson = json.Find("definition")?.Raw;
        }

        /// <summary>Its id within its world.</summary>
        public string Id { get; }

        /// <summary>Empty if it has none.</summary>
        public string Name { get; }

        /// <summary>The world that it is in.</summary>
        public string World { get; }

        /// <summary>The plane that it lies in.</summary>
        public ZonePlane Plane { get; }

        /// <summary>Its tags.</summary>
        public IReadOnlyList<string> Tags { get; }

        /// <summary>Where zones overlap, the highest comes first.</summary>
        public long Priority { get; }

        /// <summary>Its properties, as a JSON object.</summary>
        public string PropertiesJson { get; }

        /// <summary>For a link, its ends.</summary>
        public (ZonePoint From, ZonePoint To)? Link { get; }

        /// <summary>In world units.</summary>
        public double Area { get; }

        /// <summary>The low corner of its bounds.</summary>
        public ZonePoint Min { get; }

        /// <summary>The high corner of its bounds.</summary>
        public ZonePoint Max { get; }

        /// <summary>How many vertices its outline has, after repair.</summary>
        public int VertexCount { get; }

        /// <summary>How many triangles it is made of.</summary>
        public int TriangleCount { get; }

        /// <summary>Names this version of the zone, for a write that must not overwrite another.</summary>
        public long Revision { get; }

        /// <summary>What was repaired, and where; for a composed zone, missing parts and tags that match nothing.</summary>
        public IReadOnlyList<string> Warnings { get; }

        /// <summary>Whether it is made from other zones.</summary>
        public bool IsComposed { get; }

        /// <summary>Its definition, ready to be put again. Only <see cref="ZonekeeperClient.GetZoneAsync"/> gives it.</summary>
        public string? DefinitionJson { get; }

        internal static ZoneSummary Read(Json json) => new(json);

        internal static ZoneSummary[] ReadAll(Json json) => json.List("zones", Read);
    }

    /// <summary>A map, a scene or a match.</summary>
    public sealed class WorldSummary
    {
        internal WorldSummary(Json json)
        {
            Name = json["name"].Text;
            Plane = json["plane"].Choice<ZonePlane>();
            ZoneCount = (int)json["zone_count"].Integer;
            CopyOf = json.Find("copy_of")?.Text;
            ExpiresAt = json.Find("expires_at") is { } time ? DateTimeOffset.Parse(time.Text, CultureInfo.InvariantCulture) : null;
            Min = json["bounds"]["min"].Point;
            Max = json["bounds"]["max"].Point;
        }

        /// <summary>Its name.</summary>
        public string Name { get; }

        /// <summary>The plane of all its zones.</summary>
        public ZonePlane Plane { get; }

        /// <summary>How many zones it has.</summary>
        public int ZoneCount { get; }

        /// <summary>The world that it was copied from, if it is a copy.</summary>
        public string? CopyOf { get; }

        /// <summary>When it will be deleted, by the store's clock, if it has a time to live.</summary>
        public DateTimeOffset? ExpiresAt { get; }

        /// <summary>The low corner of its zones' bounds.</summary>
        public ZonePoint Min { get; }

        /// <summary>The high corner of its zones' bounds.</summary>
        public ZonePoint Max { get; }
    }

    /// <summary>A zone's repaired outline and its triangles, in world coordinates.</summary>
    public sealed class ZoneMesh
    {
        internal ZoneMesh(Json json)
        {
            Rings = json.List("rings", ring => (ring["hole"].Flag, (IReadOnlyList<ZonePoint>)ring.Points("points")));
            Vertices = json.Points("vertices");
            Triangles = json.List("triangles", index => (int)index.Integer);
        }

        /// <summary>Its rings, each open.</summary>
        public IReadOnlyList<(bool IsHole, IReadOnlyList<ZonePoint> Points)> Rings { get; }

        /// <summary>The corners of its triangles.</summary>
        public IReadOnlyList<ZonePoint> Vertices { get; }

        /// <summary>Three indices into <see cref="Vertices"/> for each triangle.</summary>
        public IReadOnlyList<int> Triangles { get; }
    }
}
