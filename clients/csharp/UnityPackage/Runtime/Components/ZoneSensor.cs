#nullable enable
using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Events;

namespace Zonekeeper.Components
{
    /// <summary>Raises an event, with the zone's id, whenever this object enters or leaves a zone.</summary>
    public sealed class ZoneSensor : MonoBehaviour
    {
        /// <summary>Sensors with the same client and options share a tracker, and so a request.</summary>
        private static readonly Dictionary<(ZonekeeperClient, float ExitMargin, string Tags), Group> Groups = new();

        [SerializeField, Tooltip("Empty for the shared client's world.")]
        private string world = "";

        [SerializeField, Tooltip("Only the zones with any of these tags; empty for all.")]
        private string[] tags = Array.Empty<string>();

        [SerializeField, Min(0), Tooltip("It stays in a zone until it is more than this far outside.")]
        private float exitMargin = 0.1f;

        [SerializeField]
        private UnityEvent<string> entered = new();

        [SerializeField]
        private UnityEvent<string> left = new();

        private Group? group;

        /// <summary>It has entered a zone. One that it passes right through is entered, then left.</summary>
        public UnityEvent<string> Entered => entered;

        /// <summary>It has left a zone, or has been disabled there.</summary>
        public UnityEvent<string> Left => left;

        /// <summary>The zones that it is in: by priority, then smallest first.</summary>
        public IReadOnlyList<string> Zones => group?.Tracker.ZonesOf(this) ?? Array.Empty<string>();

        /// <summary>Call it after putting the object somewhere else, so that it crosses no zone on the way.</summary>
        public void Teleported() =>
            group?.Tracker.Teleport(this, transform.position.ToZonePoint(), ZonekeeperConnection.In(world).World);

        internal static void ForgetAll()
        {
            foreach (var group in Groups.Values) group.Tracker.Dispose();
            Groups.Clear();
        }

        private void Update()
        {
            if (group != null)
            {
                group.Tracker.Move(this, transform.position.ToZonePoint());
                return;
            }
            var key = (ZonekeeperConnection.Client, exitMargin, string.Join("\n", tags));
            if (!Groups.TryGetValue(key, out group)) Groups[key] = group = new Group(key.Client, exitMargin, tags);
            Teleported();
        }

        private void LateUpdate()
        {
            if (group == null || group.UpdatedIn == Time.frameCount) return;
            group.UpdatedIn = Time.frameCount;
            group.Tracker.Update();
        }

        private void OnDisable()
        {
            var tracker = group?.Tracker;
            group = null;
            tracker?.Remove(this);
            tracker?.Update();
        }

        private sealed class Group
        {
            public Group(ZonekeeperClient client, float exitMargin, string[] tags)
            {
                Tracker = new ZoneTracker<ZoneSensor>(client, new TransitionOptions { ExitMargin = exitMargin, Tags = tags });
                Tracker.Entered += (sensor, zone) => sensor.entered.Invoke(zone);
                Tracker.Left += (sensor, zone) => sensor.left.Invoke(zone);
                Tracker.Failed += error => Debug.LogWarning($"Tracking zones: {error.Message}", null);
            }

            public ZoneTracker<ZoneSensor> Tracker { get; }

            /// <summary>The last frame in which the tracker was updated.</summary>
            public int UpdatedIn { get; set; } = -1;
        }
    }
}
