// Stand-ins for the little of Unity that the components use, with Unity's names and signatures.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);
    }

    public struct Color
    {
        public static Color black, blue, cyan, gray, green, yellow;
    }

    public enum PrimitiveType
    {
        Sphere,
        Cube = 3,
    }

    public class Object
    {
        private bool isDestroyed;

        public virtual string name { get; set; } = "";

        public static bool operator ==(Object left, Object right) => ReferenceEquals(Living(left), Living(right));

        public static bool operator !=(Object left, Object right) => !(left == right);

        public static void Destroy(Object target) => target.isDestroyed = true;

        public static GameObject Instantiate(GameObject original, Vector3 position, Quaternion rotation)
        {
            var copy = new GameObject { name = original.name + "(Clone)", transform = { position = position, rotation = rotation } };
            copy.SetActive(original.activeSelf);
            foreach (var component in original.Components) copy.Attach((Component)component.MemberwiseClone());
            return copy;
        }

        public override bool Equals(object obj) => ReferenceEquals(this, obj);

        public override int GetHashCode() => System.Runtime.CompilerServices.RuntimeHelpers.GetHashCode(this);

        private static Object Living(Object target) => target is { isDestroyed: false } ? target : null;
    }

    public sealed class GameObject : Object
    {
        public GameObject() => All.Enqueue(this);

        /// <summary>Not Unity's: every object that has been made.</summary>
        public static ConcurrentQueue<GameObject> All { get; } = new();

        /// <summary>Not Unity's.</summary>
        public List<Component> Components { get; } = new();

        public Transform transform { get; } = new();

        public bool activeSelf { get; private set; } = true;

        public static GameObject CreatePrimitive(PrimitiveType type)
        {
            var made = new GameObject();
            made.AddComponent<Renderer>();
            made.Attach<Collider>(type == PrimitiveType.Cube ? new BoxCollider { size = new(1, 1, 1) } : new SphereCollider { radius = 0.5f });
            return made;
        }

        public void SetActive(bool value) => activeSelf = value;

        public T AddComponent<T>() where T : Component => Attach(Activator.CreateInstance<T>());

        public T GetComponent<T>() => Components.OfType<T>().FirstOrDefault();

        /// <summary>Not Unity's.</summary>
        public T Attach<T>(T component) where T : Component
        {
            Components.Add(component);
            component.gameObject = this;
            return component;
        }
    }

    public sealed class Transform
    {
        public Transform parent { get; set; }

        public Vector3 localPosition { get; set; }

        public Quaternion localRotation { get; set; } = new(0, 0, 0, 1);

        public Vector3 localScale { get; set; } = new(1, 1, 1);

        /// <summary>Right only for an object with no parent.</summary>
        public Vector3 position { get => localPosition; set => localPosition = value; }

        /// <summary>Right only for an object with no parent.</summary>
        public Quaternion rotation { get => localRotation; set => localRotation = value; }
    }

    public class Component : Object
    {
        private GameObject owner;

        public GameObject gameObject { get => owner ??= new GameObject(); internal set => owner = value; }

        public override string name { get => gameObject.name; set => gameObject.name = value; }

        public Transform transform => gameObject.transform;

        /// <summary>Not Unity's: the other components of the object.</summary>
        public List<Component> Siblings => gameObject.Components;

        public T[] GetComponents<T>() => Siblings.OfType<T>().ToArray();
    }

    public class Behaviour : Component
    {
        public bool enabled { get; set; } = true;
    }

    public class MonoBehaviour : Behaviour { }

    public sealed class Material
    {
        public Color color { get; set; }
    }

    public sealed class Renderer : Component
    {
        public Material material { get; } = new();
    }

    public sealed class TextAsset : Object
    {
        public TextAsset(string text) => bytes = System.Text.Encoding.UTF8.GetBytes(text);

        public byte[] bytes { get; }
    }

    public static class Time
    {
        public static float deltaTime { get; set; }

        public static float unscaledTime { get; set; }

        public static float time => unscaledTime;

        public static int frameCount { get; set; }
    }

    public static class Debug
    {
        /// <summary>Not Unity's.</summary>
        public static ConcurrentQueue<object> Warnings { get; } = new();

        /// <summary>Not Unity's.</summary>
        public static ConcurrentQueue<object> Messages { get; } = new();

        public static void Log(object message) => Messages.Enqueue(message);

        public static void LogWarning(object message, Object context) => Warnings.Enqueue(message);
    }

    public static class Gizmos
    {
        public static Color color { get; set; }

        /// <summary>Not Unity's.</summary>
        public static List<(Vector3 From, Vector3 To)> Lines { get; } = new();

        public static void DrawLine(Vector3 from, Vector3 to) => Lines.Add((from, to));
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
    public sealed class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) => this.order = order;

        public int order { get; }
    }
}

namespace UnityEngine.Events
{
    public delegate void UnityAction<T>(T argument);

    public class UnityEvent<T>
    {
        private UnityAction<T> listeners;

        public void AddListener(UnityAction<T> call) => listeners += call;

        public void Invoke(T argument) => listeners?.Invoke(argument);
    }
}
