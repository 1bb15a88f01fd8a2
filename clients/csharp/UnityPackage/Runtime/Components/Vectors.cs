#nullable enable
using UnityEngine;

namespace Zonekeeper.Components
{
    /// <summary>Between Unity's vectors and points.</summary>
    public static class Vectors
    {
        /// <summary>A point with all three axes, which suits a zone of any plane.</summary>
        public static ZonePoint ToZonePoint(this Vector3 vector) => new(vector.x, vector.y, vector.z);

        /// <summary>The point, with any axis that it lacks taken from <paramref name="rest"/>.</summary>
        public static Vector3 ToVector3(this ZonePoint point, Vector3 rest = default) =>
            new(point.HasX ? (float)point.X : rest.x, point.HasY ? (float)point.Y : rest.y, point.HasZ ? (float)point.Z : rest.z);
    }
}
