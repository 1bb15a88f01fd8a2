#nullable enable
using System.Collections.Generic;

namespace Zonekeeper
{
    /// <summary>Where a mover may go.</summary>
    public class MoveOptions : AreaOptions
    {
        /// <summary>How far outside the zone a start or a goal may be; 0.001 unless told.</summary>
        public double? Snap { get; set; }
    }

    /// <summary>Where a mover may wander.</summary>
    public sealed class WanderOptions : MoveOptions
    {
        /// <summary>The greatest straight distance to the target.</summary>
        public double? Radius { get; set; }

        /// <summary>The same seed gives the same target; by default, a new one.</summary>
        public string? Seed { get; set; }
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
        }

        /// <summary>Whether the boundary stopped it.</summary>
        public bool Hit { get; }

        /// <summary>Where it ends.</summary>
        public ZonePoint Point { get; }

        /// <summary>At a hit, the unit vector that points inward.</summary>
        public ZonePoint? Normal { get; }

        /// <summary>The part of the step that was made, from 0 to 1.</summary>
        public double Fraction { get; }
    }

    /// <summary>A way that stays inside.</summary>
    public sealed class PathResult : MoveResult
    {
        internal PathResult(Json json, string? seed) : base(json)
        {
            Points = json.Points("points");
            Found = Points.Count > 0;
            Length = json.Find("length")?.Number ?? 0;
            Seed = seed;
        }

        /// <summary>Its corners, both ends included.</summary>
        public IReadOnlyList<ZonePoint> Points { get; }

        /// <summary>Whether there is a way. There is none between islands.</summary>
        public bool Found { get; }

        /// <summary>Its length.</summary>
        public double Length { get; }

        /// <summary>When wandering, the seed that gives this way again.</summary>
        public string? Seed { get; }
    }
}
