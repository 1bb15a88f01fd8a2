#nullable enable
using System.Collections.Generic;

namespace Zonekeeper
{
    /// <summary>Where a mover may go.</summary>
    public class MoveOptions : AreaOptions
    {
        /// <summary>How far outside the zone a start or a goal may be; 0.001 unless told.</summary>
        public double? Snap { get; set; }

        /// <summary>Circles to stay out of, which may change with every call. The margin is not added to them.</summary>
        public IReadOnlyList<(ZonePoint Point, double Radius)>? Avoid { get; set; }

        /// <summary>Zones to stay out of, which may change with every call, such as locked doors.</summary>
        public IReadOnlyList<string>? AvoidZones { get; set; }

        /// <summary>For a flyer or a swimmer: keep its own height, within the zone's range, and not the ground's.</summary>
        public bool KeepHeight { get; set; }

        /// <summary>For a path whose goal cannot be reached: lead to the closest point that can.</summary>
        public bool Partial { get; set; }

        /// <summary>A leash. A longer path counts as none, and a wanderer's target is uniform over all that is so near on foot.</summary>
        public double? MaxLength { get; set; }

        /// <summary>A path or a walk may take the world's links.</summary>
        public bool Links { get; set; }

        /// <summary>It may take the links with any of these tags.</summary>
        public IReadOnlyList<string>? LinkTags { get; set; }

        /// <summary>On a path, a unit of length costs that of the first of these that holds it, or else 1.</summary>
        public IReadOnlyList<PathCost>? Costs { get; set; }

        internal bool Avoids => Avoid?.Count > 0 || AvoidZones?.Count > 0;

        internal override Fields NearestFields(Fields fields) => MoverFields(fields, isHeightUniform: false);

        internal Fields RaycastFields(Fields fields) => NearestFields(fields).WithNumber("snap", Snap);

        internal Fields PathFields(Fields fields) => RouteFields(RaycastFields(fields)).WithFlag("partial", Partial)
            .With("costs", Costs?.Count > 0 ? Costs : null, static (json, it) => WriteEntries(json, (IReadOnlyList<PathCost>)it));

        private protected Fields RouteFields(Fields fields) =>
            fields.WithNumber("max_length", MaxLength).WithFlag("links", Links).With("link_tag", LinkTags);

        private protected Fields MoverFields(Fields fields, bool isHeightUniform) => AreaFields(fields)
            .With("height", isHeightUniform ? "uniform" : KeepHeight ? "keep" : null)
            .With("avoid", Avoids ? this : null, static (json, it) => WriteAvoid(json, ((MoveOptions)it).Avoid, ((MoveOptions)it).AvoidZones));
    }

    /// <summary>What a unit of length costs in some zones. It must be above 0.</summary>
    public sealed class PathCost : ZoneEntry
    {
        private PathCost(string kind, string name, double cost) : base(new Fields { [kind] = name, ["cost"] = cost })
        {
        }

        /// <summary>A cost for the zones with a tag.</summary>
        public static PathCost Tag(string tag, double cost) => new("tag", tag, cost);

        /// <summary>A cost for one zone.</summary>
        public static PathCost Zone(string zone, double cost) => new("zone", zone, cost);
    }

    /// <summary>Where a mover may wander.</summary>
    public sealed class WanderOptions : MoveOptions
    {
        /// <summary>The greatest straight distance to the target.</summary>
        public double? Radius { get; set; }

        /// <summary>The same seed gives the same target; by default, a new one.</summary>
        public string? Seed { get; set; }

        /// <summary>Give the target a random height, uniform over the zone's range, which needs both ends.</summary>
        public bool UniformHeight { get; set; }

        internal Fields WanderFields(Fields fields) =>
            RouteFields(MoverFields(fields, UniformHeight)).WithNumber("snap", Snap).WithNumber("radius", Radius).With("seed", Seed);
    }

    /// <summary>The answer to a query about moving.</summary>
    public abstract class MoveResult
    {
        private protected MoveResult(Json json)
        {
            Error = json.Find("error")?.Text;
        }

        /// <summary>In a batch, one of <see cref="ErrorCodes"/> if this query failed; its other members are then empty.</summary>
        public string? Error { get; }
    }

    /// <summary>The allowed point closest to another.</summary>
    public sealed class NearestResult : MoveResult
    {
        internal NearestResult(Json json) : base(json)
        {
            Point = json.Find("point")?.Point ?? default;
            Distance = json.Find("distance")?.Number ?? 0;
            Inside = json.Find("inside")?.Flag ?? false;
            BoundaryDistance = json.Find("boundary_distance")?.Number ?? 0;
        }

        /// <summary>The allowed point.</summary>
        public ZonePoint Point { get; }

        /// <summary>How far it is from the given point.</summary>
        public double Distance { get; }

        /// <summary>Whether the given point is allowed.</summary>
        public bool Inside { get; }

        /// <summary>How far the given point is from the boundary.</summary>
        public double BoundaryDistance { get; }
    }

    /// <summary>How far a straight step gets.</summary>
    public sealed class RayResult : MoveResult
    {
        internal RayResult(Json json) : base(json)
        {
            Hit = json.Find("hit")?.Flag ?? false;
            Point = json.Find("point")?.Point ?? default;
            Normal = json.Find("normal")?.Point;
            Fraction = json.Find("fraction")?.Number ?? 0;
            StartMoved = json.Find("start_moved")?.Number;
        }

        /// <summary>Whether the boundary stopped it.</summary>
        public bool Hit { get; }

        /// <summary>Where it ends.</summary>
        public ZonePoint Point { get; }

        /// <summary>At a hit, the unit vector that points inward.</summary>
        public ZonePoint? Normal { get; }

        /// <summary>The part of the step that was made, from 0 to 1.</summary>
        public double Fraction { get; }

        /// <summary>How far the start was moved to reach the allowed area, if that is more than the snap.</summary>
        public double? StartMoved { get; }
    }

    /// <summary>A way that stays inside.</summary>
    public sealed class PathResult : MoveResult
    {
        internal PathResult(Json json, string? seed) : base(json)
        {
            Points = json.Points("points");
            Found = json.Find("found")?.Flag ?? Points.Count > 0;
            Length = json.Find("length")?.Number ?? 0;
            Cost = json.Find("cost")?.Number ?? Length;
            Links = json.List("links", link => (link["id"].Text, (int)link["at"].Integer));
            StartMoved = json.Find("start_moved")?.Number;
            GoalMoved = json.Find("goal_moved")?.Number;
            Seed = seed;
        }

        /// <summary>Its corners, both ends included.</summary>
        public IReadOnlyList<ZonePoint> Points { get; }

        /// <summary>Whether it reaches the goal. Between islands it does not, and has no points unless it is partial.</summary>
        public bool Found { get; }

        /// <summary>Its length.</summary>
        public double Length { get; }

        /// <summary>That of its links, and of the rest of its length by the costs.</summary>
        public double Cost { get; }

        /// <summary>The links that it takes. Each leads from the point at that index to the next.</summary>
        public IReadOnlyList<(string Id, int At)> Links { get; }

        /// <summary>How far the start was moved to reach the allowed area, if that is more than the snap.</summary>
        public double? StartMoved { get; }

        /// <summary>How far the goal was moved to reach the allowed area, if that is more than the snap.</summary>
        public double? GoalMoved { get; }

        /// <summary>When wandering, the seed that gives this way again.</summary>
        public string? Seed { get; }
    }
}
