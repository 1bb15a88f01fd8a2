#nullable enable
using System;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEngine;

namespace Zonekeeper.Components
{
    /// <summary>Registers this object's polygon collider as a zone, in world coordinates, and follows its changes.</summary>
    [RequireComponent(typeof(PolygonCollider2D))]
    public sealed class ZoneCollider : MonoBehaviour
    {
        [SerializeField, Tooltip("The zone's id: letters, digits and _ - . : Empty to make it from the object's name.")]
        private string zone = "";

        [SerializeField, Tooltip("Empty for the shared client's world.")]
        private string world = "";

        [SerializeField]
        private string[] tags = Array.Empty<string>();

        [SerializeField, Min(0), Tooltip("Seconds between looks at the collider and its transform.")]
        private float checkInterval = 0.5f;

        [SerializeField, Tooltip("Delete the zone when this object is disabled or its scene is unloaded. Quitting deletes nothing.")]
        private bool deleteOnDisable = true;

        private ZoneClaims? claims;
        private float nextCheck;

        private void Update()
        {
            if (zone.Length == 0) zone = Regex.Replace(name, @"[^\p{L}\p{N}_.:-]+", "-").Trim('-');
            claims ??= ZoneClaims.Claim(this, world, zone);
            if (!ReferenceEquals(claims.Owner, this) || claims.Publisher() is not ZonePublisher publisher)
            {
                nextCheck = 0;
                return;
            }
            if (Time.unscaledTime >= nextCheck)
            {
                nextCheck = Time.unscaledTime + checkInterval;
                publisher.Publish(new ZoneDefinition { Name = name, Tags = tags, Shape = WorldShape() });
            }
            publisher.Update();
        }

        // Unity sends this before it disables everything. The level is still there for the other game servers that run it.
        private void OnApplicationQuit() => Release(delete: false);

        private void OnDisable() => Release(deleteOnDisable);

        private async void Release(bool delete)
        {
            var released = claims;
            (claims, nextCheck) = (null, 0);
            try
            {
                if (released != null) await released.ReleaseAsync(this, delete).ConfigureAwait(true);
            }
            catch (ZonekeeperException error)
            {
                Warn(error);
            }
        }

        private ZoneShape WorldShape()
        {
            var polygon = GetComponent<PolygonCollider2D>();
            return ZoneShape.Paths(Enumerable.Range(0, polygon.pathCount).Select(index =>
                from point in polygon.GetPath(index)
                let placed = transform.TransformPoint(point + polygon.offset)
                select new ZonePoint(placed.x, placed.y)));
        }

        internal void Warn(Exception error) => Debug.LogWarning($"Zone {zone}: {error.Message}", this);
    }
}
