#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using UnityEngine;

namespace Zonekeeper.Components
{
    /// <summary>Writes an object's colliders, and the transforms above them, as Unity would save them in a scene.</summary>
    internal sealed class ColliderScene
    {
        /// <summary>The ids of objects count up from the colliders' own, and each is followed by that of its transform.</summary>
        private const int OwnObject = 1;

        private readonly StringBuilder text = new("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n");
        private int lastId;

        private ColliderScene() { }

        /// <summary>Null if the object has no collider of a kind that is read. With both 2D and 3D ones, the 2D ones count.</summary>
        public static string? Of(Component owner)
        {
            var scene = new ColliderScene();
            for (var transform = owner.transform; transform != null; transform = transform.parent) scene.Add(transform);
            var transformsOnly = scene.lastId;

            // A composite stands for its members.
            var flat = Enabled(owner.GetComponents<Collider2D>(), collider => collider.enabled);
            foreach (var collider in flat.OfType<CompositeCollider2D>().Any() ? flat.OfType<CompositeCollider2D>() : flat) scene.Add(collider);
            if (scene.lastId == transformsOnly)
                foreach (var collider in Enabled(owner.GetComponents<Collider>(), collider => collider.enabled)) scene.Add(collider);
            return scene.lastId == transformsOnly ? null : scene.text.ToString();
        }

        /// <summary>A game that wants no physics may have disabled them all, and then they all count.</summary>
        private static IEnumerable<T> Enabled<T>(T[] colliders, Func<T, bool> isEnabled) => colliders.Any(isEnabled) ? colliders.Where(isEnabled) : colliders;

        private static string Number(float value) => FormattableString.Invariant($"{value:R}");

        private static string Pair(Vector2 value) => $"{{x: {Number(value.x)}, y: {Number(value.y)}}}";

        private static string Triple(Vector3 value) => $"{{x: {Number(value.x)}, y: {Number(value.y)}, z: {Number(value.z)}}}";

        private static string Reference(int id) => FormattableString.Invariant($"{{fileID: {id}}}");

        private static string Paths(int count, Func<int, Vector2[]> path) =>
            "{m_Paths: [" + string.Join(", ", Enumerable.Range(0, count).Select(index => "[" + string.Join(", ", path(index).Select(Pair)) + "]")) + "]}";

        private static Vector2[] PathOf(CompositeCollider2D composite, int index)
        {
            var points = new Vector2[composite.GetPathPointCount(index)];
            composite.GetPath(index, points);
            return points;
        }

        private void Add(Transform transform)
        {
            var turn = transform.localRotation;
            Document(1, "GameObject", "m_Name: zone");
            Document(
                4,
                "Transform",
                "m_GameObject: " + Reference(lastId),
                $"m_LocalRotation: {{x: {Number(turn.x)}, y: {Number(turn.y)}, z: {Number(turn.z)}, w: {Number(turn.w)}}}",
                "m_LocalPosition: " + Triple(transform.localPosition),
                "m_LocalScale: " + Triple(transform.localScale),
                "m_Father: " + Reference(transform.parent != null ? lastId + 3 : 0));
        }

        private void Add(Collider2D collider)
        {
            var offset = "m_Offset: " + Pair(collider.offset);
            switch (collider)
            {
                case PolygonCollider2D polygon:
                    Collider(60, "PolygonCollider2D", offset, "m_Points: " + Paths(polygon.pathCount, polygon.GetPath));
                    break;
                case BoxCollider2D box:
                    Collider(61, "BoxCollider2D", offset, "m_Size: " + Pair(box.size), "m_EdgeRadius: " + Number(box.edgeRadius));
                    break;
                case CircleCollider2D circle:
                    Collider(58, "CircleCollider2D", offset, "m_Radius: " + Number(circle.radius));
                    break;
                case CapsuleCollider2D capsule:
                    Collider(70, "CapsuleCollider2D", offset, "m_Size: " + Pair(capsule.size), "m_Direction: " + Number((int)capsule.direction));
                    break;
                case CompositeCollider2D composite:
                    Collider(66, "CompositeCollider2D", offset, "m_CompositePaths: " + Paths(composite.pathCount, index => PathOf(composite, index)));
                    break;
            }
        }

        private void Add(Collider collider)
        {
            switch (collider)
            {
                case BoxCollider box:
                    Collider(65, "BoxCollider", "m_Center: " + Triple(box.center), "m_Size: " + Triple(box.size));
                    break;
                case SphereCollider sphere:
                    Collider(135, "SphereCollider", "m_Center: " + Triple(sphere.center), "m_Radius: " + Number(sphere.radius));
                    break;
                case CapsuleCollider capsule:
                    Capsule(capsule.center, capsule.radius, capsule.height, capsule.direction);
                    break;
                case CharacterController character:
                    Capsule(character.center, character.radius, character.height, axis: 1);
                    break;
            }
        }

        private void Capsule(Vector3 center, float radius, float height, int axis) => Collider(
            136, "CapsuleCollider", "m_Center: " + Triple(center), "m_Radius: " + Number(radius), "m_Height: " + Number(height), "m_Direction: " + Number(axis));

        /// <summary>As a trigger, since the importer keeps solids of different heights apart.</summary>
        private void Collider(int classId, string name, params string[] fields) =>
            Document(classId, name, fields.Prepend("m_IsTrigger: 1").Prepend("m_GameObject: " + Reference(OwnObject)).ToArray());

        private void Document(int classId, string name, params string[] fields)
        {
            text.Append(FormattableString.Invariant($"--- !u!{classId} &{++lastId}\n{name}:\n"));
            foreach (var field in fields) text.Append("  ").Append(field).Append('\n');
        }
    }
}
