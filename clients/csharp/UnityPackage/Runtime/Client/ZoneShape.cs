#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace Zonekeeper
{
    /// <summary>Which points several rings enclose.</summary>
    public enum FillRule
    {
        /// <summary>Those that an odd number of rings go round, as in Unity's <c>PolygonCollider2D</c>.</summary>
        EvenOdd,

        /// <summary>Those that the rings, counted with their directions, go round at all.</summary>
        NonZero,
    }

    /// <summary>A zone's outline. Rings may be open or closed, run either way, and cross themselves.</summary>
    public sealed class ZoneShape
    {
        private readonly (string Name, object? Value)[] parts;

        private ZoneShape(params (string Name, object? Value)[] parts) => this.parts = parts;

        /// <summary>What a ring goes round, less what any hole goes round.</summary>
        public static ZoneShape Polygon(IEnumerable<ZonePoint> ring, params IEnumerable<ZonePoint>[] holes) =>
            new(("polygon", ring.ToArray()), ("holes", Copy(holes)));

        /// <summary>Several rings, combined by a rule.</summary>
        public static ZoneShape Paths(IEnumerable<IEnumerable<ZonePoint>> rings, FillRule fill = FillRule.EvenOdd) =>
            new(("paths", Copy(rings)), ("fill", fill));

        /// <summary>A rectangle along the axes.</summary>
        public static ZoneShape Rect(ZonePoint min, ZonePoint max) => new(("rect", new Fields { ["min"] = min, ["max"] = max }));

        /// <summary>A polygon inscribed in a circle, of 128 sides unless told.</summary>
        public static ZoneShape Circle(ZonePoint center, double radius, int? segments = null) =>
            new(("circle", new Fields { ["center"] = center, ["radius"] = radius, ["segments"] = segments }));

        /// <summary>No place, but a ladder, a door or a teleporter. It costs the distance between its ends unless told.</summary>
        public static ZoneShape Link(ZonePoint from, ZonePoint to, bool oneWay = false, double? cost = null, double? radius = null) =>
            new(("link", new Fields { ["from"] = from, ["to"] = to, ["one_way"] = oneWay, ["cost"] = cost, ["radius"] = radius }));

        /// <summary>A polygon, a multipolygon or a collection of them, as well-known text.</summary>
        public static ZoneShape Wkt(string text) => new(("wkt", text));

        /// <summary>A polygon, a multipolygon or a collection of them, as a GeoJSON geometry.</summary>
        public static ZoneShape GeoJson(string geometry) => new(("geometry", RawJson.Of(geometry, nameof(geometry))));

        /// <summary>
        /// The filled tiles of a grid that starts at the origin. A dot, a space and 0 are empty; any other character is filled.
        /// </summary>
        public static ZoneShape Tiles(IEnumerable<string> rows, double size = 1) =>
            new(("tiles", new Fields { ["size"] = size, ["rows"] = rows.ToArray() }));

        /// <summary>The same, with tiles that are not square.</summary>
        public static ZoneShape Tiles(IEnumerable<string> rows, ZonePoint size) =>
            new(("tiles", new Fields { ["size"] = size, ["rows"] = rows.ToArray() }));

        /// <summary>
        /// Triangles that keep their heights and may lie over one another: three indices into <paramref name="vertices"/> for
        /// each. They join across a difference in height of up to <paramref name="step"/>, 0.5 unless told, and across gaps up
        /// to <paramref name="weld"/> wide.
        /// </summary>
        public static ZoneShape Mesh(IEnumerable<ZonePoint> vertices, IEnumerable<int> triangles, double? step = null, double? weld = null) =>
            new(("mesh", new Fields { ["vertices"] = vertices.ToArray(), ["triangles"] = triangles.ToArray(), ["step"] = step }), ("weld", weld));

        /// <summary>
        /// Other zones, combined by steps in order. It follows their changes. Gaps up to <paramref name="weld"/> wide between
        /// the parts that it adds are closed.
        /// </summary>
        public static ZoneShape Composed(IEnumerable<ComposeStep> steps, double? weld = null) =>
            new(("compose", steps.Select(step => step.Fields).ToArray()), ("weld", weld));

        /// <summary>Where a zone is: all of its definition but what names and describes it.</summary>
        internal static ZoneShape Of(Json summary) => new(summary["definition"].Members()
            .Where(it => it.Name is not ("id" or "name" or "world" or "plane" or "tags" or "properties" or "source" or "source_object"))
            .Append((Name: "plane", Value: summary["plane"]))
            .Select(it => (it.Name, (object?)RawJson.Of(it.Value.Raw, it.Name)))
            .ToArray());

        internal void AddTo(Fields definition)
        {
            foreach (var (name, value) in parts) definition[name] = value;
        }

        private static ZonePoint[][] Copy(IEnumerable<IEnumerable<ZonePoint>> rings) =>
            rings.Select(ring => ring.ToArray()).ToArray();
    }
}
