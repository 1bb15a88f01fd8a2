// Stand-ins for the little of Unity that the components use, with Unity's names and signatures.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using Matrix = System.Numerics.Matrix4x4;

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);

        public static Vector2 operator +(Vector2 a, Vector2 b) => new(a.x + b.x, a.y + b.y);

        public static implicit operator Vector3(Vector2 v) => new(v.x, v.y, 0);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public class Transform
    {
        public Vector3 position { get; set; }

        /// <summary>Not Unity's: the scale and rotation of the object and its parents.</summary>
        public Matrix Basis { get; set; } = Matrix.Identity;

        public Vector3 TransformPoint(Vector3 point)
        {
            var turned = System.Numerics.Vector3.Transform(new System.Numerics.Vector3(point.x, point.y, point.z), Basis);
            return new Vector3(position.x + turned.X, position.y + turned.Y, position.z + turned.Z);
        }
    }

    public class MonoBehaviour
    {
        public string name { get; set; } = "";

        public Transform transform { get; } = new();

        /// <summary>Not Unity's: the other components of the object.</summary>
        public List<object> Siblings { get; } = new();

        public T GetComponent<T>() => Siblings.OfType<T>().FirstOrDefault();
    }

    public class PolygonCollider2D
    {
        public Vector2 offset { get; set; }

        public int pathCount => Paths.Count;

        /// <summary>Not Unity's.</summary>
        public List<Vector2[]> Paths { get; } = new();

        public Vector2[] GetPath(int index) => Paths[index];
    }

    public static class Time
    {
        public static float deltaTime { get; set; }

        public static float unscaledTime { get; set; }
    }

    public static class Debug
    {
        /// <summary>Not Unity's.</summary>
        public static ConcurrentQueue<object> Warnings { get; } = new();

        public static void LogWarning(object message, MonoBehaviour context) => Warnings.Enqueue(message);
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeFieldAttribute : Attribute { }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class MinAttribute : Attribute
    {
        public MinAttribute(float min) { }
    }

    public enum RuntimeInitializeLoadType
    {
        SubsystemRegistration = 4,
    }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType loadType) { }
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class RequireComponentAttribute : Attribute
    {
        public RequireComponentAttribute(Type requiredComponent) { }
    }
}
