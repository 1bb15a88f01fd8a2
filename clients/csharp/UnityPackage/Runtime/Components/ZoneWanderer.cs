#nullable enable
using System;
using UnityEngine;

namespace Zonekeeper.Components
{
    /// <summary>Makes this object wander inside a zone of any plane, by moving its transform.</summary>
    public sealed class ZoneWanderer : ZoneUser
    {
        [SerializeField, Min(0), Tooltip("Units a second.")]
        private float speed = 1;

        [SerializeField, Min(0), Tooltip("Seconds at each target.")]
        private float rest = 1;

        [SerializeField, Min(0), Tooltip("How far away a target may be; 0 for anywhere.")]
        private float radius = 5;

        [SerializeField, Min(0), Tooltip("How long a walk may be; 0 for any length.")]
        private float maxLength;

        [SerializeField, Tooltip("Whether it takes the world's links.")]
        private bool takesLinks;

        private Wanderer? wanderer;

        /// <summary>It has taken a link: its id, and its two ends.</summary>
        public event Action<string, Vector3, Vector3>? TookLink;

        /// <summary>Units a second.</summary>
        public float Speed
        {
            get => speed;
            set => speed = value;
        }

        /// <summary>Whether it is on its way, for an animator.</summary>
        public bool IsWalking => wanderer?.IsWalking ?? false;

        private void Update()
        {
            wanderer ??= NewWanderer();
            (wanderer.Speed, wanderer.RestSeconds) = (speed, rest);
            transform.position = wanderer.Advance(Time.deltaTime).ToVector3();
        }

        private void OnDisable()
        {
            wanderer?.Dispose();
            wanderer = null;
        }

        private Wanderer NewWanderer()
        {
            var options = InArea(new WanderOptions { Radius = radius > 0 ? radius : null, MaxLength = maxLength > 0 ? maxLength : null });
            options.Links = takesLinks;
            var made = new Wanderer(Client, Zone, transform.position.ToZonePoint(), options);
            made.Failed += error => Debug.LogWarning($"Wandering in {Zone}: {error.Message}", this);
            made.TookLink += (id, from, to) => TookLink?.Invoke(id, from.ToVector3(), to.ToVector3());
            return made;
        }
    }
}
