#nullable enable
using System.Linq;
using UnityEngine;

namespace Zonekeeper.Components
{
    /// <summary>Registers this object's polygon collider as a zone, in world coordinates, and follows its changes.</summary>
    [RequireComponent(typeof(PolygonCollider2D))]
    public sealed class ZoneCollider : PublishedZone
    {
        /// <summary>Unity calls this.</summary>
        public ZoneCollider() : base(checkInterval: 0.5f) { }

        private protected override ZonePlane? Plane => null;

        private protected override ZoneShape WorldShape()
        {
            var polygon = GetComponent<PolygonCollider2D>();
            return ZoneShape.Paths(Enumerable.Range(0, polygon.pathCount).Select(index =>
                from point in polygon.GetPath(index)
                let placed = transform.TransformPoint(point + polygon.offset)
                select new ZonePoint(placed.x, placed.y)));
        }
    }
}
