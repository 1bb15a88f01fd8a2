#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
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

        [SerializeField, Min(0), Tooltip("How long a walk may be; 0 for any length.")]
        private float maxLength;

        [SerializeField, Tooltip("Stay in these zones too, such as the walkable ground.")]
        private string[] within = Array.Empty<string>();

        [SerializeField, Tooltip("Stay out of other zones with these tags.")]
        private string[] excludeTags = Array.Empty<string>();

        private Wanderer? wanderer;

        /// <summary>The zone's id. A change counts once the object is enabled again.</summary>
        public string Zone
        {
            get => zone;
            set => zone = value;
        }

        /// <summary>Units a second.</summary>
        public float Speed
        {
            get => speed;
            set => speed = value;
        }

        /// <summary>The tags of the zones that it stays out of.</summary>
        public IReadOnlyList<string> ExcludeTags
        {
            get => excludeTags;
            set => excludeTags = value.ToArray();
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
            var options = new WanderOptions
            {
                Margin = margin,
                Radius = radius > 0 ? radius : null,
                MaxLength = maxLength > 0 ? maxLength : null,
                Within = within,
                ExcludeTags = excludeTags,
                Precision = Precision.F32,
            };
            var made = new Wanderer(ZonekeeperConnection.In(world), zone, transform.position.ToZonePoint(), options);
            made.Failed += error => Debug.LogWarning($"Wandering in {zone}: {error.Message}", this);
            return made;
        }
    }
}
