#nullable enable

// Each of these has the layout of one of the library's structs, so that the engine reads and writes spans of them where they lie.
// The engine is what sets their field.
#pragma warning disable CS0649

namespace Zonekeeper
{
    /// <summary>The two ends of a step or a trip.</summary>
    public readonly struct Trip
    {
        /// <summary>From one point to another.</summary>
        public Trip(ZonePoint from, ZonePoint to) => (From, To) = (from, to);

        /// <summary>The start.</summary>
        public ZonePoint From { get; }

        /// <summary>The goal.</summary>
        public ZonePoint To { get; }
    }

    /// <summary>As <see cref="NearestResult"/>, and no garbage.</summary>
    public readonly struct LocalNearest
    {
        private readonly zk_nearest_result raw;

        /// <inheritdoc cref="NearestResult.Point"/>
        public ZonePoint Point => new(raw.point);

        /// <inheritdoc cref="NearestResult.Distance"/>
        public double Distance => raw.distance;

        /// <inheritdoc cref="NearestResult.Inside"/>
        public bool Inside => raw.inside != 0;

        /// <inheritdoc cref="NearestResult.BoundaryDistance"/>
        public double BoundaryDistance => raw.boundary_distance;

        /// <inheritdoc cref="MoveResult.Error"/>
        public string? Error => Native.ErrorCode(raw.error);
    }

    /// <summary>As <see cref="RayResult"/>, and no garbage.</summary>
    public readonly struct LocalRay
    {
        private readonly zk_ray_result raw;

        /// <inheritdoc cref="RayResult.Hit"/>
        public bool Hit => raw.hit != 0;

        /// <inheritdoc cref="RayResult.Point"/>
        public ZonePoint Point => new(raw.point);

        /// <inheritdoc cref="RayResult.Normal"/>
        public ZonePoint? Normal => Hit ? new ZonePoint(raw.normal) : null;

        /// <inheritdoc cref="RayResult.Fraction"/>
        public double Fraction => raw.fraction;

        /// <inheritdoc cref="RayResult.StartMoved"/>
        public double? StartMoved => Native.Moved(raw.start_moved);

        /// <inheritdoc cref="MoveResult.Error"/>
        public string? Error => Native.ErrorCode(raw.error);
    }

    /// <summary>As <see cref="PathResult"/>, with its corners in the span that the call was given.</summary>
    public readonly struct LocalPath
    {
        private readonly zk_path_result raw;

        /// <summary>The index of its start in that span.</summary>
        public int FirstPoint => (int)raw.first_point;

        /// <summary>How many corners it has, both ends included.</summary>
        public int PointCount => (int)raw.point_count;

        /// <inheritdoc cref="PathResult.Found"/>
        public bool Found => raw.found != 0;

        /// <inheritdoc cref="PathResult.Length"/>
        public double Length => raw.length;

        /// <inheritdoc cref="PathResult.Cost"/>
        public double Cost => raw.cost;

        /// <summary>How many links it takes. The same call of <see cref="LocalZones.Client"/> says which.</summary>
        public int LinkCount => (int)raw.link_count;

        /// <inheritdoc cref="PathResult.StartMoved"/>
        public double? StartMoved => Native.Moved(raw.start_moved);

        /// <inheritdoc cref="PathResult.GoalMoved"/>
        public double? GoalMoved => Native.Moved(raw.goal_moved);

        /// <inheritdoc cref="MoveResult.Error"/>
        public string? Error => Native.ErrorCode(raw.error);
    }

    // What the numbers in the library's results mean.
    internal static partial class Native
    {
        internal static double? Moved(double distance) => distance > 0 ? distance : null;

        internal static string? ErrorCode(byte error) => error switch
        {
            ZK_OK => null,
            ZK_OUTSIDE_ZONE => ErrorCodes.OutsideZone,
            ZK_NEEDS_HEIGHT => ErrorCodes.NeedsHeight,
            _ => ErrorCodes.NoRoom,
        };
    }
}
