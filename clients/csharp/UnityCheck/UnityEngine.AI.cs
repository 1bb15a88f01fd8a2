// Stand-ins for Unity's navigation, with Unity's names and signatures.
using System;

namespace UnityEngine.AI
{
    public struct NavMeshTriangulation
    {
        public Vector3[] vertices;
        public int[] indices;
    }

    public static class NavMesh
    {
        /// <summary>Not Unity's.</summary>
        public static NavMeshTriangulation Baked { get; set; } = new() { vertices = Array.Empty<Vector3>(), indices = Array.Empty<int>() };

        public static NavMeshTriangulation CalculateTriangulation() => Baked;
    }
}
