#nullable enable
using System;
using UnityEngine;

namespace Zonekeeper.Components
{
    /// <summary>Makes this object wander inside a zone of any plane, by moving its transform.</summary>
    public sealed class ZoneWanderer : MonoBehaviour
    {
        [SerializeField, Tooltip("The zone's id.")]
        private string zone = "zone";

        [SerializeField, Tooltip("Empty for the shared client's world.")]
        private string world = "";

        [SerializeField, Min(0), Tooltip("Units a second.")]
        private float speed = 1;

        [SerializeField, Min(0), Tooltip("Seconds at each target.")]
        private float rest = 1;

        [SerializeField, Min(0), Tooltip("How far the object keeps from the boundary: its radius.")]
        private float margin = 0.25f;

        [SerializeField, Min(0), Tooltip("How far away a target may be; 0 for anywhere.")]
        private float radius = 5;

        [SerializeField, Tooltip("Stay out of other zones with these tags.")]
        private string[] excludeTags = Array.Empty<string>();

        private Wanderer? wanderer;

        /// <summary>Whether it is on its way, for an animator.</summary>
        public bool IsWalking => wanderer?.IsWalking ?? false;

        private void Update()
        {
            wanderer ??= NewWanderer();
            (wanderer.Speed, wanderer.RestSeconds) = (speed, rest);
            var at = wanderer.Advance(Time.deltaTime);
            transform.position = new Vector3((float)at.X, (float)at.Y, (float)at.Z);
        }

        private void OnDisable()
        {
            wanderer?.Dispose();
            wanderer = null;
        }

        private Wanderer NewWanderer()
        {
            var at = transform.position;
            var options = new WanderOptions
            {
                Margin = margin,
                Radius = radius > 0 ? radius : null,
                ExcludeTags = excludeTags,
                Precision = Precision.F32,
            };
            var made = new Wanderer(ZonekeeperConnection.In(world), zone, new ZonePoint(at.x, at.y, at.z), options);
            made.Failed += error => Debug.LogWarning($"Wandering in {zone}: {error.Message}", this);
            return made;
        }
    }
}
