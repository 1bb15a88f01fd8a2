#nullable enable
using System.Linq;
using UnityEngine.AI;

namespace Zonekeeper.Components
{
    /// <summary>Registers the baked NavMesh of the loaded scenes as a zone with all its floors, and follows its changes.</summary>
    public sealed class ZoneNavMesh : PublishedZone
    {
        /// <summary>Unity calls this. Each look copies the whole mesh, so looks are rare.</summary>
        public ZoneNavMesh() : base(checkInterval: 10) { }

        private protected override ZonePlane? Plane => ZonePlane.XZ;

        private protected override ZoneShape? WorldShape()
        {
            var baked = NavMesh.CalculateTriangulation();
            if (baked.indices.Length == 0) return null;
            return ZoneShape.Mesh(baked.vertices.Select(vertex => new ZonePoint(vertex.x, vertex.y, vertex.z)), baked.indices);
        }
    }
}
