#nullable enable
using System.Linq;
using UnityEngine;
using UnityEngine.AI;

namespace Zonekeeper.Components
{
    /// <summary>Registers the baked NavMesh of the loaded scenes as a zone with all its floors, and follows its changes.</summary>
    [DefaultExecutionOrder(-100)]
    public sealed class ZoneNavMesh : PublishedZone
    {
        /// <summary>Unity calls this. Each look copies the whole mesh, so looks are rare.</summary>
        public ZoneNavMesh() : base(checkInterval: 10) { }

        private protected override ZonePlane? Plane => ZonePlane.XZ;

        private protected override ZoneShape? WorldShape(bool isDue)
        {
            if (!isDue) return null;
            var baked = NavMesh.CalculateTriangulation();
            if (baked.indices.Length == 0) return null;
            return ZoneShape.Mesh(baked.vertices.Select(vertex => vertex.ToZonePoint()), baked.indices);
        }
    }
}
