// Stand-ins for Unity's navigation, with Unity's names and signatures.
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
        public static NavMeshTriangulation Baked { get; set; }

        public static NavMeshTriangulation CalculateTriangulation() => Baked;
    }
}
