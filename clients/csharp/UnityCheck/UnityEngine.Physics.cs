// Stand-ins for Unity's colliders, with Unity's names and signatures.
using System.Collections.Generic;

namespace UnityEngine
{
    public enum CapsuleDirection2D
    {
        Vertical,
        Horizontal,
    }

    public class Collider2D : Behaviour
    {
        public Vector2 offset { get; set; }
    }

    public sealed class PolygonCollider2D : Collider2D
    {
        public int pathCount => Paths.Count;

        /// <summary>Not Unity's.</summary>
        public List<Vector2[]> Paths { get; } = new();

        public Vector2[] GetPath(int index) => Paths[index];
    }

    public sealed class CompositeCollider2D : Collider2D
    {
        public int pathCount => Paths.Count;

        /// <summary>Not Unity's.</summary>
        public List<Vector2[]> Paths { get; } = new();

        public int GetPathPointCount(int index) => Paths[index].Length;

        public int GetPath(int index, Vector2[] points)
        {
            Paths[index].CopyTo(points, 0);
            return Paths[index].Length;
        }
    }

    public sealed class BoxCollider2D : Collider2D
    {
        public Vector2 size { get; set; }

        public float edgeRadius { get; set; }
    }

    public sealed class CircleCollider2D : Collider2D
    {
        public float radius { get; set; }
    }

    public sealed class CapsuleCollider2D : Collider2D
    {
        public Vector2 size { get; set; }

        public CapsuleDirection2D direction { get; set; }
    }

    public class Collider : Component
    {
        public bool enabled { get; set; } = true;
    }

    public sealed class BoxCollider : Collider
    {
        public Vector3 center { get; set; }

        public Vector3 size { get; set; }
    }

    public sealed class SphereCollider : Collider
    {
        public Vector3 center { get; set; }

        public float radius { get; set; }
    }

    public sealed class CapsuleCollider : Collider
    {
        public Vector3 center { get; set; }

        public float radius { get; set; }

        public float height { get; set; }

        public int direction { get; set; }
    }

    public sealed class CharacterController : Collider
    {
        public Vector3 center { get; set; }

        public float radius { get; set; }

        public float height { get; set; }
    }
}
