#nullable enable
using System;
using UnityEngine;

namespace Zonekeeper.Components
{
    /// <summary>Draws the outlines of a world's zones in the Scene view, as the engine has them. It shows up to a thousand.</summary>
    public sealed class ZoneGizmos : MonoBehaviour
    {
        [SerializeField, Tooltip("Empty for the shared client's world.")]
        private string world = "";

        [SerializeField, Tooltip("Only the zones with any of these tags; empty for all.")]
        private string[] tags = Array.Empty<string>();

        [SerializeField]
        private Color color = Color.cyan;

        private Outlines? outlines;

        // An outline with no height is drawn at this object's.
        private void OnDrawGizmos()
        {
            if (!enabled) return;
            outlines ??= new Outlines();
            Gizmos.color = color;
            foreach (var rings in outlines.Of(world, tags))
            {
                foreach (var ring in rings)
                {
                    for (var i = 0; i < ring.Length; i++)
                        Gizmos.DrawLine(ring[i].ToVector3(transform.position), ring[(i + 1) % ring.Length].ToVector3(transform.position));
                }
            }
        }

        private void OnDisable()
        {
            outlines?.Dispose();
            outlines = null;
        }

        /// <summary>Asks twice a second, for as long as it is polled. While there is no answer, it keeps the last.</summary>
        private sealed class Outlines : FrameHelper
        {
            private ZonePoint[][][] latest = Array.Empty<ZonePoint[][]>();

            public ZonePoint[][][] Of(string world, string[] tags)
            {
                if (!Poll()) return latest;
                Pause(TimeSpan.FromSeconds(0.5));
                Start(cancellation => ZonekeeperConnection.In(world).GetOutlinesAsync(tags, cancellation), zones => latest = zones);
                return latest;
            }
        }
    }
}
